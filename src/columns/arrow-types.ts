// Apache Arrow's objects, known by their shape, so that any copy of that library will do and none is imported.

/** A `Vector` of apache-arrow. Its nulls are missing values. */
export interface ArrowVector {
  readonly length: number;
  readonly type: unknown;
  readonly data: readonly unknown[];
  get(index: number): unknown;
  slice(begin: number, end: number): ArrowVector;
}

/** A `Table` or a `RecordBatch` of apache-arrow. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): ArrowVector | null;
}

export function isArrowVector(value: unknown): value is ArrowVector {
  return typeof (value as ArrowVector | undefined)?.get === 'function' && Array.isArray((value as ArrowVector).data);
}

export function isArrowTable(value: object): value is ArrowTable {
  return typeof (value as ArrowTable).getChildAt === 'function' && 'schema' in value;
}
