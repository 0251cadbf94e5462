import { growTo, instantiate, type WasmMemory } from '../instantiate.js';
import { textWasm } from '../wasm/text.js';

interface Global {
  value: number;
}

/** See assembly/text. */
export interface TextKernel {
  memory: WasmMemory;
  FREE: Global;
  VALUES: Global;
  ROW_LINES: Global;
  parseDecimals(bytes: number, offsets: number, count: number, mark: number, output: number): void;
  setDialect(delimiter: number, isSpaced: boolean, quoting: number): void;
  scan(text: number, length: number, list: number): number;
  hasQuotes: Global;
  strayQuote: Global;
  takeRows(fieldCount: number, mostFields: number, stop: number, doubtsQuotes: boolean, hasComments: boolean): void;
  rows: Global;
  taken: Global;
  fault: Global;
  startOfRecord(record: number): number;
  linesAbove(record: number): number;
  fieldCountOf(record: number): number;
  copyFieldOf(record: number, field: number, target: number): number;
  readNumbers(field: number, mark: number): number;
  readIntegers(field: number, width: number): number;
  readTexts(field: number, target: number, offset: number): number;
  takeKeptBackslashes(): number;
}

let instance: TextKernel | undefined;

/** This thread's kernel, with at least this many bytes from `FREE` on. Each user overwrites what the last one left. */
export function textKernel(bytes: number): TextKernel {
  instance ??= instantiate<TextKernel>(textWasm);
  growTo(instance.memory, instance.FREE.value + bytes);
  return instance;
}

export function markOf(decimalComma: boolean): number {
  return (decimalComma ? ',' : '.').charCodeAt(0);
}
