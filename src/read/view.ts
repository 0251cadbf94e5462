// What families and sections see of a target's states while they are read.
import {
  type ClassTable,
  classNaming,
  type Decisions,
  decisionsOfCounts,
  tableAtThreshold,
  tableOfLabels,
} from '../metrics/class-table.js';
import { lacksCommonClass } from '../metrics/decisions.js';
import type { Definition, Outcome, Request } from '../metrics/metric.js';
import { lacksThreshold } from '../metrics/probabilities.js';
import { SliceSums } from '../metrics/totals.js';
import type { Recipe } from '../partial/recipe.js';
import type { Tally } from '../partial/tally.js';
import { type ClassSumsSpec, specOfOneClass } from '../state/class-sums.js';
import { type DataOf, type StateSpec, stateName } from '../state/kinds.js';
import { foldMoments, type MomentsSpec, type SectorMoments } from '../state/moments.js';
import type { Sums, SumsSpec } from '../state/sums.js';
import type { Query, Swept } from '../sweep/sweep.js';
import { type Estimates, emptyEstimates } from './estimates.js';
import type { ReadTask, Workers } from './platform.js';
import { decisionSpecs, findDecider, type ModelFacts, sumsSpec } from './specs.js';

/** The sweep that is about to be made. */
export interface SweepPlace {
  reading: TargetReading;
  slice: number;
  /** The sweep of all rows, for a slice of a model that follows it. */
  overall?: Swept;
}

/** A model with what is asked of it. */
export interface AskedModel extends ModelFacts {
  requests: Request[];
  /** What its sections read from the sweep of a slice. */
  queries(place: SweepPlace): Query[];
  /** Whether all rows must be swept before any slice is. */
  followsAllRows: boolean;
}

/** How the metrics that share a kind of state are read from it. */
export interface Family<Of extends Definition = Definition> {
  needs(request: Request<Of>, model: ModelFacts): StateSpec[];
  /** The work that fills its metrics' estimates, for every model and slice. */
  tasks(reading: TargetReading): Iterable<ReadTask>;
}

export interface Resources {
  workers?: Workers;
  /** The job's memory limit, and what its states leave of it. */
  limit: number;
  free: number;
  onRows(rows: number): void;
}

/** One target's tally, as it is being read. */
export class TargetReading {
  readonly tally: Tally;
  readonly recipe: Recipe;
  readonly models: readonly AskedModel[];
  /** The slices to read, slice 0 first. Each has weight. */
  readonly slices: readonly number[];
  readonly intervals: boolean;
  readonly resources: Resources;
  /** By model. */
  readonly views: ModelView[];
  readonly #names: string[];

  constructor(
    [tally, recipe]: readonly [Tally, Recipe],
    asked: { models: readonly AskedModel[]; intervals: boolean },
    slices: readonly number[],
    resources: Resources,
  ) {
    this.tally = tally;
    this.recipe = recipe;
    this.models = asked.models;
    this.intervals = asked.intervals;
    this.slices = slices;
    this.resources = resources;
    this.#names = recipe.states.map(stateName);
    this.views = this.models.map((model) => new ModelView(this, model));
  }

  /** The state that serves a spec, if the tally has one of that name. */
  find<Spec extends StateSpec>(wanted: Spec): { spec: Spec; data: DataOf<Spec> } | undefined {
    const index = this.#names.indexOf(stateName(wanted));
    if (index < 0) return undefined;
    return { spec: this.recipe.states[index] as Spec, data: this.tally.states[index] as DataOf<Spec> };
  }

  /** Like `find`, for a state that the plan asked for and so must exist. */
  state<Spec extends StateSpec>(state: Spec): { spec: Spec; data: DataOf<Spec> } {
    const found = this.find(state);
    if (!found) throw new Error(`a state of the kind ${state.kind} was read, but never asked for`);
    return found;
  }
}

/** One model's states, found once for all slices, and what has been read from them. */
export class ModelView {
  readonly reading: TargetReading;
  readonly model: AskedModel;
  /** By request. */
  readonly estimates: Estimates[];
  /** By slice. See `swept`. */
  readonly sweeps = new Map<number, Swept[]>();
  readonly #sums: { spec: SumsSpec; data: Sums };
  readonly #moments: { spec: MomentsSpec; data: SectorMoments } | undefined;
  #decisions: ((slice: number) => Decisions) | undefined;
  #lastDecisions: [slice: number, decisions: Decisions] | undefined;
  #undecided: ((slice: number) => Outcome | undefined) | undefined;

