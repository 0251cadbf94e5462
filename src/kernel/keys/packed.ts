// What is made of keys without a table. Packed keys are the kernel's records, one after another. They stay in memory or
// in a spill file, and are no part of a stored format.
import type { KeyColumn, TextColumn } from './column.js';
import { after, borrowKernel, FREE, type KeyKernel, releaseKernel } from './kernel.js';
import { pack, spell, windowAt } from './pack.js';
import { TextBuilder } from './text.js';

function withKernel<Result>(use: (kernel: KeyKernel) => Result): Result {
  const kernel = borrowKernel();
  try {
    return use(kernel);
  } finally {
    releaseKernel(kernel);
  }
}

/** Packs each window at FREE, and visits it with its first row and the end of its records. */
function eachWindow(
  column: KeyColumn,
  name: string,
  visit: (kernel: KeyKernel, row: number, count: number, end: number) => void,
): void {
  withKernel((kernel) => {
    for (let row = 0; row < column.length; ) {
      const window = windowAt(column, name, row);
      visit(kernel, row, window.length, pack(kernel, window, FREE));
      row += window.length;
    }
  });
}

/** Each row's fold: see src/columns/folds.ts. */
export function foldKeys(column: KeyColumn, name: string, folds: number, seed: number): Uint16Array {
  const result = new Uint16Array(column.length);
  eachWindow(column, name, ({ wasm, u8 }, row, count, end) => {
    // The window itself lay here, and was larger.
    const out = after(end, 0);
    wasm.foldKeys(FREE, count, seed, folds, out);
    result.set(new Uint16Array(u8.buffer, out, count), row);
  });
  return result;
}

/** Each row's canonical text as bytes. No string is made for a whole number. */
export function spellKeys(column: KeyColumn, name: string): TextColumn {
  const texts = new TextBuilder(column.length);
  eachWindow(column, name, (kernel, _, count, end) => {
    texts.addColumn(spell(kernel, [FREE, end], count, 0, after(end, 0)));
  });
  return texts.column();
}
