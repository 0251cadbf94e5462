export function inSharedMemory(column) {
  const copy = new column.constructor(new SharedArrayBuffer(column.byteLength));
  copy.set(column);
  return copy;
}