  constructor(reading: TargetReading, model: AskedModel) {
    this.reading = reading;
    this.model = model;
    this.estimates = model.requests.map(() => emptyEstimates(reading.tally.slices.count));
    this.#sums = reading.state(sumsSpec(model, []));
    this.#moments = reading.find({ kind: 'moments', folds: model.folds });
  }

  /** The requests of one family, or all of them, each with its estimates. */
  columns<Of extends Definition>(family?: Of['family']): [Request<Of>, Estimates][] {
    const all = this.model.requests.map((request, at): [Request<Of>, Estimates] => [
      request as Request<Of>,
      this.estimates[at],
    ]);
    return all.filter(([{ metric }]) => family === undefined || metric.family === family);
  }

  sums(slice: number): SliceSums {
    const moments = this.#moments && foldMoments(this.#moments.data, this.#moments.spec, slice);
    return new SliceSums(this.#sums.data, this.#sums.spec, slice, moments);
  }

  /** The folds to leave out of a slice: with intervals, those that have weight in it. */
  heldFolds(slice: number): number[] {
    const weights = this.reading.intervals ? this.sums(slice).byFold('weight') : [];
    return weights.flatMap((weight, fold) => (weight > 0 ? fold : []));
  }

  /** How to get a slice's sums for each class of a multilabel task. */
  classSums(wanted: ClassSumsSpec): (slice: number) => SliceSums[] {
    const { data, spec } = this.reading.state(wanted);
    const [ofOne, length] = [specOfOneClass(spec), spec.width];
    return (slice) => Array.from({ length }, (_, own) => new SliceSums(data, ofOne, slice * length + own));
  }

  /** Each class against the rest, with the findings of the queries that the sections asked for this slice. */
  swept(slice: number): Swept[] {
    return this.sweeps.get(slice) ?? [];
  }

  /** Why the model has no decisions in a slice, if it has none. A table `ofAnyClasses` can show classes that never match. */
  undecided(slice: number, ofAnyClasses = true): Outcome | undefined {
    if (ofAnyClasses && findDecider(this.model) !== 'threshold') return undefined;
    this.#undecided ??= this.#planUndecided();
    return this.#undecided(slice);
  }

  #planUndecided(): (slice: number) => Outcome | undefined {
    const { settings } = this.model;
    const decider = findDecider(this.model);
    // A slice whose scores are probabilities can be corrected for sampling, whatever the others hold.
    if (decider === 'threshold' && settings.trainSampleRate !== undefined)
      return (slice) => lacksThreshold(this.sums(slice).totals(), settings);
    // The scores and the classes are checked on all rows, and the answer applies to every slice.
    const lack =
      decider === 'threshold'
        ? lacksThreshold(this.sums(0).totals(), settings)
        : decider === 'given'
          ? lacksCommonClass(this.decisions(0).table, settings)
          : undefined;
    return () => lack;
  }

  decisions(slice: number): Decisions {
    this.#decisions ??= this.#planDecisions();
    // Several sections ask for the same slice in turn.
    if (this.#lastDecisions?.[0] !== slice) this.#lastDecisions = [slice, this.#decisions(slice)];
    return this.#lastDecisions[1];
  }

  #planDecisions(): (slice: number) => Decisions {
    const { reading, model } = this;
    const { settings, folds } = model;
    const naming = classNaming(settings, reading.tally.labels);
    const [state] = decisionSpecs(model, false);
    if (state.kind === 'classCounts') {
      const { data } = reading.state(state);
      const names = [...data.classes.keys()];
      return (slice) => decisionsOfCounts(data, names, slice, folds, naming);
    }
    const classSums = state.kind === 'classSums' ? this.classSums(state) : undefined;
    return (slice) => {
      const [sums, byClass] = [this.sums(slice), classSums?.(slice)];
      const without = (fold?: number): ClassTable => {
        const totals = sums.totals(undefined, fold);
        if (!byClass) return tableAtThreshold(totals, naming);
        return tableOfLabels(
          settings.classes ?? [],
          byClass.map((own) => own.totals(undefined, fold)),
          totals,
        );
      };
      return { table: without(), without };
    };
  }
}
