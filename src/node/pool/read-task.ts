import type { FloatArray } from '../../arrays.js';
import { plainKeys } from '../../columns/cells/plain.js';
import type { SeenLabels } from '../../columns/labels.js';
import { completeRows } from '../../columns/select.js';
import type { Column, Columns } from '../../columns/types.js';
import { RanksumError, relocate } from '../../errors.js';
import type { Needs } from '../../partial/needs.js';
import { addPartial, emptyPartial, type Partial } from '../../partial/partial.js';
import { summarize } from '../../partial/summarize.js';
import { settle } from '../../state/histogram.js';
import { runNow } from '../../work.js';
import { type FileBatch, joinBatches, type ReadOptions, readSplit, type Seam, type Split } from '../io/index.js';

/** Which of the columns that are read is which, by index. */
export interface Wiring {
  labels: number;
  predicted?: number;
  weights?: number;
  groups?: number;
  by: [name: string, index: number][];
  /** For each model, its column of scores or its column for each class. */
  models: number[][];
}

export interface SplitJob {
  split: Split;
  options: ReadOptions;
  wiring: Wiring;
  needs: Needs;
  /** The labels of earlier splits, where the place of a third one is wanted. */
  seen?: SeenLabels;
}

/** How R, pandas and spreadsheets write a missing value. Where labels may be any text, these are labels. */
const NOT_AVAILABLE = new Set<unknown>(['NA', '<NA>', 'N/A', 'n/a', '#N/A', 'None']);

/** Marks such labels as missing, where the job drops missing rows and only takes numbers for labels. */
function markMissingLabels({ columns }: FileBatch, { wiring, needs }: SplitJob): void {
  const labels = columns[wiring.labels];
  const takesNumbers = needs.targets !== undefined || (needs.binary && needs.positive === undefined);
  if (needs.dropMissing && takesNumbers && Array.isArray(labels))
    columns[wiring.labels] = labels.map((label) => (NOT_AVAILABLE.has(label) ? null : label));
}

function matrixOf(columns: FloatArray[]): FloatArray | undefined {
  if (columns.length < 2) return columns[0];
  const narrow = columns.every((column) => column.BYTES_PER_ELEMENT === 4);
  const matrix = new (narrow ? Float32Array : Float64Array)(columns.length * columns[0].length);
  for (const [index, column] of columns.entries()) {
    for (let row = 0; row < column.length; row++) matrix[row * columns.length + index] = column[row];
  }
  return matrix;
}

function columnsOf(batch: FileBatch, wiring: Wiring, model: number): Columns {
  const columns = batch.columns as Column[];
  const at = (index: number | undefined): Column | undefined => (index === undefined ? undefined : columns[index]);
  return {
    labels: columns[wiring.labels],
    scores: matrixOf(wiring.models[model].map((index) => columns[index] as FloatArray)),
    predicted: at(wiring.predicted),
    weights: at(wiring.weights) as FloatArray | undefined,
    groups: at(wiring.groups),
    by: Object.fromEntries(wiring.by.map(([name, index]) => [name, columns[index]])),
  };
}

/** The error with the file's line and the file's name for the column. */
function placeInFile(error: unknown, batch: FileBatch, { wiring, options, split }: SplitJob, model: number): unknown {
  if (!(error instanceof RanksumError)) return error;
  if (error.row === undefined) return relocate(error, { file: split.file });
  const { labels, predicted, weights, groups } = wiring;
  const index = new Map(Object.entries({ labels, predicted, weights, groups, scores: wiring.models[model][0] })).get(
    error.column ?? '',
  );
  return relocate(error, {
    row: undefined,
    ...batch.placeOf(error.row),
    column: options.columns[index ?? -1]?.name ?? error.column,
  });
}

/** Every slice of a batch has a cost of its own, so batches that are sliced are made long. */
const SLICED_BATCH_VALUES = 2 ** 22;

/** Decodes a split into one partial for each model. */
export async function readTask(job: SplitJob): Promise<{ partials: Partial[]; seam?: Seam }> {
  const { split, options, wiring, needs, seen } = job;
  const partials = wiring.models.map(() => ({ ...emptyPartial(needs), ...(seen ? { labels: seen } : {}) }));
  let seam: Seam | undefined;
  const batches = (async function* () {
    seam = yield* readSplit(split, options);
  })();
  for await (const batch of needs.crosses.length > 0 ? joinBatches(batches, SLICED_BATCH_VALUES) : batches) {
    if (batch.rows === 0) continue;
    batch.columns = batch.columns.map(plainKeys);
    markMissingLabels(batch, job);
    // Models are compared on the same rows, so a row that one of them lacks is dropped for both.
    const required = batch.columns.filter((_, index) => options.columns[index].role !== 'slice');
    const complete = needs.dropMissing ? completeRows(required as Column[], batch.rows) : undefined;
    for (const [model, partial] of partials.entries()) {
      try {
        addPartial(
          partial,
          summarize(columnsOf(batch, wiring, model), batch.rows, needs, { into: partial, complete }),
          needs,
        );
      } catch (error) {
        throw placeInFile(error, batch, job, model);
      }
    }
  }
  if (needs.sketchBins !== undefined) {
    for (const histogram of partials.flatMap(({ overall }) => overall.histograms))
      runNow(settle(histogram, needs.sketchBins, (page) => page));
  }
  return { partials, seam };
}
