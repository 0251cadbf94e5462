// Writes Parquet with every page and run where a test wants it, which no real writer allows.

export function varint(value) {
  const bytes = [];
  let rest = value;
  for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return [...bytes, rest];
}

const join = (parts) => Buffer.concat(parts.map((part) => (part instanceof Uint8Array ? part : Buffer.from(part))));
const uint32 = (value) => new Uint8Array(Uint32Array.of(value).buffer);
const withLength = (bytes) => join([uint32(bytes.length), bytes]);

/** Thrift's type and bytes. A number is an i32, a BigInt an i64, and an object a struct by its field ids. */
function thrift(value) {
  if (typeof value === 'number' || typeof value === 'bigint')
    return [typeof value === 'number' ? 5 : 6, varint(2 * Number(value))];
  if (typeof value === 'string') return [8, join([varint(value.length), value])];
  if (Array.isArray(value)) {
    const items = value.map(thrift);
    return [9, join([[0xf0 | items[0][0]], varint(items.length), ...items.map(([, bytes]) => bytes)])];
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  const parts = fields.flatMap(([id, field]) => {
    const [type, bytes] = thrift(field);
    return [[type], varint(2 * id), bytes];
  });
  return [12, join([...parts, [0]])];
}

const struct = (fields) => thrift(fields)[1];

function packed(values, width) {
  const bytes = new Uint8Array(Math.ceil(values.length / 8) * width);
  for (const [index, value] of values.entries()) {
    for (let bit = 0, at = index * width; bit < width; bit++, at++) bytes[at >> 3] |= ((value >>> bit) & 1) << (at & 7);
  }
  return bytes;
}

/** One run that repeats a value. */
export const repeatedRun = (value, count, width) =>
  join([varint(2 * count), uint32(value).subarray(0, Math.ceil(width / 8))]);

/** Repeats of at least `minRun` become a run, and the rest is packed, `groups` times eight values at a time. */
export function hybrid(values, width, { minRun = 8, groups = 3 } = {}) {
  const parts = [];
  for (let at = 0; at < values.length; ) {
    let end = at;
    while (values[end] === values[at]) end++;
    if (end - at >= minRun) {
      parts.push(repeatedRun(values[at], end - at, width));
    } else {
      end = Math.min(values.length, at + 8 * groups);
      parts.push(varint(2 * Math.ceil((end - at) / 8) + 1), packed(values.slice(at, end), width));
    }
    at = end;
  }
  return join(parts);
}

const typed = (Typed) => (values) => new Uint8Array(Typed.from(values).buffer);
const TYPES = {
  boolean: [0, (values) => packed(values.map(Number), 1)],
  int32: [1, typed(Int32Array)],
  int64: [2, typed(BigInt64Array)],
  float: [4, typed(Float32Array)],
  double: [5, typed(Float64Array)],
  text: [6, (values) => join(values.map((value) => withLength(Buffer.from(value))))],
};
export const [PLAIN, RLE, DICTIONARY] = [0, 3, 8];

export const plain = (type, values) => TYPES[type][1](values);

export function dictionaryPage(type, entries) {
  const bytes = plain(type, entries);
  return join([struct({ 1: 2, 2: bytes.length, 3: bytes.length, 7: { 1: entries.length, 2: PLAIN } }), bytes]);
}

/** The levels and the values are bytes. `plainBytes` overrides the length that the header gives. */
export function dataPage({
  entries,
  nulls = 0,
  rows = entries,
  repetitions,
  definitions,
  encoding = PLAIN,
  values,
  version = 1,
  plainBytes,
}) {
  const levels = [repetitions, definitions].filter(Boolean);
  const bytes = join([...(version === 1 ? levels.map(withLength) : levels), values]);
  const own =
    version === 1
      ? { 1: 0, 5: { 1: entries, 2: encoding, 3: RLE, 4: RLE } }
      : {
          1: 3,
          8: { 1: entries, 2: nulls, 3: rows, 4: encoding, 5: definitions?.length ?? 0, 6: repetitions?.length ?? 0 },
        };
  return join([struct({ ...own, 2: plainBytes ?? bytes.length, 3: bytes.length }), bytes]);
}

/**
 * A column is { name, type, repetition }, with 0 for required, 1 for optional and 2 for a list.
 * A row group is { rows, chunks }, and each chunk is { pages, entries }.
 */
export function parquetFile(columns, groups, codec = 0) {
  const parts = [Buffer.from('PAR1')];
  let at = 4;
  const described = groups.map(({ rows, chunks }) => ({
    1: chunks.map(({ pages, entries = rows, encoding = PLAIN }, index) => {
      const [start, bytes] = [BigInt(at), join(pages)];
      parts.push(bytes);
      at += bytes.length;
      const { type, name } = columns[index];
      const size = BigInt(bytes.length);
      return {
        2: start,
        3: { 1: TYPES[type][0], 2: [encoding], 3: [name], 4: codec, 5: BigInt(entries), 6: size, 7: size, 9: start },
      };
    }),
    2: 0n,
    3: BigInt(rows),
  }));
  const schema = columns.map(({ name, type, repetition = 0 }) => ({
    1: TYPES[type][0],
    3: repetition,
    4: name,
    6: type === 'text' ? 0 : undefined,
  }));
  const rows = BigInt(groups.reduce((sum, group) => sum + group.rows, 0));
  const footer = struct({ 1: 1, 2: [{ 4: 'schema', 5: columns.length }, ...schema], 3: rows, 4: described });
  return join([...parts, footer, uint32(footer.length), 'PAR1']);
}
