import { readFileSync } from 'node:fs';
import { instantiateSync } from '@assemblyscript/loader';

export interface WasmMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** Compiles the module built from assembly/NAME. The only user of the loader, which upstream calls deprecated. */
export function instantiate<Exports>(name: string): Exports & { memory: WasmMemory } {
  const bytes = readFileSync(new URL(`./${name}.wasm`, import.meta.url));
  return instantiateSync(bytes, {}).exports as Exports & { memory: WasmMemory };
}
