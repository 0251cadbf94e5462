// What families and sections see of a target's states while they are read.
import type { ClassTable } from '../metrics/class-table.js';
import { tableAtThreshold, tableOfCounts, tableOfLabels } from '../metrics/class-table.js';
import { lacksCommonClass } from '../metrics/decisions.js';
import type { Definition, Outcome, Request } from '../metrics/metric.js';
import { lacksProbabilities, lacksThreshold } from '../metrics/probabilities.js';
import { SliceSums } from '../metrics/totals.js';
import type { Settings } from '../options/settings.js';
import type { Recipe } from '../partial/recipe.js';
import type { Tally } from '../partial/tally.js';
import { type ClassSumsSpec, specOfOneClass } from '../state/class-sums.js';
import { type DataOf, nameOf, type StateSpec } from '../state/kinds.js';
import { foldMoments } from '../state/moments.js';
import type { Query, Swept } from '../sweep/sweep.js';
import { deciderOf, decisionsNeeds, type HeadFacts, type Need, sumsNeed } from './needs.js';
import type { Task, Workers } from './platform.js';

/** The rows that a value rests on, where those are only some of the slice's. */
export interface Basis {
  /** By fold. */
  weights: ArrayLike<number>;
  /** What they are, for a note, such as "positive rows". */
  what: string;
  /** Set where they are the rarest of so many classes in a mean. */
  classes?: number;
  /** Set where the weights are those of so many groups. A judged group with no list has weight, but no rows. */
  groups?: number;
}

/** A metric's outcome, with what its interval is made from. */
export interface Estimate extends Outcome {
  /** Its value without a fold. Only asked where there are intervals, and the fold has weight. */
  without?(fold: number): number;
  /** For a metric that jumps, in place of that: its value on each half-sample. */
  halves?: ArrayLike<number>;
  /** Where it gives none, the sums of the positives and negatives serve. */
  basis?(): Basis | undefined;
}

/** The sweep that is about to be made. */
export interface SweepPlace {
  reading: TargetReading;
  slice: number;
  /** The sweep of all rows, for a slice of a head that follows it. */
  overall?: Swept;
}

/** A head with what is asked of it. */
export interface AskedHead extends HeadFacts {
  requests: Request[];
  /** What its sections read from the sweep of a slice. */
  queries(place: SweepPlace): Query[];
  /** Whether all rows must be swept before any slice is. */
  followsAllRows: boolean;
}

/** The metrics of one family, as they are being read. */
export interface Opened<Family extends Definition = Definition> {
  /** What has to be done before any estimate is asked for. */
  tasks?(): Iterable<Task>;
  estimate(request: Request<Family>, view: SliceView): Estimate;
}

/** How the metrics that share a kind of state are read from it. */
export interface Family<Of extends Definition = Definition, Reader extends Opened<Of> = Opened<Of>> {
  needs(request: Request<Of>, head: HeadFacts): Need[];
  open(reading: TargetReading): Reader;
}

export interface Resources {
  workers?: Workers;
  /** The job's memory limit, and what its states leave of it. */
  limit: number;
  free: number;
  onRows(rows: number): void;
}

export function isAveraged(settings: Settings): boolean {
  return settings.task === 'multiclass' || settings.task === 'multilabel' || settings.average !== undefined;
}

/** One target's tally, as it is being read. */
export class TargetReading {
  readonly tally: Tally;
  readonly recipe: Recipe;
  readonly heads: readonly AskedHead[];
  /** The slices to read, slice 0 first. Each has weight. */
  readonly slices: readonly number[];
  readonly intervals: boolean;
  readonly resources: Resources;
  readonly #opened = new Map<object, unknown>();
  readonly #names: string[];

  constructor(
    [tally, recipe]: readonly [Tally, Recipe],
    asked: { heads: readonly AskedHead[]; intervals: boolean },
    slices: readonly number[],
    resources: Resources,
  ) {
    this.tally = tally;
    this.recipe = recipe;
    this.heads = asked.heads;
    this.intervals = asked.intervals;
    this.slices = slices;
    this.resources = resources;
    this.#names = recipe.states.map(nameOf);
  }

