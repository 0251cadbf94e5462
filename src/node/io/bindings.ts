import { FieldNames, listed } from '../../columns/paths.js';
import { RanksumError } from '../../errors.js';
import type { Input } from './inputs.js';
import type { Binding, ColumnRequest } from './types.js';

function findFolder(name: string, { partition }: Input): Binding | undefined {
  const folder = new FieldNames([...partition.keys()]).find(name);
  return folder === undefined ? undefined : { constant: [...partition.values()][folder] };
}

function findWhole(name: string, fields: FieldNames, input: Input): Binding | undefined {
  const field = fields.find(name);
  return field === undefined ? findFolder(name, input) : { field };
}

/** Finds a column among a file's fields, then among its folders. */
export function findColumn(name: string, fields: readonly string[], input: Input): Binding | undefined {
  return findWhole(name, new FieldNames(fields), input);
}

/** The same for a format whose fields may be nested. A name that no column has is tried as a path into one. */
export function findNestedColumn(name: string, fields: FieldNames, input: Input): Binding | undefined {
  return findWhole(name, fields, input) ?? fields.findPath(name);
}

export { listed };

export function unknownColumn(
  name: string,
  fields: readonly string[],
  input: Pick<Input, 'name'> & Partial<Input>,
  advice = '',
): RanksumError {
  const reason = `no such column; found ${listed([...new Set([...fields, ...(input.partition?.keys() ?? [])])])}${advice}`;
  return new RanksumError('INVALID_FILE', reason, { file: input.name, column: name });
}

function binderOf(find: typeof findWhole) {
  return (requests: readonly ColumnRequest[], fields: readonly string[], input: Input, advice?: string): Binding[] => {
    const names = new FieldNames(fields);
    return requests.map(({ name, optional }) => {
      const binding = find(name, names, input);
      if (binding === undefined && optional) return { constant: null, found: fields };
      if (binding === undefined) throw unknownColumn(name, fields, input, advice);
      return binding;
    });
  };
}

export const bindColumns = binderOf(findWhole);
export const bindNestedColumns = binderOf(findNestedColumn);

/** The fields that must be read, each once. */
export function fieldsOf<Field>(bindings: readonly Binding<Field>[]): Field[] {
  return [...new Set(bindings.flatMap((binding) => ('field' in binding ? [binding.field] : [])))];
}
