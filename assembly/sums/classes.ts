// Kernels over classes, which are u32, and over row-major matrices with a column for each class.

/** The column of each row's first highest score. */
export function highestColumns(scores: usize, rows: i32, width: i32, out: usize): void {
  for (const end = out + <usize>rows * 4; out < end; out += 4, scores += <usize>width * 8) {
    let best = 0;
    let highest = load<f64>(scores);
    for (let column = 1; column < width; column++) {
      const score = load<f64>(scores + <usize>column * 8);
      // A mask and a vector maximum, since a branch here would be mispredicted in most rows.
      best ^= (best ^ column) & -<i32>(score > highest);
      highest = f64x2.extract_lane(f64x2.pmax(f64x2.splat(highest), f64x2.splat(score)), 0);
    }
    store<u32>(out, best);
  }
}

/** Each row's value in the column that `columns` gives it. */
export function chooseColumns(matrix: usize, columns: usize, rows: i32, width: i32, out: usize): void {
  for (let row: usize = 0; row < <usize>rows; row++, matrix += <usize>width * 8)
    store<f64>(out + row * 8, load<f64>(matrix + <usize>load<u32>(columns + row * 4) * 8));
}

/** Σ value × factor over each row. `factors` may be 0. A factor of 0 removes its value, even an infinite one. */
export function sumRows(matrix: usize, factors: usize, rows: i32, width: i32, out: usize): void {
  for (let row: usize = 0, at: usize = 0; row < <usize>rows; row++) {
    let sum: f64 = 0;
    const end = at + <usize>width * 8;
    if (factors) {
      for (; at < end; at += 8) if (load<f64>(factors + at) > 0) sum += load<f64>(factors + at) * load<f64>(matrix + at);
    } else {
      for (; at < end; at += 8) sum += load<f64>(matrix + at);
    }
    store<f64>(out + row * 8, sum);
  }
}

/** Adds each row's weight to `table[truth][predicted]`. `weights` may be 0. */
export function addPairs(truth: usize, predicted: usize, weights: usize, count: i32, classes: u32, table: usize): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const cell = table + <usize>(load<u32>(truth + at) * classes + load<u32>(predicted + at)) * 8;
    store<f64>(cell, load<f64>(cell) + (weights ? load<f64>(weights + 2 * at) : 1));
  }
}

/** Whether each row's true class is among its k highest scores, as the mean over all orders of the classes that tie. */
export function topHits(scores: usize, truth: usize, rows: i32, width: i32, k: f64, out: usize): void {
  for (let row: usize = 0; row < <usize>rows; row++) {
    const own = load<f64>(scores + <usize>load<u32>(truth + row * 4) * 8);
    let above = 0;
    let tied = 0;
    for (const end = scores + <usize>width * 8; scores < end; scores += 8) {
      above += <i32>(load<f64>(scores) > own);
      tied += <i32>(load<f64>(scores) == own);
    }
    const share = f64x2.splat((k - <f64>above) / <f64>tied);
    v128.store64_lane(out + row * 8, f64x2.pmin(f64x2.pmax(share, f64x2.splat(0)), f64x2.splat(1)), 0);
  }
}

/** 1 for each row in which just the values with a label of 1 reach the threshold, else 0. Labels are bytes. */
export function rightRows(values: usize, labels: usize, rows: i32, width: i32, threshold: f64, out: usize): void {
  for (let row: usize = 0; row < <usize>rows; row++) {
    let wrong = 0;
    for (const end = labels + <usize>width; labels < end; labels++, values += 8)
      wrong |= <i32>(load<f64>(values) >= threshold) ^ <i32>load<u8>(labels);
    store<f64>(out + row * 8, <f64>(1 - wrong));
  }
}

function transposeAs<T>(matrix: usize, rows: i32, width: i32, out: usize, stride: usize): void {
  const step = <usize>width * sizeof<T>();
  for (let first = matrix; first < matrix + step; first += sizeof<T>(), out += stride) {
    for (let from = first, to = out, end = out + <usize>rows * sizeof<T>(); to < end; from += step, to += sizeof<T>())
      store<T>(to, load<T>(from));
  }
}

/** Writes each column of values of 1, 4 or 8 bytes in one piece, `stride` bytes after the one before. */
export function transpose(matrix: usize, bytes: i32, rows: i32, width: i32, out: usize, stride: usize): void {
  if (bytes == 1) transposeAs<u8>(matrix, rows, width, out, stride);
  else if (bytes == 4) transposeAs<u32>(matrix, rows, width, out, stride);
  else transposeAs<u64>(matrix, rows, width, out, stride);
}
