export type ErrorCode =
  | 'LENGTH_MISMATCH'
  | 'EMPTY_INPUT'
  | 'INVALID_LABEL'
  | 'INVALID_SCORE'
  | 'INVALID_WEIGHT'
  | 'INVALID_OPTION'
  | 'INVALID_FILE'
  | 'INVALID_PARTIAL'
  | 'LIMIT_EXCEEDED'
  | 'WORKER_FAILED';

export interface Place {
  /** Counted from 0. */
  row?: number;
  column?: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** The option at fault, or the one that would mend it. In a plan, its path there. */
  option?: string;
}

/** An error as plain data, since a thrown one loses its class and code between threads. */
export interface Failure extends Place {
  code: ErrorCode;
  reason: string;
}

function withPlace(reason: string, { row, column, file, line }: Place): string {
  const prefix = file === undefined ? '' : `${printable(file)}${line === undefined ? '' : `:${line}`}: `;
  const details = [];
  if (column !== undefined) details.push(`column ${quote(column)}`);
  if (row !== undefined && line === undefined) details.push(`row ${row}`);
  return `${prefix}${reason}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

export class RanksumError extends Error {
  override readonly name = 'RanksumError';
  readonly code: ErrorCode;
  /** The message without its place. */
  readonly reason: string;
  declare readonly row?: number;
  declare readonly column?: string;
  declare readonly file?: string;
  declare readonly line?: number;
  declare readonly option?: string;

  /** @internal The reason, with the options that it names still marked. */
  declare readonly wording: string;

  constructor(code: ErrorCode, reason: string, place: Place = {}, options?: { cause?: unknown }) {
    super(escapeCiCommands(withPlace(spell(reason), place)), options);
    this.code = code;
    this.reason = spell(reason);
    Object.defineProperty(this, 'wording', { value: reason });
    for (const key of ['row', 'column', 'file', 'line', 'option'] as const) {
      if (place[key] !== undefined) Object.assign(this, { [key]: place[key] });
    }
  }
}

export function damaged(reason: string): RanksumError {
  return new RanksumError('INVALID_PARTIAL', `the partial is damaged: ${reason}`);
}

export function truncated(sign: string): RanksumError {
  return new RanksumError('INVALID_FILE', `the file is truncated or damaged: ${sign}`);
}

export function toFailure({ code, wording: reason, row, column, file, line, option }: RanksumError): Failure {
  return { code, reason, row, column, file, line, option };
}

export function fromFailure({ code, reason, ...place }: Failure): RanksumError {
  return new RanksumError(code, reason, place);
}

/** The same error at a better known place. */
export function relocate(error: RanksumError, place: Place): RanksumError {
  return fromFailure({ ...toFailure(error), ...place });
}

/** Runs a step that knows some rows only by their numbers. An error about one of them is moved to its place in the input. */
export function inRows<Result>(placeOf: (row: number, column?: string) => Place, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof RanksumError) || error.row === undefined) throw error;
    throw relocate(error, { row: undefined, ...placeOf(error.row, error.column) });
  }
}

/** How the library or the command spells an option, with a value where one is meant. */
export type Spelling = (name: string, value?: string) => string;

const inLibrary: Spelling = (name, value) => {
  if (value === undefined) return name;
  return name === 'header' ? `${name}: ${value}` : `${name} '${value}'`;
};

// Two control characters, which `printable` keeps out of a user's text, mark where a message names an option.
const [OPEN, CLOSE] = ['\u0001', '\u0002'];
const MENTION = new RegExp(`${OPEN}(\\w+)(?:=([^${CLOSE}]*))?${CLOSE}`, 'g');

/** Names an option in an error or a note, so that the command can show its flag instead: `set ${option('quote', 'none')}`. */
export function option(name: string, value?: string): string {
  return `${OPEN}${name}${value === undefined ? '' : `=${printable(value)}`}${CLOSE}`;
}

/** A message as its reader sees it. */
export function spell(wording: string, spelling: Spelling = inLibrary): string {
  return wording.includes(OPEN) ? wording.replace(MENTION, (_, name, value) => spelling(name, value)) : wording;
}

/** Text with its control and direction characters spelled out, so that a terminal shows it and does not obey it. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/**
 * Finished lines, changed so that no CI runner obeys them. GitHub Actions takes `::` at the start of a line, after any
 * blanks, and `##[` anywhere in it. Azure Pipelines takes `##vso[` anywhere, and TeamCity `##teamcity[`.
 * The escapes are JSON's own, so JSON keeps its values.
 */
export function escapeCiCommands(lines: string): string {
  if (!/::|##/.test(lines)) return lines;
  return lines.replace(/^([^\S\n]*):(?=:)/gm, '$1\\u003a').replace(/#(?=#(?:vso|teamcity)?\[)/gi, '\\u0023');
}

/** A user's value for a message: short, printable and, where it is text, in quotes. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return `"${printable(value.length > 60 ? `${value.slice(0, 60)}…` : value)}"`;
  if (Array.isArray(value)) return 'a list';
  return value !== null && (typeof value === 'object' || typeof value === 'function') ? 'an object' : String(value);
}
