import { growTo, type Instance, instantiate } from '../instantiate.js';
import { type TextKernels, textWasm } from '../wasm/text.js';

/** Text that begins with a record, for the kernel of delimited text or that of JSON. */
export interface TextPiece {
  length: number;
  /** Records that begin here or later are left. */
  stop: number;
  /** Whether the text ends with this piece, so that its last line needs no line end. */
  isLast: boolean;
  fill(target: Uint8Array): void;
}

export type TextKernel = Instance<TextKernels>;

let instance: TextKernel | undefined;

/** This thread's kernel, with at least this many bytes from `FREE` on. Each user overwrites what the last one left. */
export function textKernel(bytes: number): TextKernel {
  instance ??= instantiate(textWasm);
  growTo(instance.memory, instance.FREE.value + bytes);
  return instance;
}

export function decimalMark(decimalComma: boolean): number {
  return (decimalComma ? ',' : '.').charCodeAt(0);
}
