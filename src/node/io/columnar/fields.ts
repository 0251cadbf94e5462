// The part of a file's schema that a column's path needs, found before any row is read.
import type { PathStep } from '../../../columns/paths.js';
import { listed } from '../../../columns/paths.js';
import { quote, RanksumError } from '../../../errors.js';
import { bindColumns } from '../bindings.js';
import type { Input } from '../inputs.js';
import type { Binding, ColumnRequest } from '../types.js';

/** A list has one child, and so has a map: a struct of its key and its value. */
export interface SchemaField<Self> {
  name: string;
  /** Text may spell a list. Only its values can show what is inside an `any`, such as JSON. */
  kind: 'value' | 'text' | 'any' | 'list' | 'map' | 'struct';
  children: Self[];
}

/** The field with only the children that the path leads through. Their positions are added to `route`. */
function narrowed<Own extends SchemaField<Own>>(
  field: Own,
  path: readonly PathStep[],
  route: number[],
  column: string,
): Own {
  const [step, ...rest] = path;
  const { name, kind, children } = field;
  const isIndex = typeof step === 'number';
  if (step === undefined || kind === 'any' || (kind === 'text' && isIndex)) return field;
  if (kind === 'list' && isIndex) return { ...field, children: [narrowed(children[0], rest, route, column)] };
  if (kind === 'map') {
    const [key, value] = children[0].children;
    return { ...field, children: [{ ...children[0], children: [key, narrowed(value, rest, route, column)] }] };
  }
  const names = children.map((child) => child.name);
  if (kind === 'struct') {
    // Another writer may have put a Spark vector's fields in its own order.
    if (isIndex && rest.length === 0 && names.includes('type') && names.includes('values')) return field;
    const position = names.indexOf(String(step));
    route.push(position);
    if (position >= 0) return { ...field, children: [narrowed(children[position], rest, route, column)] };
  }
  const holds = kind === 'list' ? 'is a list, whose items go by [0], [1] and so on' : 'holds single values';
  const reason = `no such column; ${quote(name)} ${kind === 'struct' ? `has the fields ${listed(names)}` : holds}`;
  throw new RanksumError('INVALID_FILE', reason, { column });
}

/** What must be decoded for the columns, each part once, and the columns' bindings to those parts. */
export function bindFields<Own extends SchemaField<Own>>(
  requests: readonly ColumnRequest[],
  schema: readonly Own[],
  input: Input,
): { fields: Own[]; bindings: Binding[] } {
  const fields: Own[] = [];
  const positions = new Map<string, number>();
  const names = schema.map(({ name }) => name);
  const bindings = bindColumns(requests, names, input).map((binding, index) => {
    if (!('field' in binding)) return binding;
    const { path } = binding;
    const route = [binding.field];
    const field = path ? narrowed(schema[binding.field], path, route, requests[index].name) : schema[binding.field];
    const key = route.join();
    if (!positions.has(key)) positions.set(key, fields.push(field) - 1);
    return { field: positions.get(key) as number, path };
  });
  return { fields, bindings };
}