  /** The state that serves a need, if the tally has one of that name. */
  find<Spec extends StateSpec>(wanted: Spec): { spec: Spec; data: DataOf<Spec> } | undefined {
    const index = this.#names.indexOf(nameOf(wanted));
    if (index < 0) return undefined;
    return { spec: this.recipe.states[index] as Spec, data: this.tally.states[index] as DataOf<Spec> };
  }

  /** The same for a need that was declared. */
  state<Spec extends StateSpec>({ state }: Need<Spec>): { spec: Spec; data: DataOf<Spec> } {
    const found = this.find(state);
    if (!found) throw new Error(`a state of the kind ${state.kind} was read, but never asked for`);
    return found;
  }

  /** Makes something once for this reading. `owner` only tells one thing from another. */
  once<Value>(owner: object, make: () => Value): Value {
    if (!this.#opened.has(owner)) this.#opened.set(owner, make());
    return this.#opened.get(owner) as Value;
  }

  opened<Reader>(family: { open(reading: TargetReading): Reader }): Reader {
    return this.once(family, () => family.open(this));
  }
}

/** One head's states, for one slice. */
export class SliceView {
  readonly reading: TargetReading;
  readonly head: AskedHead;
  readonly slice: number;
  readonly sums: SliceSums;
  readonly #tables = new Map<number | undefined, ClassTable>();
  readonly #classSums = new Map<string, SliceSums[]>();

  constructor(reading: TargetReading, head: AskedHead, slice: number) {
    this.reading = reading;
    this.head = head;
    this.slice = slice;
    const { sums, moments } = reading.once(head, () => ({
      sums: reading.state(sumsNeed(head, [])),
      moments: reading.find({ kind: 'moments', folds: head.folds }),
    }));
    this.sums = new SliceSums(sums.data, sums.spec, slice, moments && foldMoments(moments.data, moments.spec, slice));
  }

  /** The sums of each class of a multilabel task. */
  classSums(need: Need<ClassSumsSpec>): SliceSums[] {
    const known = this.#classSums.get(need.state.of);
    if (known) return known;
    const { data, spec } = this.reading.state(need);
    const [ofOne, length] = [specOfOneClass(spec), spec.width];
    const sums = Array.from({ length }, (_, own) => new SliceSums(data, ofOne, this.slice * length + own));
    this.#classSums.set(spec.of, sums);
    return sums;
  }

  /** Why the head has no decisions here, if it has none. A table `ofAnyClasses` can show classes that never match. */
  undecided(ofAnyClasses = true): Outcome | undefined {
    const { reading, head } = this;
    const { settings } = head;
    const decider = deciderOf(head);
    // The sampling correction is only defined for probabilities.
    if (decider === 'threshold' && settings.trainSampleRate !== undefined && settings.scoreThreshold === undefined)
      return lacksProbabilities(this.sums.totals(), settings);
    if (decider !== 'threshold' && ofAnyClasses) return undefined;
    // What all rows show of the scores or the classes holds for every slice.
    return reading.once(head.requests, () => {
      const all = this.slice === 0 ? this : new SliceView(reading, head, 0);
      if (decider === 'threshold') return lacksThreshold(all.sums.totals(), settings);
      return decider === 'given' ? lacksCommonClass(all.table(), settings) : undefined;
    });
  }

  /** The decisions of all the slice's rows, or of those outside one fold. */
  table(without?: number): ClassTable {
    const table = this.#tables.get(without) ?? this.#makeTable(without);
    this.#tables.set(without, table);
    return table;
  }

  #makeTable(without: number | undefined): ClassTable {
    const { reading, head, slice } = this;
    const { settings, folds } = head;
    const naming = { labels: reading.tally.labels, positive: settings.positive ?? '1', averaged: isAveraged(settings) };
    const [{ state }] = decisionsNeeds(head, false);
    if (state.kind === 'sums') return tableAtThreshold(this.sums.totals(undefined, without), naming);
    if (state.kind === 'classSums') {
      const byClass = this.classSums({ state, reads: [] }).map((sums) => sums.totals(undefined, without));
      return tableOfLabels(settings.classes ?? [], byClass, this.sums.totals(undefined, without));
    }
    const { data } = reading.state({ state, reads: [] });
    const names = reading.once(data, () => [...data.classes.keys()]);
    const others = Array.from({ length: folds }, (_, fold) => fold).filter((fold) => fold !== without);
    const sectors = others.map((fold) => slice * folds + fold);
    return tableOfCounts(data, names, sectors, naming);
  }
}
