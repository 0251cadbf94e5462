import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printable, RanksumError } from '../errors.js';
import { type Page, pageBytes } from '../kernel/sort/pages.js';

/** A page on disk. */
export interface SpilledPage {
  load(): Page;
}

const abandoned = new FinalizationRegistry<number>(closeSync);

function spillError(cause: unknown, folder: string): RanksumError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const where = `cannot spill to ${printable(folder)}`;
  if (code === 'ENOSPC' || code === 'EDQUOT' || code === 'EFBIG') {
    const advice = "free some space, choose another tempDir, raise memoryLimit or use mode 'sketch'";
    return new RanksumError('LIMIT_EXCEEDED', `${where}: the disk is full (${code}); ${advice}`, {}, { cause });
  }
  return new RanksumError('INVALID_OPTION', `${where} (tempDir): ${printable(message)}`, {}, { cause });
}

/**
 * A file of pages. Its name is removed as soon as it is open, so the system frees it however the process ends.
 * Evaluators that have merged share it, and the last to let go closes it.
 */
export class SpillFile {
  readonly #folder: string;
  readonly #descriptor: number;
  #size = 0;
  #holders = 0;

  constructor(folder: string) {
    this.#folder = folder;
    const path = join(folder, `ranksum-${randomUUID()}.spill`);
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
  write(page: Page): SpilledPage {
    const columns = [page.scores, page.negatives, page.positives];
    try {
      for (const column of columns) writeFileSync(this.#descriptor, column);
    } catch (error) {
      throw spillError(error, this.#folder);
    }
    this.#size += pageBytes(page);
    return this.#pageAt(
      this.#size - pageBytes(page),
      page.scores.length,
      columns.map((column) => column.constructor),
    );
  }

  /** A method of its own, so that what it returns holds no reference to the page in memory. */
  #pageAt(start: number, bins: number, kinds: unknown[]): SpilledPage {
    return {
      load: () => {
        let position = start;
        const [scores, negatives, positives] = kinds.map((kind) => {
          const column = new (kind as Float64ArrayConstructor)(bins);
          const read = readSync(this.#descriptor, column, 0, column.byteLength, position);
          if (read < column.byteLength) throw spillError(new Error('the spill file was cut short'), this.#folder);
          position += read;
          return column;
        });
        return { scores, negatives, positives };
      },
    };
  }
}
