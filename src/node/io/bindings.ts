import { FieldNames, listed } from '../../columns/paths.js';
import { checkSpelling } from '../../columns/request.js';
import { RanksumError } from '../../errors.js';
import type { Input } from './inputs.js';
import type { Binding, ColumnRequest } from './types.js';

function findFolder(name: string, { partition }: Input): Binding | undefined {
  const folder = new FieldNames([...partition.keys()]).find(name);
  return folder === undefined ? undefined : { constant: [...partition.values()][folder] };
}

/** Finds a column among a file's fields, then among its folders, and then as a path into a field. */
export function findColumn(name: string, fields: FieldNames, input: Input): Binding | undefined {
  const field = fields.find(name);
  return field === undefined ? (findFolder(name, input) ?? fields.findPath(name)) : { field };
}

export function unknownColumn(
  name: string,
  fields: readonly string[],
  input: Pick<Input, 'name'> & Partial<Input>,
  advice = '',
): RanksumError {
  const reason = `no such column; found ${listed([...new Set([...fields, ...(input.partition?.keys() ?? [])])])}${advice}`;
  return new RanksumError('INVALID_FILE', reason, { file: input.name, column: name });
}

export function bindColumns(
  requests: readonly ColumnRequest[],
  fields: readonly string[],
  input: Input,
  advice?: string,
): Binding[] {
  const names = new FieldNames(fields);
  return requests.map((request) => {
    const { name, optional } = request;
    const binding = findColumn(name, names, input);
    if (binding === undefined && optional) return { constant: null, found: fields };
    if (binding === undefined) throw unknownColumn(name, fields, input, advice);
    if ('field' in binding) checkSpelling(request, fields[binding.field]);
    return binding;
  });
}

/** The fields that must be read, each once. */
export function listBoundFields<Field>(bindings: readonly Binding<Field>[]): Field[] {
  return [...new Set(bindings.flatMap((binding) => ('field' in binding ? [binding.field] : [])))];
}
