// DeLong's paired test of each model against its target's baseline, from the rows that were kept for it.

import { option, RanksumError } from '../errors.js';
import type { PairedRows } from '../kernel/order/places.js';
import type { Comparison, Note } from '../results.js';
import type { KeptRowsSpec } from '../state/kept-rows.js';
import { PartIndex } from '../state/part-index.js';
import { PAIRED_ROW_BYTES, pairedTest } from '../uncertainty/delong.js';
import type { Work } from '../work.js';
import { countSoftRows } from './labels.js';
import type { ReadTask } from './platform.js';
import type { ModelFacts } from './specs.js';
import { isWeighted, keptRowsSpec } from './specs.js';
import type { ModelView } from './view.js';
import { getState } from './view.js';

/** Two scores and a label. */
const ROW_BYTES = 17;
/** A row's change of place and its record in the sort take at least 20 of the kernel's 2^32 bytes. */
const MOST_ROWS = 2 ** 32 / 20;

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

export type PairedResult = Pick<Comparison, 'rocAucTest' | 'notes'>;

export function noTest(reason: string): PairedResult {
  return { rocAucTest: null, notes: [{ code: 'NO_TEST', message: `there is no paired DeLong test: ${reason}` }] };
}

/** Why a test has no interval. */
function explainNoInterval({ positives, repeats }: PairedRows): Note {
  const rows = [0, 0];
  for (let row = 0; row < positives.length; row++) rows[positives[row]] += repeats?.[row] ?? 1;
  if (Math.min(...rows) < 2)
    return { code: 'ONE_CLASS', message: 'the paired DeLong test is undefined: it needs two rows of each class' };
  const cause = "every row's place changes alike, so the difference has no variance";
  return { code: 'NO_VARIANCE', message: `the paired DeLong test has no interval: ${cause}` };
}

/** Runs on any thread. `tooLarge` is the reason to give if the rows do not fit the kernel. */
export function* testPair(asked: { rows: PairedRows; level: number; tooLarge: string }): Work<PairedResult> {
  try {
    const rocAucTest = yield* pairedTest(asked.rows, asked.level);
    return { rocAucTest, notes: Number.isNaN(rocAucTest.low) ? [explainNoInterval(asked.rows)] : [] };
  } catch (error) {
    if (error instanceof RanksumError && error.code === 'LIMIT_EXCEEDED') return noTest(asked.tooLarge);
    throw error;
  }
}

/** Tasks that leave each candidate's test at its index in `tests`. */
export function* listPairedTasks(
  views: readonly ModelView[],
  baseline: number,
  tests: PairedResult[],
): Iterable<ReadTask> {
  const [view] = views;
  const { resources } = view;
  const index = new PartIndex(getState(view, pairedSpec(view.model)).data.list);
  const count = index.countRows(0);
  const bytes = count * (PAIRED_ROW_BYTES + ROW_BYTES);
  const cause = `it holds all ${count} rows at once, which do not fit`;
  const instead = view.intervals ? 'go by the intervals' : `set ${option('intervals')}`;
  const tooLarge = `${cause} in WebAssembly's memory: ${instead}`;
  const lack =
    (countSoftRows(view, 0) > 0 && 'it takes no soft labels') ||
    (count > MOST_ROWS && tooLarge) ||
    (bytes > resources.limit &&
      `${cause}: raise ${option('memoryLimit')} to ${Math.ceil(bytes / 2 ** 20)} MB, or ${instead}`);
  // On another thread, a test runs beside the others and beside the sweeps.
  const workers =
    bytes * (views.length - 1) <= resources.free && resources.workers?.repay(count) ? resources.workers : undefined;
  for (const { model } of views.filter((own) => own.model.index !== baseline)) {
    const ask = () => {
      const { positives, repeats, ...scores } = index.gather([0]).columns;
      const rows = {
        positives,
        repeats,
        baseline: scores[`scores${baseline}`],
        candidate: scores[`scores${model.index}`],
      };
      return { rows: rows as PairedRows, level: model.settings.level, tooLarge };
    };
    const remote = async (): Promise<void> => {
      const asked = ask();
      const transfer = Object.values(asked.rows).flatMap((column) => column?.buffer ?? []);
      tests[model.index] = (await workers?.run('paired', asked, transfer)) as PairedResult;
    };
    function* local(): Work {
      tests[model.index] = lack ? noTest(lack) : yield* testPair(ask());
    }
    yield { rows: count, local, remote: workers && !lack ? remote : undefined };
  }
}
