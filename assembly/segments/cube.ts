// Sums rows into a cube. A cell holds, for each stratum, two f64: the rows' weight, and their weight times their loss.
// Each row's address in the cube is built up one axis at a time. These steps may run over by up to three rows.

/** Starts each row's u32 address at its u16 stratum in the cube's first cell. */
export function startCells(addresses: usize, strata: usize, count: usize, cube: u32): void {
  const first = i32x4.splat(cube);
  for (let row: usize = 0; row < count; row += 4) {
    v128.store(addresses + 4 * row, i32x4.add(first, i32x4.shl(v128.load16x4_u(strata + 2 * row), 4)));
  }
}

/** Moves each address along one axis, by the row's u16 code. Codes past `last` share that cell. */
export function addAxis(addresses: usize, codes: usize, count: usize, last: u32, stride: u32): void {
  const lasts = i32x4.splat(last);
  const strides = i32x4.splat(stride);
  for (let row: usize = 0; row < count; row += 4) {
    const steps = i32x4.min_u(v128.load16x4_u(codes + 2 * row), lasts);
    v128.store(addresses + 4 * row, i32x4.add(v128.load(addresses + 4 * row), i32x4.mul(steps, strides)));
  }
}

/** Adds each row's pair of f64 at its address. */
export function addRows(addresses: usize, pairs: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const cell = load<u32>(addresses + 4 * row);
    v128.store(cell, f64x2.add(v128.load(cell), v128.load(pairs + 16 * row)));
  }
}
