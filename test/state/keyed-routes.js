import { groupTasks, runGroupTask } from '../../dist/metrics/group-tasks.js';
import { GroupMeans } from '../../dist/metrics/groups.js';
import { keyedRows } from '../../dist/state/keyed-rows.js';
import { runNow } from '../../dist/work.js';
import { asVector } from '../columns/key-forms.js';

export const specOf = (more) => ({ kind: 'keyedRows', models: 1, weighted: false, items: false, folds: 1, ...more });
export const identity = (length) => Uint32Array.from({ length }, (_, slice) => slice);

/** A batch from rows of { group, grade, scores, weight, fold, item, slices }. `keysOf` gives its keys their form. */
export function batchOf(rows, sliceCount = 1, keysOf = (keys) => keys) {
  const column = (Typed, field) => (rows[0][field] === undefined ? undefined : Typed.from(rows, (row) => row[field]));
  const isBinary = rows.every(({ grade }) => grade === 0 || grade === 1);
  const scoresOf = (model) => {
    const scores = Float64Array.from(rows, (row) => row.scores[model]);
    return scores.every((score) => Math.fround(score) === score) ? new Float32Array(scores) : scores;
  };
  return {
    count: rows.length,
    groups: asVector(keysOf(rows.map(({ group }) => group))),
    items: column(Array, 'item') && asVector(column(Array, 'item')),
    [isBinary ? 'positives' : 'targets']: column(isBinary ? Uint8Array : Float64Array, 'grade'),
    scores: rows[0].scores.map((_, model) => scoresOf(model)),
    weights: column(Float64Array, 'weight'),
    folds: column(Uint16Array, 'fold'),
    slicings: (rows[0].slices ?? []).map((_, cross) => Uint32Array.from(rows, (row) => row.slices[cross])),
    sliceCount,
    predicted: [],
    classes: [],
  };
}

export function fill(batch, spec, shared = false, context = { borrow: false, shared }) {
  const data = keyedRows.empty(spec);
  keyedRows.update(data, batch, spec, context);
  return data;
}

export function spillInMemory(values) {
  const kept = values.slice();
  return { length: kept.length, read: (from, to) => kept.slice(from, to) };
}

export function spilled(data, spec) {
  runNow(keyedRows.spill(data, spec, spillInMemory));
  return data;
}

export function rowsBySlice(rows, sliceCount) {
  const counts = new Float64Array(sliceCount);
  for (const { slices = [] } of rows) for (const slice of [0, ...slices]) counts[slice]++;
  return counts;
}

export const piecesOf = (data, spec) => Array.from(keyedRows.encode(data, spec), (piece) => structuredClone(piece));

export function decode(pieces, spec, counts) {
  const data = keyedRows.empty(spec);
  for (const piece of pieces) keyedRows.decode(data, piece, spec, counts.length);
  keyedRows.check(data, spec, counts);
  return data;
}

/** With several tasks, each goes the way that it would to a worker. */
export function read(data, spec, questions, { sliceCount = 1, tasks = 1, taskBytes = Infinity } = {}) {
  const means = new GroupMeans(spec, questions, sliceCount);
  for (const task of groupTasks(data, spec, questions, { sliceCount, tasks, taskBytes })) {
    const sent = tasks > 1 ? structuredClone(task, { transfer: task.transfer }) : task;
    means.add(structuredClone(runNow(runGroupTask(sent))));
  }
  return means;
}
