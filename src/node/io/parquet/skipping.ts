// Finds the row groups whose statistics show that no row meets the job's conditions.
import { mayMeet } from '../../../columns/conditions/proofs.js';
import { type Numbers, numberStore, toVector, type Vector } from '../../../columns/vector.js';
import { numbersIn } from '../columnar/arrays.js';
import type { Binding, ReadOptions } from '../types.js';
import type { ColumnChunk, RowGroup } from './footer.js';
import type { Leaf, ParquetField } from './schema.js';

type BoundFields = { bindings: Binding[]; fields: ParquetField[]; leaves: Leaf[] };

/** A chunk's least and greatest number. Writers disagree on the order of other values, and some let a NaN in. */
function readRange({ type, size, meaning }: Leaf, { least, greatest }: ColumnChunk): Vector<Numbers> | undefined {
  if (type === 'Bytes' || type === 'Boolean' || least?.length !== size || greatest?.length !== size) return undefined;
  const range = numbersIn(Uint8Array.of(...least, ...greatest), type);
  return range[0] <= range[1] ? toVector(numberStore(range, meaning)) : undefined;
}

export function isSkipped(group: RowGroup, { bindings, fields, leaves }: BoundFields, options: ReadOptions): boolean {
  function failsAll(column: number): boolean {
    const binding = bindings[column];
    const leaf = 'field' in binding && !binding.path?.length ? fields[binding.field].leaf : undefined;
    const range = leaf && readRange(leaf, group.chunks[leaves.indexOf(leaf)]);
    const { condition } = options.columns[column];
    return range !== undefined && condition !== undefined && !mayMeet(condition, range);
  }
  return options.filters?.every((columns) => columns.some(failsAll)) ?? false;
}
