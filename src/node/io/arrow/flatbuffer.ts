// The little of FlatBuffers that Arrow's metadata needs ("FlatBuffers Internals"), with every place checked.
import { truncated } from '../../../errors.js';

/** A table's fields go by their position in its definition. */
export class FlatTable {
  private readonly at: number;

  /** The table that the offset at `pointer` leads to. That of the root table comes first. */
  constructor(
    private readonly bytes: Buffer,
    pointer = 0,
  ) {
    this.at = pointer + (this.integerAt(pointer, 4) >>> 0);
  }

  private checked(at: number, length: number): number {
    if (at < 0 || at + length > this.bytes.length) throw truncated('its Arrow metadata points past its own end');
    return at;
  }

  private integerAt(at: number, size: number): number {
    this.checked(at, size);
    return size < 8
      ? this.bytes.readIntLE(at, size)
      : this.bytes.readInt32LE(at + 4) * 2 ** 32 + this.bytes.readUInt32LE(at);
  }

  /** Where a field is, or 0 if it was left out. */
  private find(field: number): number {
    const layout = this.at - this.integerAt(this.at, 4);
    const entry = 4 + 2 * field;
    const offset = entry < (this.integerAt(layout, 2) & 0xffff) ? this.integerAt(layout + entry, 2) & 0xffff : 0;
    return offset && this.at + offset;
  }

  private vector(field: number, itemBytes: number): [start: number, length: number] {
    const at = this.table(field)?.at;
    const length = at === undefined ? 0 : this.integerAt(at, 4) >>> 0;
    return [at === undefined ? 0 : this.checked(at + 4, length * itemBytes), length];
  }

  integer(field: number, size: number, absent = 0): number {
    const place = this.find(field);
    return place ? this.integerAt(place, size) : absent;
  }

  table(field: number): FlatTable | undefined {
    const place = this.find(field);
    return place ? new FlatTable(this.bytes, place) : undefined;
  }

  text(field: number): string {
    const [start, length] = this.vector(field, 1);
    return this.bytes.toString('utf8', start, start + length);
  }

  tables(field: number): FlatTable[] {
    const [start, length] = this.vector(field, 4);
    return Array.from({ length }, (_, index) => new FlatTable(this.bytes, start + 4 * index));
  }

  /** A vector of structs, as their integers in a row. Each of `sizes` takes a slot of `slotBytes`. */
  integers(field: number, sizes: number[], slotBytes = 8): Float64Array {
    const [start, length] = this.vector(field, sizes.length * slotBytes);
    const integers = new Float64Array(length * sizes.length);
    return integers.map((_, index) => this.integerAt(start + index * slotBytes, sizes[index % sizes.length]));
  }
}
