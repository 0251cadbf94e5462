import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { printable, RanksumError } from '../errors.js';
import { invalidOption, isPlainObject } from '../options/rules.js';
import type { Plan } from '../options/types.js';

/** A string, which stays, or a comment or a comma before a closing bracket, which JSON does not allow. */
const NOT_JSON = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\/|,(?=(?:\s|\/\/.*\n)*[\]}])/g;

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
  const json = text.replace(NOT_JSON, (found, string) => string ?? found.replace(/[^\n]/g, ' '));
  try {
    return JSON.parse(json);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /at position (\d+)/.exec(message)?.[1];
    const line = position === undefined ? undefined : json.slice(0, Number(position)).split('\n').length;
    throw new RanksumError('INVALID_FILE', `the plan is not JSON: ${printable(message)}`, { file, line }, { cause });
  }
}

/** The plan in a file, which may have comments. Its paths are from its own folder. */
export function readPlan(file: string): Plan {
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

/** The files on the command line or, without any, the plan's. */
export function pathsOf(given: string[], { files = [] }: Plan): string[] {
  const paths = given.length > 0 ? given : [files].flat();
  if (paths.length === 0)
    throw invalidOption('there are no files: name them after the plan, or under "files" in it', 'files');
  return paths;
}
