import { checkClassCount } from '../columns/classes.js';
import { asLabel, keyText } from '../columns/keys.js';
import { canonicalZone } from '../columns/time/zones.js';
import type { Key } from '../columns/types.js';
import { option, quote } from '../errors.js';
import type { Task } from '../results.js';
import { checkIsOptions, checkRule, invalidOption } from './rules.js';
import { BY_EFFECT, type Effect, OPTION_ROWS, type ReportTable } from './table.js';
import type { AllOptions, ReportOptions } from './types.js';

type Defaulted = {
  [Name in keyof ReportTable]: ReportTable[Name] extends { default: unknown } ? Name : never;
}[keyof ReportTable];

/** A model's report options, checked, with their defaults, and in one spelling. Plain data. */
export interface Settings extends Omit<ReportOptions, Defaulted>, Required<Pick<ReportOptions, Defaulted>> {
  task: Task;
  metrics: readonly string[];
  positive?: string;
  classes?: readonly string[];
}

/** The effects of the options that settings hold, and that a partial stores. */
export const REPORT_EFFECTS: readonly Effect[] = ['meaning', 'state', 'question'];

export const MODEL_EFFECTS: readonly Effect[] = ['naming', ...REPORT_EFFECTS];

const DEFAULTS = Object.fromEntries(
  [...OPTION_ROWS]
    .filter(([, row]) => REPORT_EFFECTS.includes(row.effect) && 'default' in row)
    .map(([name, row]) => [name, row.default]),
);

const ONLY_FOR: Partial<Record<Effect, string>> = {
  naming: `is for files, or for a table with ${option('label')}`,
  reading: 'is for files',
  search: 'is for explain',
};

/** An unknown name is refused, since a misspelt `weights` or `positive` would silently give another number. */
export function checkOptions(options: object, effects: readonly Effect[]): void {
  checkIsOptions(options);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const row = OPTION_ROWS.get(name);
    if (!row) throw invalidOption(`unknown option ${quote(name)}`, name);
    if (!effects.includes(row.effect)) {
      throw invalidOption(`${option(name)} ${ONLY_FOR[row.effect] ?? 'cannot be given here'}`, name);
    }
    checkRule(row.rule, value, name);
  }
}

/** The options that are given and have one of these effects. */
export function withEffect(options: object, ...effects: Effect[]): AllOptions {
  const wanted = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && effects.includes(OPTION_ROWS.get(name)?.effect as Effect);
  return Object.fromEntries(Object.entries(options).filter(wanted));
}

function spellLabel(key: Key): string {
  return asLabel(keyText(key, {}));
}

function spellClasses(classes: number | readonly Key[], confusion: boolean): string[] {
  checkClassCount(typeof classes === 'number' ? classes : classes.length, confusion);
  const names =
    typeof classes === 'number'
      ? Array.from({ length: classes }, (_, index) => String(index))
      : classes.map(spellLabel);
  if (new Set(names).size < names.length) throw invalidOption('classes names a class twice', 'classes');
  return names;
}

export function hasTwoClasses({ task }: Pick<Settings, 'task'>): boolean {
  return task === 'binary' || task === 'ranking';
}

