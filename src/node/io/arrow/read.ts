import { listValues } from '../../../columns/values.js';
import { isFlat, nulls, objectStore, toVector, type Vector } from '../../../columns/vector.js';
import { Dictionaries, type InputScope } from '../columnar/dictionaries.js';
import { Joiner } from '../columnar/join.js';
import { type FieldReader, readRows } from '../columnar/rows.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { type BufferContext, Buffers } from './buffers.js';
import { ArrowDecoder, type DictionaryOf } from './decode.js';
import type { ArrowPart, Stretch } from './plan.js';
import type { ArrowField } from './schema.js';

/** Reads one field through the stretches of a split. */
class StretchReader implements FieldReader {
  readonly lends = false;
  private stretch = 0;
  private done = 0;
  private buffers: Buffers | undefined;

  constructor(
    private readonly field: ArrowField,
    private readonly stretches: Stretch[],
    private readonly reading: BufferContext,
    private readonly dictionaryOf: DictionaryOf,
  ) {}

  read(most: number): Vector {
    const { batch, start, rows } = this.stretches[this.stretch];
    this.buffers ??= new Buffers(batch, this.reading);
    const vector = new ArrowDecoder(this.buffers, this.dictionaryOf).decode(
      this.field,
      start + this.done,
      Math.min(most, rows - this.done),
    );
    this.done += vector.length;
    if (this.done === rows) {
      this.buffers.close();
      [this.stretch, this.done, this.buffers] = [this.stretch + 1, 0, undefined];
    }
    return vector;
  }
}

/** A dictionary and its additions as one vector. A column of nulls need not have any. */
function joined(pieces: Vector[]): Vector {
  if (pieces.length <= 1) return pieces[0] ?? nulls(0);
  if (!pieces.every(isFlat)) return toVector(objectStore(pieces.flatMap(listValues)));
  const joiner = new Joiner(pieces.reduce((sum, { length }) => sum + length, 0));
  for (const piece of pieces) joiner.add(piece);
  return joiner.finish();
}

export function* readArrow(
  file: string,
  part: ArrowPart,
  options: ReadOptions,
  scope?: InputScope,
): Iterable<FileBatch> {
  const reading: BufferContext = { memoryLimit: options.memoryLimit, held: 0 };
  const dictionaries = new Dictionaries(scope);
  const dictionaryOf: DictionaryOf = ({ id, entries }) => {
    const { name = '', batches = [] } = part.dictionaries.get(id) ?? {};
    return dictionaries.get(`${file}:${id}:${name}`, () => {
      const pieces = batches.map((batch) =>
        new ArrowDecoder(new Buffers(batch, { ...reading }), dictionaryOf).decode(entries, 0, batch.rows),
      );
      const vector = joined(pieces);
      if (isFlat(vector)) vector.store.isDictionary = true;
      return vector;
    });
  };
  try {
    const readers = part.fields.map((field) => new StretchReader(field, part.stretches, reading, dictionaryOf));
    yield* readRows(file, part, readers, options);
  } finally {
    dictionaries.keep();
  }
}
