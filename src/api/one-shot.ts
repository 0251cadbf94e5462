import { checkFloats, outsideDomain, SCORES, toFloats, WEIGHTS } from '../columns/numbers.js';
import { isColumn, measure } from '../columns/shape.js';
import type { Column, Columns, NumberColumn } from '../columns/types.js';
import { checkReadable, type ReadContext, type Reading, readTally } from '../engine/reading.js';
import { allowsSoftTargets, specOf } from '../engine/spec.js';
import { RanksumError } from '../errors.js';
import type { Outcome, Spec } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { checkIsOptions, invalidOption, type REPORT_RULES } from '../options/rules.js';
import { type Settings, settingsOf } from '../options/settings.js';
import type { EvaluateOptions, FunctionOptions, Include } from '../options/types.js';
import type { Partial } from '../partial/partial.js';
import { summarize } from '../partial/summarize.js';
import type { Query } from '../sweep/sweep.js';
import { runNow } from '../work.js';

export interface OneShot extends Reading {
  outcome: Outcome;
  partial: Partial;
}

const REPORT_ONLY: (keyof typeof REPORT_RULES)[] = ['task', 'metrics', 'include', 'slices', 'mode', 'missing'];

/** The sort only knows that some borrowed score is NaN. This finds its row. */
export function locate(error: unknown, columns: Columns): unknown {
  if (
    error instanceof RanksumError &&
    error.code === 'INVALID_SCORE' &&
    error.row === undefined &&
    isColumn(columns.scores)
  ) {
    checkFloats(toFloats(columns.scores, SCORES), SCORES);
  }
  return error;
}

/** Throws for the first row with weight that made a metric undefined. */
function refuse({ outside: domain }: Outcome, columns: Columns, rows: number): void {
  if (!domain) return;
  const values = toFloats(columns[domain.column as 'labels'], domain);
  const weights = columns.weights && toFloats(columns.weights, WEIGHTS);
  const rowOf = (index: number): number => Math.floor(index / (values.length / rows));
  const index = values.findIndex((value, at) => !domain.accepts(value) && weights?.[rowOf(at)] !== 0);
  throw outsideDomain(domain, values[index], rowOf(index));
}

// Working out a call's settings takes as long as sorting a thousand rows, so those of calls without options are kept.
const plainSettings = new Map<string, Settings>();
const plainSpecs = new Map<string, Spec>();

function remembered<Value>(known: Map<string, Value>, key: string | undefined, make: () => Value): Value {
  if (key === undefined) return make();
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** A function's call: fills one partial from the caller's arrays, and reads one metric from it. */
export function readOnce(
  name: string,
  labels: Column,
  second: Column,
  options: FunctionOptions,
  extra: { queries?: Query[]; include?: Include[] } = {},
): OneShot {
  checkIsOptions(options);
  const { weights, groups, ...rest } = options;
  const stray = REPORT_ONLY.find((option) => (rest as EvaluateOptions)[option] !== undefined);
  if (stray) throw invalidOption(`${stray} is an option of evaluate, not of ${name}`);
  const { metric } = parseMetricName(name);
  const task = metric.needs === 'errors' ? 'regression' : undefined;
  const plain = Object.keys(rest).length === 0 && !extra.include ? name : undefined;
  const settings = remembered(plainSettings, plain, () =>
    settingsOf({ ...rest, task, metrics: [name], include: extra.include }),
  );

  const decided = settings.classes ? second?.length === labels?.length : settings.threshold === undefined;
  const columns: Columns =
    metric.needs === 'decisions' && decided
      ? { labels, predicted: second ?? null, weights, groups }
      : { labels, scores: (second ?? null) as NumberColumn, weights, groups };
  const { rows, shape } = measure(columns, settings.classes?.length ?? 1, allowsSoftTargets(settings));
  const spec = remembered(plainSpecs, plain && `${plain} ${shape.weights} ${shape.groups}`, () =>
    specOf(settings, shape),
  );
  if (rows === 0) throw new RanksumError('EMPTY_INPUT', 'there are no rows');
  try {
    const partial = summarize(columns, rows, spec.needs, { borrow: true });
    checkReadable(partial.overall, 0);
    // Spreading an object and adding to it would make a new hidden class on every call.
    const context: ReadContext = {
      requests: spec.requests,
      needs: spec.needs,
      notes: spec.notes,
      labels: partial.labels,
      groupKeys: partial.groupKeys,
      settings,
      keep: (page) => page,
    };
    const { outcomes, sweeps, table } = runNow(readTally(partial.overall, context, extra.queries));
    refuse(outcomes[0], columns, rows);
    return { outcomes, sweeps, table, outcome: outcomes[0], partial };
  } catch (error) {
    throw locate(error, columns);
  }
}
