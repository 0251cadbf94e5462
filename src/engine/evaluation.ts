import { describeShape, type Shape, shapeOf } from '../columns/shape.js';
import type { TargetColumns } from '../columns/types.js';
import { type ErrorCode, RanksumError } from '../errors.js';
import type { ReportOptions, RunOptions } from '../options/types.js';
import { narrowTally } from '../partial/narrow.js';
import { type Kept, keptBy } from '../partial/recipe.js';
import { foldsByRow, shuffleFolds } from '../partial/row-folds.js';
import { randomId, type Source, Sources } from '../partial/sources.js';
import { type Held, Storage } from '../partial/storage.js';
import { addTally, admitTally, copyTally, rowsRead, settleTally, type Tally, weighedRows } from '../partial/tally.js';
import type { Work } from '../work.js';
import { type Agenda, agendaOf } from './agenda.js';
import {
  addDifferentQuestions,
  checkSameColumns,
  checkSameMeaning,
  checkSameQuestions,
  keptByBoth,
  withQuestions,
} from './compatible.js';
import { addGates, type Job, settingsOfTarget } from './job.js';
import { type Layout, layoutOf, storedLayout } from './layout.js';
import type { Platform } from './platform.js';
import { noRows, type ReadTarget, readTargets } from './reading.js';
import { resultBytes } from './result-size.js';
import { onSide } from './sides.js';
import { Stage } from './stage.js';
import { checkLabelsUsed } from './unused-labels.js';
import type { Resources } from './view.js';

/** One job's tallies and storage: the one driver that every route to a result shares. A step that fails changes nothing. */
export class Evaluation {
  /** A merge adds the other job's gates to it. */
  job: Job;
  readonly run: RunOptions;
  readonly platform: Platform;
  readonly storage: Storage;
  /** The widest permissions for a file that stores it: those that all of its input files have. */
  fileMode = 0o666;
  readonly #sources = new Sources();
  /** The rows that those account for. Any others were given to this evaluation itself, which is then a source too. */
  #rowsOfSources = 0;
  #layout: Layout | undefined;
  #tallies: Tally[] = [];
  /** A stage that is about to be committed, which a callback must already see. */
  #pending: Stage | undefined;
  #isDisposed = false;

  constructor(job: Job, run: RunOptions, platform: Platform) {
    this.job = job;
    this.run = run;
    this.platform = platform;
    this.storage = new Storage(run, platform.room());
  }

