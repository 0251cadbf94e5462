// Small steps that a term is put together from. Each writes one value for each row to `out`, which may be an input.

export function sum(first: usize, second: usize, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    v128.store(out + at, f64x2.add(v128.load(first + at), v128.load(second + at)));
  }
}

export function product(first: usize, second: usize, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    v128.store(out + at, f64x2.mul(v128.load(first + at), v128.load(second + at)));
  }
}

/** |first − second| */
export function distance(first: usize, second: usize, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    v128.store(out + at, f64x2.abs(f64x2.sub(v128.load(first + at), v128.load(second + at))));
  }
}

/** 1 − value */
export function complement(values: usize, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    v128.store(out + at, f64x2.sub(f64x2.splat(1), v128.load(values + at)));
  }
}

/** 1 where the value is from `lowest` to `highest`, else 0. */
export function within(values: usize, lowest: f64, highest: f64, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const value = v128.load(values + at);
    const inside = v128.and(f64x2.ge(value, f64x2.splat(lowest)), f64x2.le(value, f64x2.splat(highest)));
    v128.store(out + at, v128.and(inside, f64x2.splat(1)));
  }
}

/** first − second where that is above 0, else 0. */
export function excess(first: usize, second: usize, out: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    v128.store(out + at, f64x2.pmax(f64x2.sub(v128.load(first + at), v128.load(second + at)), f64x2.splat(0)));
  }
}
