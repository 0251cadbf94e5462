import { dirname, isAbsolute, join } from 'node:path';
import { getNodeValue, type JSONVisitor, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { printable, RanksumError } from '../errors.js';
import { isPlainObject } from '../options/rules.js';
import type { AllOptions, PlanOptions } from '../options/types.js';
import { GATE_OPTIONS, hasGateOn, parseGate } from '../plan/gate.js';
import { overridden, resolvePlan } from '../plan/written.js';
import { readWhole } from './files.js';

const SYNTAX = { allowTrailingComma: true };

function parsePlan(file: string): unknown {
  const text = readWhole(file, 'the plan', String);
  const paths = new Set<string>();
  const checks: JSONVisitor = {
    onError(code, _offset, _length, linesBefore) {
      // From "CommaExpected" to "comma expected".
      const fault = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      const place = { file, line: linesBefore + 1 };
      throw new RanksumError('INVALID_FILE', `the plan is not JSON: ${fault.toLowerCase()}`, place);
    },
    // A parser keeps the last of two equal keys, which would lose a target, a model or a list of gates.
    onObjectProperty(key, _offset, _length, linesBefore, _column, parents) {
      const path = [...parents(), key];
      const place = { file, line: linesBefore + 1, option: path.join('.') };
      if (paths.has(JSON.stringify(path)))
        throw new RanksumError('INVALID_OPTION', `${printable(place.option)}: it is given twice`, place);
      paths.add(JSON.stringify(path));
    },
  };
  visit(text, checks, SYNTAX);
  return getNodeValue(parseTree(text, [], SYNTAX) as Node);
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
