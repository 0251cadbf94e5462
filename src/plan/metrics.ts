// From a target's options to the metrics and gates that are asked of it.
import type { TargetSchema } from '../columns/schema.js';
import { option, quote, type RanksumError, relocate } from '../errors.js';
import type { Request } from '../metrics/metric.js';
import { parseRequest } from '../metrics/names.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { columnLack } from '../metrics/request.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import type { Note } from '../results.js';
import { findGateFault, GATE_OPTIONS, type Gates, isOfInput, parseGate } from './gate.js';
import { atModel, type Job, type Target } from './job.js';

function compares({ baseline, side }: Target): boolean {
  return baseline !== undefined || side !== undefined;
}

export function readGates(target: Target): Gates {
  const [{ settings }] = target.models;
  // A plan's gate on the candidate also holds for a model that is compared with none.
  const lone = target.name === undefined ? [] : (['candidate'] as const);
  const prefixes = compares(target) ? (['baseline', 'candidate', 'difference'] as const) : lone;
  const [overall, each] = GATE_OPTIONS.map((list) =>
    (settings[list] ?? []).map((text) => {
      const gate = parseGate(text, list);
      try {
        if (!isOfInput(gate)) parseRequest(gate.name, settings);
      } catch (error) {
        throw relocate(error as RanksumError, { option: list });
      }
      const fault = findGateFault(gate, list, prefixes);
      if (fault) throw invalidOption(`${quote(gate.text)} cannot be judged: ${fault}`, list);
      return gate;
    }),
  );
  return { overall, each };
}

/** Why the stability index cannot be computed for a target. It needs two sets of scores on one scale. */
function findStabilityLack(target: Target): string | undefined {
  if (!compares(target)) return `needs a baseline: use compare, with two models or with ${option('baselineWhere')}`;
  const scales = target.models.map(({ settings }) => `${settings.logits} ${settings.trainSampleRate}`);
  if (target.side || new Set(scales).size === 1) return undefined;
  return `reads the scores as given, so the models cannot differ in ${option('logits')} or ${option('trainSampleRate')}`;
}

const NOT_IN_SKETCH = `cannot be bounded from a sketch: use ${option('mode', 'exact')}`;

/**
 * The names of a target's metrics: those asked for, then those that only a gate names. A default metric is left out
 * if any model cannot serve it. `findStoredLack` says why a stored partial cannot.
 */
export function listMetrics(
  target: Target,
  { overall, each }: Gates,
  schema?: TargetSchema,
  findStoredLack: (request: Request, modelIndex: number) => string | undefined = () => undefined,
): { labels: string[]; notes: Note[] } {
  const [{ settings }] = target.models;
  const [labels, notes] = [new Set<string>(), [] as Note[]];
  let firstFault: string | undefined;

  /** Adds a metric, or says why it cannot be served. */
  function add(label: string, isDefault: boolean): string | undefined {
    const requests = target.models.map((model) => parseRequest(label, model.settings));
    if (isDefault && settings.softLabels && !requests[0].metric.soft) return undefined;
    const lack =
      (label === STABILITY.name ? findStabilityLack(target) : undefined) ??
      (schema && requests.map((request, index) => columnLack(request, schema, index)).find(Boolean)) ??
      (settings.mode === 'sketch' && !requests[0].metric.sketch ? NOT_IN_SKETCH : undefined);
    if (lack === NOT_IN_SKETCH) notes.push({ code: 'NOT_IN_SKETCH', metric: label, message: `left out: it ${lack}` });
    const fault = lack ? `${label} ${lack}` : requests.map(findStoredLack).find(Boolean);
    if (!fault) labels.add(label);
    firstFault ??= fault;
    return fault;
  }

  const gated = [overall, each].map((gates) => gates.filter((gate) => !isOfInput(gate)).map(({ name }) => name));
  for (const [list, names] of Object.entries({ metrics: settings.metrics, require: gated[0], requireEach: gated[1] })) {
    for (const name of new Set(names)) {
      const fault = name === 'default' ? undefined : add(name, false);
      if (fault) throw invalidOption(fault, list);
      if (name === 'default') for (const label of target.defaults ?? DEFAULT_METRICS[settings.task]) add(label, true);
    }
  }
  if (labels.size > 0) return { labels: [...labels], notes };
  throw invalidOption(`no default metric of the ${settings.task} task can be served: ${firstFault}`, 'metrics');
}

/** A job whose options come again is the same object (see options/recent.ts), and is checked once. */
const checkedJobs = new WeakSet<Job>();

/** Throws for any fault of a job's metrics and gates that shows without its columns. */
export function checkJob(job: Job): void {
  if (checkedJobs.has(job)) return;
  for (const target of job.targets) atModel(target.models[0], () => listMetrics(target, readGates(target)));
  checkedJobs.add(job);
}