/** With `mayLackClasses`, the first rows may yet show the classes. */
export function checkTogether(settings: Settings, mayLackClasses = false): void {
  const { task } = settings;
  if (settings.classes !== undefined && task !== 'multiclass' && task !== 'multilabel')
    throw invalidOption(`${option('classes')} is for the multiclass task, not ${task}`, 'classes');
  for (const name of ['trainSampleRate', 'evalSampleRate', 'relevantFrom'] as const) {
    if (settings[name] === undefined || hasTwoClasses(settings)) continue;
    throw invalidOption(`${option(name)} is for binary labels, not the ${task} task`, name);
  }
  if (settings.unknownPredictions && (task !== 'multiclass' || !(settings.classes || mayLackClasses))) {
    const reason = `${option('unknownPredictions')} needs the multiclass task and its ${option('classes')}`;
    throw invalidOption(reason, 'unknownPredictions');
  }
  if (settings.missingLabels && task !== 'multilabel')
    throw invalidOption(`${option('missingLabels')} is for the multilabel task`, 'missingLabels');
  if (settings.positive !== undefined && task === 'multilabel')
    throw invalidOption(`the multilabel task takes no ${option('positive')}: its labels are 0 or 1`, 'positive');
  for (const [name, other] of [
    ['scoreThreshold', 'threshold'],
    ['softLabels', 'positive'],
    ['softLabels', 'missingLabels'],
    ['softLabels', 'evalSampleRate'],
    ['softLabels', 'relevantFrom'],
    ['relevantFrom', 'positive'],
  ] as const) {
    if (settings[name] === undefined || settings[other] === undefined) continue;
    throw invalidOption(`give ${option(name)} or ${option(other)}, not both`, name);
  }
}

/** The settings among options that have been checked. */
export function resolveSettings(options: ReportOptions, mayLackClasses = false): Settings {
  const task = options.classes === undefined ? 'binary' : 'multiclass';
  const settings = { task, metrics: ['default'], ...DEFAULTS } as unknown as Settings;
  for (const [name, value] of Object.entries(options)) {
    const row = OPTION_ROWS.get(name);
    if (!row || value === undefined || value === row.neutral || !REPORT_EFFECTS.includes(row.effect)) continue;
    // A copy, since the caller may change a list while the job runs.
    Object.assign(settings, { [name]: Array.isArray(value) ? [...value] : value });
  }
  const { positive, classes, include, slices, cut, timeZone } = options;
  if (positive !== undefined) settings.positive = spellLabel(positive);
  if (classes !== undefined) settings.classes = spellClasses(classes, include?.includes('confusion') === true);
  if (slices) {
    const crosses = new Set(slices.map((cross) => JSON.stringify([...new Set(cross)])));
    settings.slices = Array.from(crosses, (cross) => JSON.parse(cross));
  }
  // In the order of their names, so that partials with the same cuts merge.
  if (cut)
    settings.cut = Object.fromEntries(
      Object.keys(cut)
        .sort()
        .map((name) => [name, typeof cut[name] === 'string' ? cut[name] : [...cut[name]]]),
    );
  if (timeZone !== undefined) settings.timeZone = canonicalZone(timeZone);
  if (settings.timeZone === 'UTC') delete settings.timeZone;
  checkTogether(settings, mayLackClasses);
  return settings;
}

/** JSON has no NaN or infinity, so those are written as text. */
function writeSetting(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export function settingsToJson(settings: Settings): Record<string, unknown> {
  const names = [...OPTION_ROWS.keys()].filter((name) => name in settings) as (keyof Settings)[];
  return JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, settings[name]])), writeSetting));
}

export function settingsFromJson(json: object): Settings {
  const read = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(read);
    return typeof value === 'string' ? Number(value) : value;
  };
  const options = Object.fromEntries(
    Object.entries(json).map(([name, value]) => [
      name,
      OPTION_ROWS.get(name)?.syntax?.startsWith('number') ? read(value) : value,
    ]),
  );
  checkOptions(options, REPORT_EFFECTS);
  return resolveSettings(options, true);
}

/** The first option with this effect that two settings differ in, in words. */
export function describeDifference(expected: Settings, found: Settings, effect: Effect) {
  if (expected === found) return undefined;
  for (const name of Object.keys(BY_EFFECT[effect]) as (keyof Settings)[]) {
    // Rows that were dropped and rows that had none to drop leave the same states.
    if (expected[name] === found[name] || name === 'missing') continue;
    const values = [expected, found].map((settings) => settings[name] ?? (name === 'positive' ? '1' : undefined));
    const [wanted, given] = values.map((value) => JSON.stringify(value, writeSetting) ?? 'the default');
    if (wanted !== given)
      return { name, words: `${option(name)} is ${given.slice(0, 200)}, not ${wanted.slice(0, 200)}` };
  }
  return undefined;
}
