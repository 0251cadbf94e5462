// From a target's options to the metrics and gates that are asked of it.
import type { TargetSchema } from '../columns/schema.js';
import { option, quote } from '../errors.js';
import type { Request } from '../metrics/metric.js';
import { parseRequest } from '../metrics/names.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { columnLack } from '../metrics/request.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import type { Note } from '../results.js';
import { findGateFault, GATE_OPTIONS, type Gate, isOfInput, parseGate } from './gate.js';
import { type Job, settingsOfTarget, type Target } from './job.js';

export interface Gates {
  overall: Gate[];
  each: Gate[];
}

function compares({ baseline, side }: Target): boolean {
  return baseline !== undefined || side !== undefined;
}

/** Why the stability index cannot be computed for a target. It needs two sets of scores on one scale. */
function stabilityLack(target: Target): string | undefined {
  if (!compares(target)) return `needs a baseline: use compare, with two models or with ${option('baselineWhere')}`;
  const scales = target.models.map(({ settings }) => `${settings.logits} ${settings.trainSampleRate}`);
  if (target.side || new Set(scales).size === 1) return undefined;
  return `reads the scores as given, so the models cannot differ in ${option('logits')} or ${option('trainSampleRate')}`;
}

export function readGates(target: Target, form: Job['form']): Gates {
  const settings = settingsOfTarget(target);
  // A plan's gate on the candidate also holds for a model that is compared with none.
  const lone = form === 'plan' ? (['candidate'] as const) : [];
  const prefixes = !compares(target) ? lone : (['baseline', 'candidate', 'difference'] as const);
  const [overall, each] = GATE_OPTIONS.map((name) =>
    (settings[name] ?? []).map((text) => {
      const gate = parseGate(text, name);
      if (!isOfInput(gate)) withOption(name, () => parseRequest(gate.name, settings));
      const fault = findGateFault(gate, name, prefixes);
      if (fault) throw invalidOption(`${quote(gate.text)} cannot be judged: ${fault}`, name);
      return gate;
    }),
  );
  return { overall, each };
}

function withOption(name: string, check: () => void): void {
  try {
    check();
  } catch (error) {
    throw Object.assign(error as Error, { option: name });
  }
}

/** Why a metric cannot be computed with these options, if it cannot. */
function optionLack({ metric }: Request, { mode }: Settings): string | undefined {
  return mode === 'sketch' && !metric.sketch
    ? `cannot be bounded from a sketch: use ${option('mode', 'exact')}`
    : undefined;
}

/**
 * The names of a target's metrics: those asked for, then those that only a gate names. A default metric is left out
 * if any model cannot serve it. Without a schema, this checks all that can be checked before there are columns.
 * `storedLack` says why a stored partial cannot serve a metric.
 */
export function listMetrics(
  target: Target,
  gates: Gates,
  schema?: TargetSchema,
  storedLack?: (request: Request, modelIndex: number) => string | undefined,
): { labels: string[]; notes: Note[] } {
  const settings = settingsOfTarget(target);
  const gated = [...gates.overall, ...gates.each].filter((gate) => !isOfInput(gate)).map(({ name }) => name);
  const askedIn = (name: string): string => {
    if (settings.metrics.includes(name)) return 'metrics';
    return gates.overall.some((gate) => gate.name === name) ? 'require' : 'requireEach';
  };
  const labels = new Set<string>();
  const notes: Note[] = [];
  const lacks: string[] = [];
  const ofAnyModel = (
    label: string,
    lack: (request: Request, modelIndex: number) => string | undefined,
  ): string | undefined =>
    target.models.map((model, modelIndex) => lack(parseRequest(label, model.settings), modelIndex)).find(Boolean);
  for (const name of new Set([...settings.metrics, ...gated])) {
    for (const label of name === 'default' ? (target.defaults ?? DEFAULT_METRICS[settings.task]) : [name]) {
      const request = parseRequest(label, settings);
      if (name === 'default' && settings.softLabels && !request.metric.soft) continue;
      const missing =
        (label === STABILITY.name ? stabilityLack(target) : undefined) ??
        (schema && ofAnyModel(label, (own, modelIndex) => columnLack(own, schema, modelIndex)));
      const lack = missing ?? optionLack(request, settings);
      const unstored = lack === undefined && storedLack ? ofAnyModel(label, storedLack) : undefined;
      const fault = unstored ?? (lack && `${label} ${lack}`);
      if (!fault) labels.add(label);
      else if (name !== 'default') throw invalidOption(fault, askedIn(name));
      else if (lack && !missing) notes.push({ code: 'NOT_IN_SKETCH', metric: label, message: `left out: it ${lack}` });
      if (fault) lacks.push(fault);
    }
  }
  if (labels.size === 0)
    throw invalidOption(`no default metric of the ${settings.task} task can be served: ${lacks[0]}`, 'metrics');
  return { labels: [...labels], notes };
}

/** Throws for any fault of a job's options that shows without its columns. */
export function checkJob({ targets, form }: Job): void {
  for (const target of targets) listMetrics(target, readGates(target, form));
}
