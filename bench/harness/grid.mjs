// Any number of rows whose AUC is known without sorting them. The ranks fill a square grid line by line, and the first
// `line` cells of each line are positive: so the share of positives rises evenly with the score.

// An f32 has too few values for a billion distinct scores, so runs of ranks share one.
const TIED_RANKS = { f32: 16, f64: 1 };
const BITS_OF_ONE = 0x3f800000;

const gcd = (a, b) => (b === 0 ? a : gcd(b, a % b));

/** At least `wanted` rows, and their AUC. */
export function grid(wanted, width) {
  const tied = TIED_RANKS[width];
  const side = Math.ceil(Math.sqrt(wanted) / tied) * tied;
  // Twice the positives' midranks, counted from 0. In each line they fill whole runs, and then part of one.
  let doubledRanks = 0n;
  for (let line = 0; line < side; line++) {
    const rest = line % tied;
    const whole = line - rest;
    doubledRanks += BigInt(whole * (2 * line * side + whole - 1) + rest * (2 * (line * side + whole) + tied - 1));
  }
  const positives = BigInt((side * (side - 1)) / 2);
  const negatives = BigInt(side * side) - positives;
  const auc = Number(doubledRanks - positives * (positives - 1n)) / Number(2n * positives * negatives);
  return { width, side, rows: side * side, auc };
}

/** The grid's rows in scattered order. Every batch reuses the same arrays. */
export function* gridBatches({ width, side, rows }, batchRows) {
  // A stride with no factor in common with the row count visits every rank once.
  let stride = Math.round(rows * 0.618);
  while (gcd(stride, rows) !== 1) stride++;
  const labels = new Uint8Array(batchRows);
  const scores = new (width === 'f32' ? Float32Array : Float64Array)(batchRows);
  let rank = 0;
  for (let done = 0; done < rows; done += batchRows) {
    const length = Math.min(batchRows, rows - done);
    const batch = { labels: labels.subarray(0, length), scores: scores.subarray(0, length) };
    rank = fill(batch, side, stride, rank);
    yield batch;
  }
}

function fill({ labels, scores }, side, stride, firstRank) {
  const rows = side * side;
  const bits = scores instanceof Float32Array ? new Int32Array(scores.buffer) : undefined;
  const lowestBits = BITS_OF_ONE - rows / TIED_RANKS.f32;
  let rank = firstRank;
  for (let i = 0; i < labels.length; i++) {
    const line = Math.floor(rank / side);
    labels[i] = Number(rank - line * side < line);
    if (bits) bits[i] = lowestBits + Math.floor(rank / TIED_RANKS.f32);
    else scores[i] = (rank + 1) / (rows + Math.PI);
    rank += stride;
    if (rank >= rows) rank -= rows;
  }
  return rank;
}
