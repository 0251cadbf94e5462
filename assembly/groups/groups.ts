// From rows with group codes to lists. `order` holds the rows of one group after another, and `starts` the address in it
// at which each group starts, and then the end. Every group has a row.
import { readList } from './list';
import { apart, cellIndex, crosses, foldCount, folds, gradeOf, groupSlices, leastMarked, members, rowCount, sliceCursors, slices } from './memory';

/** A counting sort, which keeps the order of a group's rows. Returns the rows of the largest group. */
export function orderRows(codes: usize, rows: usize, groups: usize, order: usize, starts: usize): u32 {
  memory.fill(starts, 0, 4 * (groups + 1));
  for (let row: usize = 0; row < rows; row++) {
    const counter = starts + 4 * load<u32>(codes + 4 * row);
    store<u32>(counter, load<u32>(counter) + 1);
  }
  let largest: u32 = 0;
  for (let at = starts, end = <u32>order; at <= starts + 4 * groups; at += 4) {
    largest = max(largest, load<u32>(at));
    end += 4 * load<u32>(at);
    store<u32>(at, end);
  }
  // Each group is filled from its end backwards, which leaves its cursor at its start.
  for (let row = rows; row-- > 0; ) {
    const cursor = starts + 4 * load<u32>(codes + 4 * row);
    const place = load<u32>(cursor) - 4;
    store<u32>(cursor, place);
    store<u32>(place, <u32>row);
  }
  return largest;
}

export function countMarked(): u32 {
  let count: u32 = 0;
  for (let row: usize = 0; row < rowCount; row++) count += <u32>(gradeOf(row) >= leastMarked);
  return count;
}

@inline function foldOf(row: usize): u32 {
  return folds ? <u32>load<u16>(folds + 2 * row) : 0;
}

/** A row whose fold is not that of its group's first row, or −1. */
export function findSpanningRow(starts: usize, groups: usize): i32 {
  for (let start = starts; start < starts + 4 * groups; start += 4) {
    const fold = foldOf(load<u32>(load<u32>(start)));
    for (let at = load<u32>(start), end = load<u32>(start, 4); at < end; at += 4) {
      if (foldOf(load<u32>(at)) != fold) return load<i32>(at);
    }
  }
  return -1;
}

/** A row whose item its group already has, or −1. `marks` is scratch of a u32 for each item. */
export function findRepeatedItem(starts: usize, groups: usize, items: usize, marks: usize, itemCount: usize): i32 {
  memory.fill(marks, 0, 4 * itemCount);
  for (let start = starts; start < starts + 4 * groups; start += 4) {
    for (let at = load<u32>(start), end = load<u32>(start, 4); at < end; at += 4) {
      const row = load<u32>(at);
      if (apart && load<u8>(apart + row)) continue;
      const mark = marks + 4 * load<u32>(items + 4 * row);
      if (load<u32>(mark) == <u32>start) return <i32>row;
      store<u32>(mark, <u32>start);
    }
  }
  return -1;
}

let cellsEnd: usize = 0;
let cellBytes: usize = 0;

@inline function cellOf(slice: u32, fold: u32): usize {
  const id = slice * foldCount + fold;
  const known = <usize>load<u32>(cellIndex + 4 * id);
  return known ? known : newCell(id);
}

function newCell(id: u32): usize {
  const cell = cellsEnd;
  cellsEnd += cellBytes;
  memory.fill(cell, 0, cellBytes);
  store<f64>(cell, <f64>id);
  store<u32>(cellIndex + 4 * id, <u32>cell);
  return cell;
}

function readOverall(first: usize, end: usize, fold: u32): void {
  if (apart) {
    let kept = members;
    for (; first < end; first += 4) {
      store<u32>(kept, load<u32>(first));
      if (!load<u8>(apart + load<u32>(first))) kept += 4;
    }
    first = members;
    end = kept;
  }
  if (first < end) readList(first, (end - first) >> 2, cellOf(0, fold));
}

/** A counting sort by slice. It takes all crosses at once, since chunks need not agree on which cross a slice is in. */
function readSlices(first: usize, end: usize, fold: u32): void {
  const slicesEnd = slices + 4 * rowCount * crosses;
  let seenEnd = groupSlices;
  for (let cross = slices; cross < slicesEnd; cross += 4 * rowCount) {
    for (let at = first; at < end; at += 4) {
      const slice = load<u32>(cross + 4 * load<u32>(at));
      const bytes = load<u32>(sliceCursors + 4 * slice);
      store<u32>(sliceCursors + 4 * slice, bytes + 4);
      store<u32>(seenEnd, slice);
      seenEnd += <usize>(bytes == 0) << 2;
    }
  }
  for (let seen = groupSlices, start = <u32>members; seen < seenEnd; seen += 4) {
    const cursor = sliceCursors + 4 * load<u32>(seen);
    const bytes = load<u32>(cursor);
    store<u32>(cursor, start);
    start += bytes;
  }
  for (let cross = slices; cross < slicesEnd; cross += 4 * rowCount) {
    for (let at = first; at < end; at += 4) {
      const cursor = sliceCursors + 4 * load<u32>(cross + 4 * load<u32>(at));
      const place = load<u32>(cursor);
      store<u32>(place, load<u32>(at));
      store<u32>(cursor, place + 4);
    }
  }
  for (let seen = groupSlices, start = members; seen < seenEnd; seen += 4) {
    const slice = load<u32>(seen);
    const listEnd = <usize>load<u32>(sliceCursors + 4 * slice);
    store<u32>(sliceCursors + 4 * slice, 0);
    if (slice != 0) readList(start, (listEnd - start) >> 2, cellOf(slice, fold));
    start = listEnd;
  }
}

/** Adds every group's lists to their cells. New cells, of `bytesOfCell` each, go from `end` on. Returns the new end. */
export function readGroups(starts: usize, groups: usize, end: usize, bytesOfCell: usize): usize {
  cellsEnd = end;
  cellBytes = bytesOfCell;
  for (let start = starts; start < starts + 4 * groups; start += 4) {
    const first = <usize>load<u32>(start);
    const fold = foldOf(load<u32>(first));
    readOverall(first, load<u32>(start, 4), fold);
    if (crosses) readSlices(first, load<u32>(start, 4), fold);
  }
  return cellsEnd;
}