  /** Undefined until rows have fixed the columns. */
  get layout(): Layout | undefined {
    if (this.#isDisposed) throw new RanksumError('INVALID_OPTION', 'this evaluator has been disposed of');
    return this.#pending?.layout ?? this.#layout;
  }

  /** By target. Empty until there are rows. */
  get tallies(): Tally[] {
    for (const [index, { recipe }] of this.#layout?.agendas.entries() ?? []) settleTally(this.#tallies[index], recipe);
    if (!this.#pending) return this.#tallies;
    const held = this.#pending.held(this.#pending.tallies);
    const both = ([tally, recipe]: Held, index: number): Tally =>
      this.#tallies[index] ? addTally(copyTally(this.#tallies[index], recipe), tally, recipe) : tally;
    return held.map(both);
  }

  /** The rows of the first target that have been read, whether or not they were kept. */
  get rowsRead(): number {
    return [this.#tallies[0], this.#pending?.tallies[0]].reduce(
      (rows, tally) => rows + (tally ? rowsRead(tally) : 0),
      0,
    );
  }

  addSources(sources: readonly Source[], rows: number): void {
    this.#sources.add(sources);
    this.#rowsOfSources += rows;
  }

  listSources(): Source[] {
    // Its own id also stands for all the rows that it is given later.
    if (this.rowsRead > this.#rowsOfSources) this.addSources([{ id: randomId() }], Infinity);
    return [...this.#sources];
  }

  /** A target's rows that have weight. */
  weighedRows(target: number): number {
    return this.#tallies[target] ? weighedRows(this.#tallies[target]) : 0;
  }

  /** From here on, a row's fold goes by its place. See partial/row-folds.ts. */
  endCensus(): void {
    for (const { census } of this.#tallies) census.counts = undefined;
  }

  #checkShapes(shapes: Shape[], code: ErrorCode): void {
    for (const [index, shape] of this.layout?.shapes.entries() ?? []) {
      const [found, expected] = [shapes[index], shape].map(describeShape);
      if (found === expected) continue;
      throw new RanksumError(
        code,
        `the columns differ from those of earlier rows: found ${found}; expected ${expected}`,
      );
    }
  }

  /** A stage for rows with these columns. Other columns than those of earlier rows are an error with the given code. */
  stage(shapes: Shape[], code: ErrorCode, known?: Layout): Stage {
    this.#checkShapes(shapes, code);
    return new Stage(this.layout ?? known ?? layoutOf(this.job, shapes), this.storage, this.#tallies);
  }

  /** A stage that is committed already, for a job that ends at its first failure. Rows go straight into the tallies. */
  inPlace(layout: Layout): Stage {
    this.#layout ??= layout;
    const stage = new Stage(this.#layout, this.storage, []);
    stage.tallies = this.#tallies;
    stage.open();
    return stage;
  }

  /** A stage for the tallies of another job, if they merge with this one's. Ours lose any state that theirs lack. */
  stageFor(job: Job, shapes: Shape[], theirs: readonly Kept[], sources: readonly Source[]): Stage {
    checkSameMeaning(this.job, job);
    this.#checkShapes(shapes, 'INVALID_PARTIAL');
    const ours = this.layout?.agendas.map(({ recipe }) => keptBy(recipe)) ?? [];
    const both = this.job.targets.map((target, index) =>
      keptByBoth(job.form, shapes[index], [target, ours[index]], [job.targets[index], theirs[index]]),
    );
    this.#sources.check(sources);
    const known = this.layout?.shapes ?? shapes;
    const merged = known.map((shape, index) => (shapes[index].unlabelled && !shape.unlabelled ? shapes[index] : shape));
    if (both.every((kept, index) => kept === ours[index] && merged[index] === known[index]))
      return this.stage(shapes, 'INVALID_PARTIAL');
    const layout = storedLayout(this.job, merged, both);
    this.#tallies = this.tallies.map((tally, index) => narrowTally(tally, ours[index].states, both[index].states));
    this.#layout &&= layout;
    return new Stage(layout, this.storage, this.#tallies);
  }

  /** `first` is called as if the stage were in already. If it throws, the stage never is. */
  commit(stage: Stage, first?: () => void): void {
    for (const [index, [tally, recipe]] of stage.held(this.#tallies).entries())
      admitTally(tally, stage.tallies[index], recipe);
    this.#pending = stage;
    try {
      first?.();
    } finally {
      this.#pending = undefined;
    }
    if (this.#tallies.length === 0) this.#tallies = stage.tallies;
    else
      for (const [index, [tally, recipe]] of stage.held(this.#tallies).entries()) {
        const order = stage.isForeign && foldsByRow(recipe) ? shuffleFolds(recipe, weighedRows(tally)) : undefined;
        addTally(tally, stage.tallies[index], recipe, order);
      }
    if (stage.isForeign) for (const tally of this.#tallies) tally.census.salt = weighedRows(tally);
    this.#layout = stage.layout;
  }

  /** Adds a batch of a job with one target. See `Stage.addColumns` and `commit`. */
  *update(columns: TargetColumns, borrow: boolean, first?: () => void): Work {
    if (columns.count === 0) return first?.();
    const stage = this.stage([shapeOf(columns)], 'INVALID_OPTION');
    yield* stage.addColumns(columns, borrow);
    this.commit(stage, first);
  }

  /** Adds tallies that were made for a layout of this job, and that nothing else will use. */
  *add(tallies: Tally[], layout: Layout): Work {
    const stage = this.stage(layout.shapes, 'INVALID_OPTION', layout);
    yield* stage.add(tallies);
    this.commit(stage);
  }

  /** Adds the rows of another evaluation, which stays as it is. */
  *merge(other: Evaluation, ignoreColumnNames?: boolean): Work {
    const theirs = other.layout;
    if (!theirs) return this.mergeEmpty(other.job);
    const kept = theirs.agendas.map(({ recipe }) => keptBy(recipe));
    if (other === this)
      throw new RanksumError('INVALID_PARTIAL', 'an evaluator cannot merge with itself: its rows would count twice');
    const sources = other.listSources();
    const before = [this.#layout, this.#tallies] as const;
    try {
      const stage = this.stageFor(other.job, theirs.shapes, kept, sources);
      const copies = stage
        .held(other.tallies)
        .map(([tally, recipe], index) => copyTally(narrowTally(tally, kept[index].states, recipe.states), recipe));
      this.storage.share(other.storage);
      yield* this.storage.tidy(stage.held(copies), true);
      yield* stage.add(copies);
      this.commitFrom(other.job, stage, sources, ignoreColumnNames);
      this.fileMode &= other.fileMode;
    } catch (error) {
      [this.#layout, this.#tallies] = before;
      throw error;
    }
  }

  /** This job and its layout with another job's gates. It throws if the states cannot serve one. */
  #withGates(other: Job, layout: Layout | undefined): [Job, Layout | undefined] {
    const job = addGates(this.job, (index, list) => settingsOfTarget(other.targets[index])[list]);
    if (!layout || job === this.job) return [job, layout];
    return [
      job,
      storedLayout(
        job,
        layout.shapes,
        layout.agendas.map(({ recipe }) => keptBy(recipe)),
      ),
    ];
  }

  /** Merges a job that has no rows, but may have gates. */
  mergeEmpty(job: Job): void {
    checkSameMeaning(this.job, job);
    [this.job, this.#layout] = this.#withGates(job, this.layout);
  }

  /** Commits the stage of `stageFor`. The questions stay this job's, and the gates add up. */
  commitFrom(job: Job, stage: Stage, sources: readonly Source[], ignoreColumnNames = this.run.ignoreColumnNames): void {
    for (const [index, { origins }] of this.#tallies.entries())
      if (!ignoreColumnNames) checkSameColumns(origins, stage.tallies[index].origins);
    const rows = rowsRead(stage.tallies[0]);
    const gated = this.#withGates(job, stage.layout);
    for (const [index, { facts }] of stage.tallies.entries())
      addDifferentQuestions(facts, this.job.targets[index], job.targets[index]);
    stage.isForeign = true;
    this.commit(stage);
    [this.job, this.#layout] = gated;
    this.addSources(sources, rows);
  }

  /** What is to be read for the job's own questions, or for others. It throws if the states cannot serve them. */
  agendasFor(questions?: ReportOptions): Agenda[] {
    const { layout } = this;
    const asked = questions && withQuestions(this.job, questions);
    if (!layout) throw noRows();
    if (!asked) return layout.agendas;
    return layout.agendas.map(({ recipe, heads }, index) => {
      const asking = { stored: keptBy(recipe), madeFor: heads[0].requests.map(({ label }) => label) };
      return agendaOf(asked.form, asked.targets[index], layout.shapes[index], asking);
    });
  }

  read({ workers, onRows }: Pick<Resources, 'workers' | 'onRows'>, questions?: ReportOptions): Work<ReadTarget[]> {
    const agendas = this.agendasFor(questions);
    const { tallies, storage } = this;
    for (const [index, { facts }] of tallies.entries()) checkSameQuestions(facts, agendas[index], questions);
    for (const [index, { heads }] of agendas.entries())
      if (heads[0].settings.unusedLabels !== 'ignore') checkLabelsUsed(tallies[index].facts);
    for (const [index, { target }] of agendas.entries())
      if (target.side && weighedRows(tallies[index]) === 0) throw onSide(noRows(tallies[index]), target.side);
    const held = tallies.map((tally, index): Held => [tally, agendas[index].recipe]);
    const free = storage.free(held, resultBytes(agendas, tallies));
    return readTargets(agendas, tallies, {
      workers: storage.isCrowded ? undefined : workers,
      onRows,
      limit: storage.limit,
      free,
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#layout = undefined;
    this.#tallies = [];
    this.storage.dispose();
  }
}
