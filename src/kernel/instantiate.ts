import { instantiateSync } from '@assemblyscript/loader';
import { RanksumError } from '../errors.js';
import { decodeBase64 } from './base64.js';

export interface WasmMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** A module in base64. The build makes each one in ./wasm from assembly/, with its kernels' signatures. */
export type Wasm<Kernels> = string & { readonly kernels?: Kernels };

export type Instance<Kernels> = Kernels & { memory: WasmMemory };

declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: boolean }) => WasmMemory;
};

const PAGE_BYTES = 65536;
const ADDRESS_SPACE =
  'each kernel reserves 10 GB of address space, so lift any ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler';
const compiled = new Map<string, object>();

/** Says what the platform means when it refuses memory to a kernel, which it does with a RangeError. */
export class MemoryRefusal extends RanksumError {
  constructor(cause: unknown, advice = ADDRESS_SPACE) {
    super('LIMIT_EXCEEDED', `WebAssembly was refused memory: ${advice}`, {}, { cause });
  }
}

function withMemory<Result>(advice: string, claim: () => Result): Result {
  try {
    return claim();
  } catch (cause) {
    throw (cause as Error).name === 'RangeError' ? new MemoryRefusal(cause, advice) : cause;
  }
}

/** Only some modules take a `memory`. An address that a kernel returns is signed, so read it with `>>> 0`. */
export function instantiate<Kernels>(base64: Wasm<Kernels>, memory?: WasmMemory): Instance<Kernels> {
  const source = compiled.get(base64) ?? decodeBase64(base64);
  const { module, instance } = withMemory(ADDRESS_SPACE, () => instantiateSync(source, { env: { memory } }));
  compiled.set(base64, module);
  // The loader also wraps each function, for optional arguments. Kernels have none, and are called too often to pay for it.
  return { ...instance.exports };
}

/** A memory of zeros that instances on several threads can use at once. It never grows. */
export function sharedMemory(bytes: number): WasmMemory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return withMemory(ADDRESS_SPACE, () => new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }));
}

/** Grows the memory to hold `bytes`, if it must. Growth empties every view of it. */
export function growTo(memory: WasmMemory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing <= 0) return;
  withMemory(`a kernel needs ${Math.ceil(bytes / 2 ** 20)} MB`, () => memory.grow(Math.ceil(missing / PAGE_BYTES)));
}
