import { instantiate } from '../../kernel/instantiate.js';

/** How a quote is written inside a quoted field: "" by RFC 4180, \" by Spark. JSON Lines has no quoted line ends. */
export type Quoting = (typeof QUOTINGS)[number];

export interface Scan {
  /** The length of the whole records. */
  length: number;
  lines: number;
  /** What is wrong with the quotes of the record after them, if the text ends there. */
  fault: (typeof FAULTS)[number];
}

interface RecordsKernel {
  scan(start: number, length: number, delimiter: number, quoting: number): number;
  lines(): number;
  stop(): number;
}

// In the kernel's order.
const QUOTINGS = ['none', 'doubled', 'backslash'] as const;
const FAULTS = [undefined, 'open quote', 'text after quote'] as const;

const PAGE_BYTES = 65_536;
const START = 1024;
const PADDING = 32;

let kernel: ReturnType<typeof instantiate<RecordsKernel>> | undefined;

/** Finds the whole records at the start of some text. */
export function scanRecords(text: Uint8Array, delimiter: string, quoting: Quoting): Scan {
  kernel ??= instantiate<RecordsKernel>('records');
  const end = START + text.length;
  const lacking = end + PADDING - kernel.memory.buffer.byteLength;
  if (lacking > 0) kernel.memory.grow(Math.ceil(lacking / PAGE_BYTES));
  new Uint8Array(kernel.memory.buffer).fill(0, end, end + PADDING).set(text, START);
  const length = kernel.scan(START, text.length, delimiter.charCodeAt(0), QUOTINGS.indexOf(quoting));
  return { length, lines: kernel.lines(), fault: FAULTS[kernel.stop()] };
}
