import type { TypedArray } from '../arrays.js';

/** Copies the bytes of the source's values, `from` one index `to` another, to an offset in the target. */
type Copier = (from: number, to: number, target: Uint8Array, at: number) => void;

type CopyBytes = (bytes: Uint8Array, target: Uint8Array, at: number) => void;

const copyPlain: CopyBytes = (bytes, target, at) => target.set(bytes, at);
let copyShared = copyPlain;

/** Where either side is shared between threads, `set` moves a word or a byte at a time. A platform may know better. */
export function setSharedCopy(copy: CopyBytes): void {
  copyShared = copy;
}

/** Goes by the tag, since `instanceof` fails for a buffer from another realm, and a browser may lack the class. */
export function isShared(buffer: ArrayBufferLike): boolean {
  return buffer[Symbol.toStringTag] === 'SharedArrayBuffer';
}

/** For copying an array in many blocks, since reading its `buffer` costs as much as copying a short one. */
export function makeCopier(source: TypedArray, sharedTarget = false): Copier {
  const { buffer, byteOffset, BYTES_PER_ELEMENT: width } = source;
  const copy = sharedTarget || isShared(buffer) ? copyShared : copyPlain;
  return (from, to, target, at) =>
    copy(new Uint8Array(buffer, byteOffset + from * width, (to - from) * width), target, at);
}
