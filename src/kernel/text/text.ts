import { instantiate } from '../instantiate.js';
import { textWasm } from '../wasm/text.js';

/** How a quote is written inside a quoted field: "" by RFC 4180, \" by Spark. JSON Lines has no quoted line ends. */
export type Quoting = (typeof QUOTINGS)[number];

export interface Scan {
  /** The length of the whole records. */
  length: number;
  lines: number;
  /** What is wrong with the quotes of the record after them, if the text ends there. */
  fault: (typeof FAULTS)[number];
}

interface TextKernel {
  parseDecimals(start: number, count: number, mark: number, output: number): number;
  scan(start: number, length: number, delimiter: number, quoting: number): number;
  lines(): number;
  stop(): number;
}

// In the kernel's order.
const QUOTINGS = ['none', 'doubled', 'backslash'] as const;
const FAULTS = [undefined, 'open quote', 'text after quote'] as const;

const PAGE_BYTES = 65_536;
/** The kernel's constants lie below this. */
const START = PAGE_BYTES;
const PADDING = 32;

let instance: ReturnType<typeof instantiate<TextKernel>> | undefined;

/** The kernel, and its memory from START on, which has at least this many bytes. */
function kernelWith(bytes: number): [TextKernel, Buffer] {
  instance ??= instantiate<TextKernel>(textWasm);
  const lacking = START + bytes - instance.memory.buffer.byteLength;
  if (lacking > 0) instance.memory.grow(Math.ceil(lacking / PAGE_BYTES));
  return [instance, Buffer.from(instance.memory.buffer, START)];
}

/** Finds the whole records at the start of some text. */
export function scanRecords(text: Uint8Array, delimiter: string, quoting: Quoting): Scan {
  const [kernel, space] = kernelWith(text.length + PADDING);
  space.fill(0, text.length, text.length + PADDING).set(text);
  const length = kernel.scan(START, text.length, delimiter.charCodeAt(0), QUOTINGS.indexOf(quoting));
  return { length, lines: kernel.lines(), fault: FAULTS[kernel.stop()] };
}

/**
 * The values of the fields that are short plain decimals, and NaN for the others.
 * Number() leaves optimised code for V8's runtime on each call, and costs as much as parsing the row.
 */
export function parseDecimals(fields: readonly string[], mark: '.' | ','): Float64Array {
  const text = fields.join('\n');
  const textAt = fields.length * Float64Array.BYTES_PER_ELEMENT;
  const [kernel, space] = kernelWith(textAt + 3 * text.length + 1);
  const textEnd = textAt + space.write(text, textAt);
  const end = START + textEnd + space.write('\n', textEnd);
  const stop = kernel.parseDecimals(START + textAt, fields.length, mark.charCodeAt(0), START);
  const values = new Float64Array(space.buffer, START, fields.length).slice();
  // A line end inside a field has put the rest out of step.
  return stop === end ? values : values.fill(NaN);
}
