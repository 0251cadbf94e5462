// Kernels over classes, which are u32, and over row-major matrices with a column for each class.
import { loadPair } from './codes';

/** The column of each row's first highest score. It takes two rows at a time, and an odd last one twice. */
export function highestColumns(scores: usize, rows: i32, width: i32, out: usize): void {
  const rowBytes = <usize>width * 8;
  for (let row = 0; row < rows; row += 2, out += 8, scores += 2 * rowBytes) {
    const gap = row + 1 < rows ? rowBytes : 0;
    const one = i64x2.splat(1);
    let column = i64x2.splat(0);
    let best = column;
    let highest = loadPair(scores, scores + gap);
    for (let at = scores + 8, end = scores + rowBytes; at < end; at += 8) {
      const pair = loadPair(at, at + gap);
      column = i64x2.add(column, one);
      // Columns ascend, so the last one that beat those before it is the largest. A branch would often be mispredicted.
      best = i32x4.max_u(best, v128.and(column, f64x2.gt(pair, highest)));
      highest = f64x2.pmax(highest, pair);
    }
    v128.store64_lane(out, i32x4.shuffle(best, best, 0, 2, 0, 2), 0);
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

@inline
function addAt(address: usize, weight: f64): void {
  store<f64>(address, load<f64>(address) + weight);
}

/**
 * Adds each row's weight to a table of f64 by sector and true class. `byPair`, each of those has a sum for each predicted
 * class. Otherwise it has its true positives, false positives and false negatives. `sectors` and `weights` may be 0.
 */
export function addOutcomes(sectors: usize, truth: usize, predicted: usize, weights: usize, count: usize, classes: usize, byPair: bool, table: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const first = sectors ? classes * load<u32>(sectors + at) : 0;
    const own = load<u32>(truth + at);
    const other = load<u32>(predicted + at);
    const weight = weights ? load<f64>(weights + 2 * at) : 1;
    if (byPair) addAt(table + 8 * ((first + own) * classes + other), weight);
    else {
      addAt(table + 24 * (first + own) + 16 * <usize>(own != other), weight);
      addAt(table + 24 * (first + other) + 8, weight * <f64><i32>(own != other));
    }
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
