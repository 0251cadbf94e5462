import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { getNodePath, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { printable, RanksumError } from '../errors.js';
import { isPlainObject } from '../options/rules.js';
import type { AllOptions, PlanOptions } from '../options/types.js';
import { GATE_OPTIONS, hasGateOn, parseGate } from '../plan/gate.js';
import { overridden, resolvePlan } from '../plan/written.js';

/** A parser keeps the last of two equal keys, which would lose a target, a model or a list of gates. */
function findRepeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = new Set<string>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    if (key && keys.has(key.value)) return key;
    if (key) keys.add(key.value);
    const inner = findRepeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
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
  const place = ({ offset }: { offset: number }) => ({ file, line: text.slice(0, offset).split('\n').length });
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (!tree || errors.length > 0) {
    // From "CommaExpected" to "comma expected".
    const fault = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new RanksumError('INVALID_FILE', `the plan is not JSON: ${fault}`, place(errors[0]));
  }
  const repeated = findRepeatedKey(tree);
  if (repeated) {
    const path = getNodePath(repeated).join('.');
    throw new RanksumError('INVALID_OPTION', `${printable(path)}: it is given twice`, {
      ...place(repeated),
      option: path,
    });
  }
  return getNodeValue(tree);
}

/** The plan in a file, which may have comments. Its paths are from its own folder. */
function readPlan(file: string): PlanOptions {
  const plan = parsePlan(file);
  if (!isPlainObject(plan)) throw new RanksumError('INVALID_FILE', 'the plan must be a JSON object', { file });
  const fromFolder = (path: unknown): unknown => {
    if (Array.isArray(path)) return path.map(fromFolder);
    if (isPlainObject(path))
      return Object.fromEntries(Object.entries(path).map(([name, own]) => [name, fromFolder(own)]));
    return typeof path !== 'string' || path === '-' || isAbsolute(path) ? path : join(dirname(file), path);
  };
  for (const key of ['files', 'join', 'judgments', 'tempDir']) if (key in plan) plan[key] = fromFolder(plan[key]);
  return plan as unknown as PlanOptions;
}

/** The plan in a file with the command's flags. A flag replaces a top-level key, but a gate joins those of every target. */
export function loadPlan(file: string, flags: AllOptions): PlanOptions {
  const { require: _overall, requireEach: _each, ...others } = flags;
  const plan = overridden(readPlan(file), others);
  resolvePlan(plan, true);
  for (const list of GATE_OPTIONS) {
    for (const gate of flags[list] ?? []) {
      parseGate(gate, list);
      // A target's own gate on the metric would replace the plan's.
      const withOwn = Object.values(plan.targets).filter((target) => hasGateOn(target[list], gate));
      for (const place of [plan, ...withOwn]) place[list] = [...(place[list] ?? []), gate];
    }
  }
  return plan;
}
