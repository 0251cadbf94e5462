// Finds a job's columns in a file, before any row is read.
import { FieldNames, listed, type PathStep } from '../../columns/paths.js';
import { type ColumnRequest, checkSpelling } from '../../columns/request.js';
import { quote, RanksumError } from '../../errors.js';
import type { Input } from './inputs.js';

export interface FieldBinding<Key = number> {
  field: Key;
  path?: PathStep[];
  /** The field holds ranks, which stand in for scores. */
  isRank?: true;
}

/**
 * Where a column's values are: in a field of the file, or in the name of a `column=value` folder. An optional column
 * that the file lacks is null, and `found` has the names that it has.
 */
export type Binding<Key = number> = FieldBinding<Key> | { constant: string | null; found?: readonly string[] };

/** The columns that are in fields, by their places among all. */
export function listBound<Key>(bindings: readonly Binding<Key>[]): [column: number, FieldBinding<Key>][] {
  return [...bindings.entries()].filter((entry): entry is [number, FieldBinding<Key>] => 'field' in entry[1]);
}

/** Looks among a file's fields, then among its folders, and then for a path into a field. */
export function findColumn(name: string, fields: FieldNames, { partition }: Input): Binding | undefined {
  const field = fields.find(name);
  if (field !== undefined) return { field };
  const folder = new FieldNames([...partition.keys()]).find(name);
  return folder === undefined ? fields.findPath(name) : { constant: [...partition.values()][folder] };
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

export function bindColumns(requests: ColumnRequest[], fields: string[], input: Input, advice?: string): Binding[] {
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

/** A field of a Parquet or Arrow schema. A list has one child, and so has a map: a struct of its key and its value. */
export interface SchemaField<Self> {
  name: string;
  /** Text may spell a list. Only its values can show what is inside an `any`, such as JSON. */
  kind: 'value' | 'text' | 'any' | 'list' | 'map' | 'struct';
  children: Self[];
}

/** The field with only the children that a column's path leads through. Their positions are added to `route`. */
function narrow<Field extends SchemaField<Field>>(
  field: Field,
  path: PathStep[],
  route: number[],
  column: string,
): Field {
  const [step, ...rest] = path;
  const { name, kind, children } = field;
  const isIndex = typeof step === 'number';
  if (step === undefined || kind === 'any' || (kind === 'text' && isIndex)) return field;
  if (kind === 'list' && isIndex) return { ...field, children: [narrow(children[0], rest, route, column)] };
  if (kind === 'map') {
    const [key, value] = children[0].children;
    return { ...field, children: [{ ...children[0], children: [key, narrow(value, rest, route, column)] }] };
  }
  const names = children.map((child) => child.name);
  if (kind === 'struct') {
    // Another writer may have put a Spark vector's fields in its own order.
    if (isIndex && rest.length === 0 && names.includes('type') && names.includes('values')) return field;
    const position = names.indexOf(String(step));
    route.push(position);
    if (position >= 0) return { ...field, children: [narrow(children[position], rest, route, column)] };
  }
  const holds = kind === 'list' ? 'is a list, whose items go by [0], [1] and so on' : 'holds single values';
  const reason = `no such column; ${quote(name)} ${kind === 'struct' ? `has the fields ${listed(names)}` : holds}`;
  throw new RanksumError('INVALID_FILE', reason, { column });
}

/** The parts of a schema that must be decoded, each once, and the columns' bindings to those parts. */
export function bindFields<Field extends SchemaField<Field>>(requests: ColumnRequest[], schema: Field[], input: Input) {
  const names = schema.map(({ name }) => name);
  const bindings = bindColumns(requests, names, input);
  const fields: Field[] = [];
  const positions = new Map<string, number>();
  for (const [column, binding] of listBound(bindings)) {
    const route = [binding.field];
    const field = narrow(schema[binding.field], binding.path ?? [], route, requests[column].name);
    binding.field = positions.get(route.join()) ?? fields.push(field) - 1;
    positions.set(route.join(), binding.field);
  }
  return { fields, bindings };
}
