import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { draftOfPlan, overridden } from '../engine/draft.js';
import { printable, RanksumError } from '../errors.js';
import { invalidOption, isPlainObject } from '../options/rules.js';
import type { AllOptions, Plan } from '../options/types.js';

const STRING = /("(?:[^"\\\n]|\\.)*")/.source;
/** What a plan may have and JSON may not: comments, and a comma before a closing bracket. Strings match to be kept. */
const NOT_JSON = [/\/\/.*|\/\*[\s\S]*?\*\//, /,(?=\s*[\]}])/].map(
  ({ source }) => new RegExp(`${STRING}|${source}`, 'g'),
);

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}

/** JSON.parse keeps the last of two equal keys, which would lose a target, a model or a list of gates. */
function checkKeys(json: string, file: string): void {
  const open: { path: string[]; keys: Set<string>; last?: string }[] = [];
  for (const { 0: token, 1: string, 2: colon, index } of json.matchAll(new RegExp(`${STRING}(\\s*:)?|[{}]`, 'g'))) {
    const inner = open[open.length - 1];
    if (token === '{') open.push({ path: inner ? [...inner.path, inner.last as string] : [], keys: new Set() });
    if (token === '}') open.pop();
    if (!colon) continue;
    const key: string = JSON.parse(string);
    if (inner.keys.has(key)) {
      const path = [...inner.path, key].join('.');
      const place = { file, line: lineAt(json, index), option: path };
      throw new RanksumError('INVALID_OPTION', `${printable(path)}: it is given twice`, place);
    }
    inner.keys.add(key);
    inner.last = key;
  }
}

function parsePlan(file: string): unknown {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file === '-' ? 0 : file));
  } catch (cause) {
    throw new RanksumError(
      'INVALID_FILE',
      `the plan cannot be read: ${printable((cause as Error).message)}`,
      { file },
      { cause },
    );
  }
  // Spaces keep every position in place, for the line of a fault.
  const blank = (found: string, string?: string): string => string ?? found.replace(/[^\n]/g, ' ');
  const json = NOT_JSON.reduce((rest, pattern) => rest.replace(pattern, blank), text);
  let plan: unknown;
  try {
    plan = JSON.parse(json);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /at position (\d+)/.exec(message)?.[1];
    const line = position === undefined ? undefined : lineAt(json, Number(position));
    throw new RanksumError('INVALID_FILE', `the plan is not JSON: ${printable(message)}`, { file, line }, { cause });
  }
  checkKeys(json, file);
  return plan;
}

/** The plan in a file, which may have comments. Its paths are from its own folder. */
function readPlan(file: string): Plan {
  const plan = parsePlan(file);
  if (!isPlainObject(plan)) throw new RanksumError('INVALID_FILE', 'the plan must be a JSON object', { file });
  const fromFolder = (path: unknown): unknown => {
    if (Array.isArray(path)) return path.map(fromFolder);
    if (isPlainObject(path))
      return Object.fromEntries(Object.entries(path).map(([name, own]) => [name, fromFolder(own)]));
    return typeof path !== 'string' || path === '-' || isAbsolute(path) ? path : join(dirname(file), path);
  };
  for (const key of ['files', 'join', 'judgments', 'tempDir']) if (key in plan) plan[key] = fromFolder(plan[key]);
  return plan as unknown as Plan;
}

/** The plan in a file with the command's flags. A flag replaces a top-level key, but a gate joins those of every target. */
export function planOf(file: string, flags: AllOptions): Plan {
  const { require: overall, requireEach: each, ...others } = flags;
  const plan = overridden(readPlan(file), others);
  draftOfPlan(plan, true);
  for (const [name, gates] of [
    ['require', overall],
    ['requireEach', each],
  ] as const) {
    if (!gates) continue;
    const withOwn = Object.values(plan.targets).filter((target) => target[name]);
    for (const place of [plan, ...withOwn]) place[name] = [...(place[name] ?? []), ...gates];
  }
  return plan;
}

/** The files on the command line or, without any, the plan's. */
export function pathsOf(given: string[], { files = [] }: Plan): string[] {
  const paths = given.length > 0 ? given : [files].flat();
  if (paths.length === 0)
    throw invalidOption('there are no files: name them after the plan, or under "files" in it', 'files');
  return paths;
}
