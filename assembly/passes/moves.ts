// Passes that move values of any type to other places.

function pickAs<T>(entries: usize, indices: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<T>(out + sizeof<T>() * row, load<T>(entries + sizeof<T>() * load<u32>(indices + 4 * row)));
  }
}

/** For up to 15 entries of a byte, as labels have. With the one before them, they fit one vector. */
function pickFewBytes(entries: usize, indices: usize, count: usize, out: usize): void {
  const table = v128.load(entries - 1);
  for (const end = out + count; out < end; out += 16, indices += 64) {
    const low = i16x8.narrow_i32x4_s(v128.load(indices), v128.load(indices, 16));
    const bytes = i8x16.narrow_i16x8_s(low, i16x8.narrow_i32x4_s(v128.load(indices, 32), v128.load(indices, 48)));
    v128.store(out, i8x16.swizzle(table, i8x16.add(bytes, i8x16.splat(1))));
  }
}

/** Picks from `size` entries of `bytes` bytes each. The index −1 takes what lies just before them. */
export function pick(entries: usize, size: usize, bytes: usize, indices: usize, count: usize, out: usize): void {
  if (bytes == 1 && size < 16) pickFewBytes(entries, indices, count, out);
  else if (bytes == 1) pickAs<u8>(entries, indices, count, out);
  else if (bytes == 2) pickAs<u16>(entries, indices, count, out);
  else if (bytes == 4) pickAs<u32>(entries, indices, count, out);
  else pickAs<u64>(entries, indices, count, out);
}

/** So many rows fill whole cache lines of each column, while their own lines stay in the cache. */
const BAND_ROWS: usize = 64;

function transposeAs<T>(matrix: usize, rows: usize, width: usize, out: usize, stride: usize): void {
  const step = width * sizeof<T>();
  for (let row: usize = 0; row < rows; row += BAND_ROWS, matrix += BAND_ROWS * step, out += BAND_ROWS * sizeof<T>()) {
    const bytes = min(BAND_ROWS, rows - row) * sizeof<T>();
    for (let first = matrix, column = out; first < matrix + step; first += sizeof<T>(), column += stride) {
      for (let from = first, to = column, end = column + bytes; to < end; from += step, to += sizeof<T>()) store<T>(to, load<T>(from));
    }
  }
}

/** Writes each column of a row-major matrix in one piece, `stride` bytes after the one before. A value has 1, 4 or 8 bytes. */
export function transpose(matrix: usize, bytes: i32, rows: usize, width: usize, out: usize, stride: usize): void {
  if (bytes == 1) transposeAs<u8>(matrix, rows, width, out, stride);
  else if (bytes == 4) transposeAs<u32>(matrix, rows, width, out, stride);
  else transposeAs<u64>(matrix, rows, width, out, stride);
}
