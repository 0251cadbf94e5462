// A record is the key of an f64 score, a 32-bit tag and, where rows are weighted, a weight. Ascending keys are descending
// scores. M is the type of a weight: f64, or u32 where every row counts 1 and none is stored. With u64, rows are
// counted too, and a record is one word: the tag, and above it the key of an f32 score.

@inline export function isNarrow<M>(): bool {
  return isInteger<M>() && sizeof<M>() == 8;
}

@inline export function recordBytes<M>(): usize {
  return isFloat<M>() ? 20 : isNarrow<M>() ? 8 : 12;
}

@inline export function keyAt<M>(record: usize): u64 {
  return isNarrow<M>() ? <u64>load<u32>(record, 4) : load<u64>(record);
}

@inline export function tagOfRecord<M>(record: usize): u32 {
  return isNarrow<M>() ? load<u32>(record) : tagAt(record);
}

/** For a record that is not narrow. */
@inline export function tagAt(record: usize): u32 {
  return load<u32>(record, 8);
}

@inline export function weightAt<M>(record: usize): f64 {
  return isFloat<M>() ? load<f64>(record, 12) : 1;
}

/** The record's weight, in the negative or the positive lane as the label in its tag's lowest bit says. */
@inline export function weightsAt<M>(record: usize): v128 {
  const side = i64x2.eq(v128.and(v128.load32_splat(record, isNarrow<M>() ? 0 : 8), i64x2(1, 1)), i64x2(0, 1));
  return v128.and(f64x2.splat(weightAt<M>(record)), side);
}

@inline export function copyRecord<M>(to: usize, from: usize): void {
  if (isFloat<M>()) v128.store(to, v128.load(from));
  else store<u64>(to, load<u64>(from));
  if (!isNarrow<M>()) store<u32>(to + recordBytes<M>() - 4, load<u32>(from + recordBytes<M>() - 4));
}

/** Where the records that have the first one's score end. */
@inline export function endOfTie<M>(first: usize, end: usize): usize {
  let at = first + recordBytes<M>();
  while (at < end && keyAt<M>(at) == keyAt<M>(first)) at += recordBytes<M>();
  return at;
}

/** Kahan's summation: keeps what the sum loses at `errorAt`, since a long run of equal weights rounds the same way. */
@inline export function addCompensated(sum: v128, error: v128, term: v128, errorAt: usize): v128 {
  const mended = f64x2.sub(term, error);
  const next = f64x2.add(sum, mended);
  v128.store(errorAt, f64x2.sub(f64x2.sub(next, sum), mended));
  return next;
}
