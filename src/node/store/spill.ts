import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { arrayLike, type TypedArray } from '../../arrays.js';
import { option, printable, RanksumError } from '../../errors.js';
import type { SpillFile } from '../../partial/storage.js';
import type { Spilled } from '../../state/state.js';

const abandoned = new FinalizationRegistry<number>(closeSync);

function spillError(cause: unknown, folder: string): RanksumError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const others = `choose another ${option('tempDir')}, raise ${option('memoryLimit')} or, for bounds on AUC and AP, use ${option('mode', 'sketch')}`;
  const isFull = code === 'ENOSPC' || code === 'EDQUOT' || code === 'EFBIG';
  const why = isFull
    ? `: the disk is full (${code}); free some space, ${others}`
    : ` (${option('tempDir')}): ${printable(message)}`;
  const reason = `cannot spill to ${printable(folder)}${why}`;
  return new RanksumError(isFull ? 'LIMIT_EXCEEDED' : 'INVALID_OPTION', reason, { option: 'tempDir' }, { cause });
}

/** A file of arrays. Its name is removed as soon as it is open, so the system frees it however the process ends. */
export class NamelessFile implements SpillFile {
  readonly #folder: string;
  readonly #descriptor: number;
  #size = 0;
  #holders = 0;

  constructor(folder: string) {
    this.#folder = folder;
    const path = join(folder, `ranksum-${crypto.randomUUID()}.spill`);
    try {
      this.#descriptor = openSync(path, 'ax+', 0o600);
      unlinkSync(path);
    } catch (error) {
      throw spillError(error, folder);
    }
    abandoned.register(this, this.#descriptor, this);
  }

  hold(): void {
    this.#holders++;
  }

  release(): void {
    if (--this.#holders > 0) return;
    abandoned.unregister(this);
    closeSync(this.#descriptor);
  }

  /** After a failed write, the file's end is unknown: it can still be read, but not added to. */
  write<Values extends TypedArray>(values: Values): Spilled<Values> {
    try {
      writeFileSync(this.#descriptor, values);
    } catch (error) {
      throw spillError(error, this.#folder);
    }
    this.#size += values.byteLength;
    return this.#arrayAt(this.#size - values.byteLength, values.length, arrayLike(values, 0));
  }

  /** A method of its own, so that what it returns holds no reference to the array in memory. */
  #arrayAt<Values extends TypedArray>(start: number, length: number, like: Values): Spilled<Values> {
    const read = (from: number, to: number): Values => {
      const values = arrayLike(like, to - from);
      const bytes =
        from < to ? readSync(this.#descriptor, values, 0, values.byteLength, start + from * like.BYTES_PER_ELEMENT) : 0;
      if (bytes < values.byteLength) throw spillError(new Error('the spill file was cut short'), this.#folder);
      return values;
    };
    return { length, read };
  }
}
