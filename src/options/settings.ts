import { checkClassCount } from '../columns/classes.js';
import { asLabel, keyText } from '../columns/keys.js';
import type { Key } from '../columns/types.js';
import type { Task } from '../results.js';
import { DEFAULT_BINS } from '../sweep/calibration.js';
import { checkIsOptions, checkOption, invalidOption, REPORT_RULES } from './rules.js';
import type { EvaluateOptions, ReportOptions } from './types.js';

export const DEFAULT_THRESHOLD = 0.5;
export const DEFAULT_SKETCH_BINS = 65536;

/** Report options, checked and in one spelling, so that equal jobs have equal settings. Plain data. */
export interface Settings extends ReportOptions {
  task: Task;
  metrics: readonly string[];
  positive?: string;
  classes?: readonly string[];
}

/** Options that mean the same as leaving them out. */
const DEFAULTS: ReportOptions = {
  mode: 'exact',
  sketchBins: DEFAULT_SKETCH_BINS,
  scoreType: 'f64',
  missing: 'error',
  zeroDivision: 0,
  logits: false,
  trainSampleRate: 1,
  evalSampleRate: 1,
  beta: 1,
  maxFpr: 1,
  bins: DEFAULT_BINS,
  binning: 'quantile',
  groupWeight: 'rows',
  gain: 'linear',
};

function labelOf(key: Key): string {
  return asLabel(keyText(key, {}));
}

function classesOf(classes: number | readonly Key[], cells: boolean): string[] {
  checkClassCount(typeof classes === 'number' ? classes : classes.length, cells);
  const names =
    typeof classes === 'number' ? Array.from({ length: classes }, (_, index) => String(index)) : classes.map(labelOf);
  if (new Set(names).size < names.length) throw invalidOption('classes names a class twice');
  return names;
}

export function settingsOf(options: EvaluateOptions): Settings {
  checkIsOptions(options);
  const settings: Settings = { task: options.classes === undefined ? 'binary' : 'multiclass', metrics: ['default'] };
  for (const [name, value] of Object.entries(options)) {
    checkOption(name, value);
    if (name in REPORT_RULES && value !== undefined && value !== DEFAULTS[name as keyof ReportOptions])
      Object.assign(settings, { [name]: value });
  }
  const { positive, classes, include, slices } = options;
  settings.metrics = [...new Set(settings.metrics)];
  if (positive !== undefined) settings.positive = labelOf(positive);
  if (classes !== undefined) settings.classes = classesOf(classes, include?.includes('confusion') === true);
  if (include) settings.include = include.length > 0 ? [...new Set(include)].sort() : undefined;
  if (slices)
    settings.slices = [...new Set(slices.map((cross) => JSON.stringify([...new Set(cross)])))].map((cross) =>
      JSON.parse(cross),
    );

  const { task } = settings;
  if (classes !== undefined && task !== 'multiclass')
    throw invalidOption(`classes is for the multiclass task, not ${task}`);
  for (const name of ['trainSampleRate', 'evalSampleRate'] as const) {
    if (settings[name] !== undefined && (task === 'multiclass' || task === 'regression')) {
      throw invalidOption(`${name} is for binary labels, not the ${task} task`);
    }
  }
  return settings;
}

const NUMBERS = ['threshold', 'zeroDivision', 'maxPoints'] as const;

/** The settings in a fixed order, with the numbers that JSON lacks as text. */
export function settingsToJson(settings: Settings): Record<string, unknown> {
  const names = (Object.keys(REPORT_RULES) as (keyof Settings)[]).filter((name) => settings[name] !== undefined);
  const write = (value: unknown): unknown =>
    typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
  return Object.fromEntries(names.map((name) => [name, write(settings[name])]));
}

export function settingsFromJson(json: Record<string, unknown>): Settings {
  const numbers = NUMBERS.filter((name) => typeof json[name] === 'string').map((name) => [name, Number(json[name])]);
  return settingsOf({ ...json, ...Object.fromEntries(numbers) });
}
