// DeLong's paired test of each model against its target's baseline, from the rows that were kept for it.
import type { FloatArray } from '../arrays.js';
import { option, RanksumError } from '../errors.js';
import type { PairedRows } from '../kernel/order/places.js';
import type { AucTest } from '../results.js';
import type { KeptRowsSpec } from '../state/kept-rows.js';
import { countExtents, PartIndex } from '../state/part-index.js';
import { PAIRED_ROW_BYTES, pairedTest } from '../uncertainty/delong.js';
import type { ReadTask, Workers } from './platform.js';
import { type HeadFacts, isWeighted, keptRowsSpec } from './specs.js';
import type { TargetReading } from './view.js';

/** Two scores and a label. */
const ROW_BYTES = 17;
const KERNEL_BYTES = 2 ** 32;
/** A row's change of place, and its record in the sort. */
const LEAST_KERNEL_ROW_BYTES = 8 + 12;

export function whyNoTest(head: HeadFacts, isInPlan: boolean): string | undefined {
  const { task, mode, maxFpr } = head.settings;
  if (task !== 'binary') return `it is for the binary task, not ${task}`;
  if (!head.schema.scores.every(Boolean)) return 'it needs scores';
  if (head.schema.units || head.schema.groups) {
    const remedy = head.folds > 1 ? 'go by the intervals' : `set ${option('intervals')}, and go by those`;
    return `it takes the rows as independent, which those of one ${head.schema.units ? 'unit' : 'group'} are not: ${remedy}`;
  }
  if (isWeighted(head)) return 'it takes no weights';
  if (maxFpr !== undefined) return 'it is of the whole area, not of a partial one';
  if (mode === 'sketch') return `it needs every row, so ${option('mode', 'exact')}`;
  return isInPlan && head.folds > 1 ? 'in a plan, the intervals take its place' : undefined;
}

export function pairedSpec(head: HeadFacts): KeptRowsSpec {
  return keptRowsSpec(head, [...head.schema.scores.keys()], false);
}

function indexOf(reading: TargetReading): PartIndex {
  return new PartIndex(reading.state(pairedSpec(reading.heads[0])).data.chunks.list);
}

/** For the note on a test that is undefined. */
export function rowsOfRarerClass(reading: TargetReading): number {
  const index = indexOf(reading);
  const { positives, repeats } = index.gather(index.extentsOf(0));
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
  const { heads, tally, resources } = reading;
  const index = indexOf(reading);
  const extents = index.extentsOf(0);
  const count = countExtents(extents);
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
  if (heads[0].meaning === 'soft' && tally.counts.otherLabels[0] > 0) lack = 'it takes no soft labels';
  // On another thread, a test runs beside the others and beside the sweeps.
  const fitsBeside = bytes * (heads.length - 1) <= resources.free;
  const workers = fitsBeside && resources.workers?.repay(count) ? resources.workers : undefined;
  for (const { model, settings } of heads) {
    if (model === baseline) continue;
    if (lack) {
      tests.set(model, lack);
      continue;
    }
    const rowsOf = (): PairedRows => {
      const { positives, repeats, ...scores } = index.gather(extents);
      const [before, after] = [baseline, model].map((own) => scores[`scores${own}`] as FloatArray);
      return { positives, repeats, baseline: before, candidate: after } as PairedRows;
    };
    const runOn = async ({ run }: Workers): Promise<void> => {
      const rows = rowsOf();
      const transfer = Object.values(rows).flatMap((column) => column?.buffer ?? []);
      const test = run('paired', { rows, level: settings.level }, transfer) as Promise<AucTest>;
      tests.set(model, await test.catch(lackOf));
    };
    yield {
      rows: count,
      *local() {
        try {
          tests.set(model, yield* pairedTest(rowsOf(), settings.level));
        } catch (error) {
          tests.set(model, lackOf(error));
        }
      },
      remote: workers && (() => runOn(workers)),
    };
  }
}
