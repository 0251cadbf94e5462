// A second reader and writer of the container, from docs/partial-format.md alone.
import { crc32 } from 'node:zlib';

export const TYPES = [Uint8Array, Uint32Array, Int32Array, Float32Array, Float64Array, Uint16Array];
const OPENING_BYTES = 12;

function u32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** The frames' bodies, without their lengths and checksums. */
export function bodiesOf(partial) {
  const bytes = Buffer.from(partial);
  const bodies = [];
  for (let at = OPENING_BYTES; at < bytes.length; at += bodies.at(-1).length + 8) {
    bodies.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at)));
  }
  return bodies;
}

/** A partial of any bodies, with the right checksums. */
export function sealed(bodies, version = 1) {
  const parts = [Buffer.from('\x89RANKSUM', 'latin1'), u32(version)];
  let checksum = crc32(Buffer.concat(parts));
  for (const body of bodies) {
    const frame = Buffer.concat([u32(body.length), body]);
    checksum = crc32(frame, checksum);
    parts.push(frame, u32(checksum));
  }
  return Buffer.concat(parts);
}

export function framesOf(partial) {
  return bodiesOf(partial).map((body) => {
    let at = 4 + body.readUInt32LE();
    const frame = { head: JSON.parse(body.subarray(4, at)), arrays: [] };
    while (at < body.length) {
      const Type = TYPES[body[at]];
      const end = at + 5 + body.readUInt32LE(at + 1) * Type.BYTES_PER_ELEMENT;
      frame.arrays.push(new Type(new Uint8Array(body.subarray(at + 5, end)).buffer));
      at = end;
    }
    return frame;
  });
}

function bodyOf({ head, arrays }) {
  const json = Buffer.from(JSON.stringify(head));
  const stored = (array) => [Buffer.of(TYPES.indexOf(array.constructor)), u32(array.length), Buffer.from(array.buffer)];
  return Buffer.concat([u32(json.length), json, ...arrays.flatMap(stored)]);
}

export const partialOf = (frames, version) => sealed(frames.map(bodyOf), version);
export const versionOf = (partial) => Buffer.from(partial).readUInt32LE(8);

/** The same partial, as if other rows had had the same values. */
export function withoutSources(partial) {
  const frames = framesOf(partial).filter(({ head }) => head.kind !== 'sources');
  return partialOf(frames, versionOf(partial));
}
