import { readFileSync } from 'node:fs';
import { instantiateSync } from '@assemblyscript/loader';

export interface WasmMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

const compiled = new Map<string, Parameters<typeof instantiateSync>[0]>();

/** A new instance of the module built from assembly/NAME. The only user of the loader, which upstream calls deprecated. */
export function instantiate<Exports>(name: string): Exports & { memory: WasmMemory } {
  const source = compiled.get(name) ?? readFileSync(new URL(`./${name}.wasm`, import.meta.url));
  const { module, exports } = instantiateSync(source, {});
  compiled.set(name, module);
  return { ...exports } as unknown as Exports & { memory: WasmMemory };
}

/** Grows the memory to hold `bytes`, if it must. Growth empties every view of it. */
export function growTo(memory: WasmMemory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / 65536));
}
