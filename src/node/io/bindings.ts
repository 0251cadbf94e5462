import { quote, RanksumError } from '../../errors.js';
import type { Input } from './inputs.js';
import type { Binding, ColumnRequest } from './types.js';

const MAX_NAMES_LISTED = 50;

/** A name without its letter case and spacing. */
export function folded(name: string): string {
  return name.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
}

/** Where a name stands among the names: spelled exactly or, failing that, in another letter case or spacing. */
function positionsOf(name: string, names: readonly string[]): number[] {
  const where = (test: (found: string) => boolean) => names.flatMap((found, index) => (test(found) ? [index] : []));
  const exact = where((found) => found === name);
  const wanted = folded(name);
  return exact.length > 0 ? exact : where((found) => folded(found) === wanted);
}

function onlyPositionOf(name: string, names: readonly string[]): number | undefined {
  const positions = positionsOf(name, names);
  if (positions.length <= 1) return positions[0];
  const matches = positions.slice(0, MAX_NAMES_LISTED).map((index) => quote(names[index]));
  throw new RanksumError('INVALID_FILE', `more than one column has this name: ${matches.join(', ')}`, { column: name });
}

/** Finds a column among a file's fields, then among its folders. */
export function findColumn(name: string, fields: readonly string[], { partition }: Input): Binding | undefined {
  const field = onlyPositionOf(name, fields);
  if (field !== undefined) return { field };
  const folder = onlyPositionOf(name, [...partition.keys()]);
  return folder === undefined ? undefined : { constant: [...partition.values()][folder] };
}

export function unknownColumn(name: string, fields: readonly string[], input: Input, advice = ''): RanksumError {
  const names = [...new Set([...fields, ...input.partition.keys()])];
  const listed = names.slice(0, MAX_NAMES_LISTED).map(quote).join(', ') || 'none';
  const more = names.length > MAX_NAMES_LISTED ? ` and ${names.length - MAX_NAMES_LISTED} more` : '';
  const reason = `no such column; found ${listed}${more}${advice}`;
  return new RanksumError('INVALID_FILE', reason, { file: input.name, column: name });
}

export function bindColumns(
  requests: readonly ColumnRequest[],
  fields: readonly string[],
  input: Input,
  advice?: string,
): Binding[] {
  return requests.map(({ name }) => {
    const binding = findColumn(name, fields, input);
    if (binding === undefined) throw unknownColumn(name, fields, input, advice);
    return binding;
  });
}

/** The fields that must be read, each once. */
export function fieldsOf<Field>(bindings: readonly Binding<Field>[]): Field[] {
  return [...new Set(bindings.flatMap((binding) => ('field' in binding ? [binding.field] : [])))];
}
