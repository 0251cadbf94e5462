import type { TypedArray } from '../../arrays.js';
import { bytesIn } from '../../arrays.js';
import { isShared, makeCopier } from '../copy.js';
import { growTo, instantiate } from '../instantiate.js';
import { keysWasm } from '../wasm/keys.js';

/** The kernel's own variables lie below this. */
export const FREE = 4096;
/** WASM memory never shrinks, so an instance that has grown past this is not kept for the next user. */
const MOST_IDLE_BYTES = 2 ** 26;

/** The first aligned address that leaves the 16 spare bytes which the kernel needs after an area. */
export function after(at: number, bytes: number): number {
  return Math.ceil((at + bytes) / 16) * 16 + 16;
}

export class KeyKernel {
  /** See assembly/keys. An address that comes back must be read as unsigned. */
  readonly wasm = instantiate(keysWasm);
  u8 = new Uint8Array(0);
  u32 = new Uint32Array(0);
  f64 = new Float64Array(0);
  /** Set by the table that lives here. It moves out and returns true or, if it is large, returns false and stays. */
  evict: (() => boolean) | undefined;

  /** Makes the memory reach this address. The views may be new afterwards. */
  reach(end: number): void {
    if (end <= this.u8.length) return;
    // Growth is slow, and pages that are never touched cost nothing.
    growTo(this.wasm.memory, Math.max(end, Math.min(2 * end, end + 2 ** 22)));
    const { buffer } = this.wasm.memory;
    this.u8 = new Uint8Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }

  /** Hands out areas one after another, from `start` on. Each call may renew the views. */
  allocator(start = FREE): (bytes: number) => number {
    let next = after(start, 0);
    return (bytes) => {
      const at = next;
      next = after(at, bytes);
      this.reach(next);
      return at;
    };
  }

  /** Copies a whole array to an address, and returns that. */
  write(values: TypedArray, at: number): number {
    makeCopier(values)(0, values.length, this.u8, at);
    return at;
  }

  /** Fills an array from an address, and returns it. */
  read<Values extends TypedArray>(at: number, out: Values): Values {
    makeCopier(this.u8, isShared(out.buffer))(at, at + out.byteLength, bytesIn(out), 0);
    return out;
  }
}

let shared: KeyKernel | undefined;

/** The one instance that all small work shares. Its memory is the caller's until this is called again. */
export function borrowKernel(): KeyKernel {
  if (shared?.evict?.() === false) shared = undefined;
  shared ??= new KeyKernel();
  shared.evict = undefined;
  return shared;
}

export function releaseKernel(kernel: KeyKernel): void {
  kernel.evict = undefined;
  if (kernel === shared && kernel.u8.length > MOST_IDLE_BYTES) shared = undefined;
}

/** For work that keeps nothing in the instance, and borrows it no further. */
export function withKernel<Result>(use: (kernel: KeyKernel) => Result): Result {
  const kernel = borrowKernel();
  try {
    return use(kernel);
  } finally {
    releaseKernel(kernel);
  }
}
