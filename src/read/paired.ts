// DeLong's paired test of each model against its target's baseline, from the rows that were kept for it.
import type { FloatArray } from '../arrays.js';
import { option, RanksumError } from '../errors.js';
import type { PairedRows } from '../kernel/order/places.js';
import type { AucTest } from '../results.js';
import type { KeptRowsSpec } from '../state/kept-rows.js';
import { PartIndex } from '../state/part-index.js';
import { PAIRED_ROW_BYTES, pairedTest } from '../uncertainty/delong.js';
import type { ReadTask, Workers } from './platform.js';
import { isWeighted, keptRowsSpec, type ModelFacts } from './specs.js';
import type { TargetReading } from './view.js';

/** Two scores and a label. */
const ROW_BYTES = 17;
const KERNEL_BYTES = 2 ** 32;
/** A row's change of place, and its record in the sort. */
const LEAST_KERNEL_ROW_BYTES = 8 + 12;

export function whyNoTest(model: ModelFacts, isInPlan: boolean): string | undefined {
  const { task, mode, maxFpr } = model.settings;
  if (task !== 'binary') return `it is for the binary task, not ${task}`;
  if (!model.schema.scores.every(Boolean)) return 'it needs scores';
  if (model.schema.units || model.schema.groups) {
    const remedy = model.folds > 1 ? 'go by the intervals' : `set ${option('intervals')}, and go by those`;
    return `it takes the rows as independent, which those of one ${model.schema.units ? 'unit' : 'group'} are not: ${remedy}`;
  }
  if (isWeighted(model)) return 'it takes no weights';
  if (maxFpr !== undefined) return 'it is of the whole area, not of a partial one';
  if (mode === 'sketch') return `it needs every row, so ${option('mode', 'exact')}`;
  return isInPlan && model.folds > 1 ? 'in a plan, the intervals take its place' : undefined;
}

export function pairedSpec(model: ModelFacts): KeptRowsSpec {
  return keptRowsSpec(model, [...model.schema.scores.keys()], false);
}

function indexOf(reading: TargetReading): PartIndex {
  return new PartIndex(reading.state(pairedSpec(reading.models[0])).data.list);
}

/** For the note on a test that is undefined. */
export function rowsOfRarerClass(reading: TargetReading): number {
  const index = indexOf(reading);
  const { positives, repeats } = index.gather([0]).columns;
  const rows = [0, 0];
  for (let row = 0; row < positives.length; row++) rows[Number(positives[row])] += Number(repeats?.[row] ?? 1);
  return Math.min(...rows);
}

/** Tasks that leave each candidate's test in `tests`, or the reason why it has none. */
export function* pairedTasks(
  reading: TargetReading,
  baseline: number,
  tests: Map<number, AucTest | string>,
): Iterable<ReadTask> {
  const { models, tally, resources } = reading;
  const index = indexOf(reading);
  const count = index.countRows(0);
  const bytes = count * (PAIRED_ROW_BYTES + ROW_BYTES);
  const cause = `it holds all ${count} rows at once, which do not fit`;
  const instead = reading.intervals ? 'go by the intervals' : `set ${option('intervals')}`;
  const pastKernel = `${cause} in WebAssembly's memory: ${instead}`;
  const lackOf = (error: unknown): string => {
    if (error instanceof RanksumError && error.code === 'LIMIT_EXCEEDED') return pastKernel;
    throw error;
  };
  let lack: string | undefined;
  if (bytes > resources.limit)
    lack = `${cause}: raise ${option('memoryLimit')} to ${Math.ceil(bytes / 2 ** 20)} MB, or ${instead}`;
  // No limit would make room for more than this, so the rows are not even gathered.
  if (count * LEAST_KERNEL_ROW_BYTES > KERNEL_BYTES) lack = pastKernel;
  if (models[0].meaning === 'soft' && tally.counts.otherLabels[0] > 0) lack = 'it takes no soft labels';
  // On another thread, a test runs beside the others and beside the sweeps.
  const fitsBeside = bytes * (models.length - 1) <= resources.free;
  const workers = fitsBeside && resources.workers?.repay(count) ? resources.workers : undefined;
  for (const { index: modelIndex, settings } of models) {
    if (modelIndex === baseline) continue;
    if (lack) {
      tests.set(modelIndex, lack);
      continue;
    }
    const rowsOf = (): PairedRows => {
      const { positives, repeats, ...scores } = index.gather([0]).columns;
      const [before, after] = [baseline, modelIndex].map((own) => scores[`scores${own}`] as FloatArray);
      return { positives, repeats, baseline: before, candidate: after } as PairedRows;
    };
    const runOn = async ({ run }: Workers): Promise<void> => {
      const rows = rowsOf();
      const transfer = Object.values(rows).flatMap((column) => column?.buffer ?? []);
      const test = run('paired', { rows, level: settings.level }, transfer) as Promise<AucTest>;
      tests.set(modelIndex, await test.catch(lackOf));
    };
    yield {
      rows: count,
      *local() {
        try {
          tests.set(modelIndex, yield* pairedTest(rowsOf(), settings.level));
        } catch (error) {
          tests.set(modelIndex, lackOf(error));
        }
      },
      remote: workers && (() => runOn(workers)),
    };
  }
}
