import type { TypedArray } from '../../../arrays.js';
import { type ColumnRequest, readsNumbers } from '../../../columns/request.js';
import { numberStore, stringStore, toVector, type Vector } from '../../../columns/vector.js';
import type { Tokens } from '../../../kernel/text/tokens.js';
import { blankBytes, type Scratch } from '../scratch.js';

/** Integers go by their width in bytes. */
type CellForm = 'numbers' | 'texts' | number;

const OFFSET_BYTES = 4;
const ARRAYS: Record<string, new (buffer: ArrayBuffer, at: number, length: number) => TypedArray> = {
  numbers: Float64Array,
  1: Uint8Array,
  4: Int32Array,
  8: BigInt64Array,
};

/** Bytes that arrive piece by piece. */
class ByteList {
  length: number;
  private bytes: Uint8Array<ArrayBuffer>;

  constructor(
    zeros = 0,
    private readonly scratch?: Scratch,
  ) {
    this.length = zeros;
    this.bytes = new Uint8Array(zeros);
  }

  /** `pieces` is how many such pieces the batch is expected to have still, this one included. */
  add(added: Uint8Array, pieces: number): void {
    const length = this.length + added.length;
    if (length > this.bytes.length) {
      const grown = blankBytes(Math.ceil(1.25 * this.length + added.length * pieces), this.scratch);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.set(added, this.length);
    this.length = length;
  }

  /** Where the bytes lie, as a typed array's constructor takes it. */
  get place(): [buffer: ArrayBuffer, offset: number] {
    return [this.bytes.buffer, this.bytes.byteOffset];
  }
}

/**
 * Gathers one column of a batch in the narrowest form that holds it: numbers as doubles, keys as integers, and either
 * as text once a field is anything else.
 */
export class ColumnReader {
  private form: CellForm;
  /** The form of the next batch. */
  private nextForm: CellForm;
  private values = new ByteList();
  private texts = new ByteList();

  constructor(
    private readonly field: number,
    request: ColumnRequest,
    hasPath: boolean,
    private readonly decimalComma: boolean,
  ) {
    if (hasPath || request.lists || request.listLength !== undefined || request.lengthOnly || request.classes)
      this.form = 'texts';
    else this.form = readsNumbers(request) ? 'numbers' : 1;
    this.nextForm = this.form;
  }

  startBatch(scratch: Scratch | undefined): void {
    this.form = this.nextForm;
    // The offsets of texts begin with a zero.
    this.values = this.form === 'texts' ? new ByteList(OFFSET_BYTES, scratch) : new ByteList();
    this.texts = new ByteList(0, scratch);
  }

  /** Adds the rows that were taken from a piece. False if they need another form, and so another batch. */
  add(tokens: Tokens, pieces: number): boolean {
    const { field, form } = this;
    if (form === 'texts') {
      this.texts.add(tokens.readTexts(field, this.texts.length), pieces);
    } else if (form === 'numbers') {
      if (!tokens.readNumbers(field, this.decimalComma)) this.nextForm = 'texts';
    } else {
      const width = tokens.readIntegers(field, form);
      this.nextForm = width === 0 ? 'texts' : Math.max(width, form);
    }
    if (this.nextForm !== form) return false;
    this.values.add(tokens.valueBytes(form === 'texts' ? OFFSET_BYTES : form === 'numbers' ? 8 : form), pieces);
    return true;
  }

  cells(rows: number): Vector {
    const { form, decimalComma } = this;
    const { place } = this.values;
    if (form !== 'texts') return toVector(numberStore(new ARRAYS[form](...place, rows)));
    const offsets = new Uint32Array(...place, rows + 1);
    const bytes = new Uint8Array(...this.texts.place, offsets[rows]);
    return toVector(stringStore({ bytes, offsets }, { as: 'text', decimalComma }));
  }
}
