import { rowRange } from '../columns/select.js';
import { describeShape, measure, type Shape } from '../columns/shape.js';
import type { Columns } from '../columns/types.js';
import { type ErrorCode, RanksumError } from '../errors.js';
import type { Spec } from '../metrics/metric.js';
import { type Settings, settingsOf, settingsToJson } from '../options/settings.js';
import type { EvaluateOptions, RunOptions } from '../options/types.js';
import { talliesFootprint } from '../partial/footprint.js';
import { addPartial, emptyPartial, type Partial, talliesOf } from '../partial/partial.js';
import { Storage } from '../partial/storage.js';
import { summarize, withRowsAs } from '../partial/summarize.js';
import { limitRuns, settle } from '../state/histogram.js';
import type { Work } from '../work.js';
import type { ReadContext } from './reading.js';
import { allowsSoftTargets, requestsOf, specOf } from './spec.js';

/** What there is once the first rows have fixed the columns. */
export interface Contents extends Spec {
  shape: Shape;
  partial: Partial;
}

/** Rows are taken this many at a time, so that temporary arrays stay small and a limit is met promptly. */
const STEP_ROWS = 2 ** 20;
const STEP_CELLS = 2 ** 22;

/** One job's options, partial and storage: what every route to a report shares. A step that fails changes nothing. */
export class Evaluation {
  readonly settings: Settings;
  readonly run: RunOptions;
  readonly storage: Storage;
  readonly #keepOrder: boolean;
  #contents: Contents | undefined;
  #disposed = false;

  /** `keepOrder` keeps the scores' order even if no metric reads it. */
  constructor(options: EvaluateOptions, keepOrder = false) {
    this.settings = settingsOf(options);
    requestsOf(this.settings);
    const { threads, memoryLimit, tempDir, signal, onProgress } = options;
    this.run = { threads, memoryLimit, tempDir, signal, onProgress };
    this.storage = new Storage(this.run);
    this.#keepOrder = keepOrder;
  }

  get contents(): Contents | undefined {
    if (this.#disposed) throw new RanksumError('INVALID_OPTION', 'this evaluator has been disposed of');
    return this.#contents;
  }

  /** The contents that columns of this shape would be added to. */
  contentsFor(shape: Shape, code: ErrorCode): Contents {
    const { contents } = this;
    if (!contents) {
      const spec = specOf(this.settings, shape, this.#keepOrder);
      return { ...spec, shape, partial: emptyPartial(spec.needs) };
    }
    const [given, known] = [describeShape(shape), describeShape(contents.shape)];
    if (given === known) return contents;
    throw new RanksumError(code, `the columns differ from those of earlier rows: found ${given}; expected ${known}`);
  }

  checkSettings(other: Settings): void {
    const [ours, theirs] = [settingsToJson(this.settings), settingsToJson(other)];
    for (const name of Object.keys({ ...ours, ...theirs })) {
      const [expected, found] = [ours, theirs].map(
        (json) => JSON.stringify(json[name])?.slice(0, 200) ?? 'the default',
      );
      if (JSON.stringify(ours[name]) === JSON.stringify(theirs[name])) continue;
      throw new RanksumError(
        'INVALID_PARTIAL',
        `the partials were made with different options: ${name} is ${found}, not ${expected}`,
      );
    }
  }

  /** Adds a partial whose memory the storage has been told of. */
  *commit(contents: Contents, staged: Partial): Work {
    yield* this.storage.enforce([contents.partial, staged], contents.needs);
    addPartial(contents.partial, staged, contents.needs);
    this.#contents = contents;
  }

  /** Returns the number of rows. With `borrow`, the arrays must stay as they are until the report is read. */
  *update(columns: Columns, borrow: boolean): Work<number> {
    const width = this.settings.classes?.length ?? 1;
    const { rows, shape } = measure(columns, width, allowsSoftTargets(this.settings));
    if (rows === 0) return rows;
    const contents = this.contentsFor(shape, 'INVALID_OPTION');
    const { needs, partial } = contents;
    const staged = emptyPartial(needs, partial);
    const step = Math.min(
      STEP_ROWS,
      Math.ceil(Math.max(2 ** 14, Math.min(STEP_CELLS, this.storage.limit / 128)) / width),
    );
    for (let from = 0; from < rows; from += step) {
      const to = Math.min(rows, from + step);
      const part = withRowsAs(
        (row) => from + row,
        () => summarize(rowRange(columns, rows, from, to), to - from, needs, { into: staged, borrow }),
      );
      addPartial(staged, part, needs);
      this.storage.count(talliesFootprint(part));
      if (to < rows) yield* this.storage.enforce([partial, staged], needs);
      yield to - from;
    }
    yield* this.commit(contents, staged);
    return rows;
  }

  *merge(other: Evaluation): Work {
    this.checkSettings(other.settings);
    const theirs = other.contents;
    if (!theirs) return;
    const contents = this.contentsFor(theirs.shape, 'INVALID_PARTIAL');
    const { needs, partial } = contents;
    const staged = emptyPartial(needs, partial);
    addPartial(staged, theirs.partial, needs);
    this.storage.share(other.storage);
    this.storage.count(talliesFootprint(staged));
    yield* this.storage.enforce([partial, staged], needs);
    // Sorted, tied rows take one bin, however often merging doubles them.
    for (const { histograms } of talliesOf(staged)) {
      for (const histogram of histograms) yield* settle(histogram, needs.sketchBins, this.storage.keep);
    }
    yield* this.limitRuns(contents, staged);
    yield* this.commit(contents, staged);
  }

  /** Keeps repeated merges from piling up runs in the tallies that `staged` adds to. */
  *limitRuns({ partial }: Contents, staged: Partial): Work {
    for (const tally of [partial.overall, ...Array.from(staged.slices.keys(), (id) => partial.slices.get(id))]) {
      for (const histogram of tally?.histograms ?? []) yield* limitRuns(histogram, this.storage.keep);
    }
  }

  /** The partial, and what it takes to read it. */
  open(): { partial: Partial; context: ReadContext } {
    if (!this.contents) throw new RanksumError('EMPTY_INPUT', 'there are no rows');
    const { partial, requests, needs, notes } = this.contents;
    const { labels, groupKeys } = partial;
    return {
      partial,
      context: { requests, needs, notes, labels, groupKeys, settings: this.settings, keep: this.storage.keep },
    };
  }

  dispose(): void {
    this.#disposed = true;
    this.#contents = undefined;
    this.storage.dispose();
  }
}
