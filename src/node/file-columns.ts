import type { Shape } from '../columns/shape.js';
import type { Key } from '../columns/types.js';
import { parseMetricName } from '../metrics/names.js';
import { checkIsOptions, checkRule, either, invalidOption, listOf, oneOf, TEXT } from '../options/rules.js';
import type { EvaluateOptions, FileOptions } from '../options/types.js';
import { type ColumnRequest, labelOfText, type ReadOptions } from './io/index.js';
import type { Wiring } from './pool/read-task.js';

export type Names = string | readonly string[];

/** What a job reads from its files, and the options that are left. */
export interface FileColumns {
  read: ReadOptions;
  wiring: Wiring;
  shape: Shape;
  options: EvaluateOptions;
}

export const NAMES = either('a name or a list of names', TEXT, listOf('', TEXT));

/** An option names a label as the file spells it, so "True" and "1.0" go the way that the file's own values do. */
function asInFile(key: Key): Key {
  return typeof key === 'string' ? (labelOfText(key) ?? key) : key;
}

function withLabels(options: EvaluateOptions, scores: Names | undefined): EvaluateOptions {
  const classes = options.classes ?? (Array.isArray(scores) && scores.length > 1 ? scores : undefined);
  return {
    ...options,
    positive: options.positive === undefined ? undefined : asInFile(options.positive),
    classes: Array.isArray(classes) ? classes.map(asInFile) : classes,
  };
}

/** The column of scores: "score", unless the predicted labels serve all that is asked for. */
export function scoresOf({ score, predicted, metrics }: FileOptions): Names | undefined {
  const needsScores = (name: unknown): boolean =>
    typeof name === 'string' && name !== 'default' && parseMetricName(name).metric.needs !== 'decisions';
  return (
    score ?? (predicted === undefined || (Array.isArray(metrics) && metrics.some(needsScores)) ? 'score' : undefined)
  );
}

/** `models` are each model's columns of scores. */
export function fileColumns(given: Omit<FileOptions, 'score'>, models: (Names | undefined)[]): FileColumns {
  checkIsOptions(given);
  const {
    label = 'label',
    predicted,
    weight,
    group,
    by,
    format,
    delimiter,
    quote,
    encoding,
    header = true,
    ...rest
  } = given;
  for (const [name, value] of Object.entries({ label, predicted, weight, group, delimiter, encoding }))
    checkRule(TEXT, value, name);
  for (const scores of models) checkRule(NAMES, scores, 'the scores');
  checkRule(either(NAMES[0], TEXT, listOf('', TEXT, 0)), by, 'by');
  checkRule(oneOf(true, false), header, 'header');
  const options = withLabels(rest, models[0]);
  const width = typeof options.classes === 'number' ? options.classes : options.classes?.length;

  const columns: ColumnRequest[] = [];
  const add = (name: string, role: ColumnRequest['role'], listLength?: number): number =>
    columns.push({ name, role, listLength }) - 1;
  const addIf = (name: string | undefined, role: ColumnRequest['role']): number | undefined =>
    name === undefined ? undefined : add(name, role);
  const addScores = (names: readonly string[]): number[] => {
    if (names.length > 1 && names.length !== width)
      throw invalidOption(`there are ${names.length} columns of scores for ${width ?? 'no'} classes`);
    return names.map((name) => add(name, 'score', names.length === 1 ? width : undefined));
  };
  const slicers = [...new Set([by ?? (Array.isArray(rest.slices) ? rest.slices.flat() : [])].flat())];
  const wiring: Wiring = {
    labels: add(label, options.task === 'regression' ? 'target' : 'label'),
    models: models.map((scores) => addScores([scores ?? []].flat())),
    predicted: addIf(predicted, 'label'),
    weights: addIf(weight, 'weight'),
    groups: addIf(group, 'group'),
    by: slicers.map((name) => [name, add(name, 'slice')]),
  };
  const shape: Shape = {
    scores: models[0] !== undefined,
    predicted: predicted !== undefined,
    weights: weight !== undefined,
    groups: group !== undefined,
    by: slicers,
    labelMatrix: false,
  };
  return {
    read: { columns, format, delimiter, quote, encoding, header, keepMissing: options.missing === 'drop' },
    wiring,
    shape,
    options,
  };
}
