// Which cubes a search has, and how rows are summed into them.
import { asPicks } from '../columns/vector.js';
import { option, RanksumError } from '../errors.js';
import { gather } from '../kernel/keys/arrays.js';
import { type Axis, type Cube, type CubeRows, countCells, sumCubes } from '../kernel/segments.js';
import { type ReadTask, runTasks, type Workers } from '../read/platform.js';
import type { Work } from '../work.js';
import { type Block, load, take } from './blocks.js';
import type { Dimension } from './dimensions.js';

const MOST_CUBES = 10_000;
/** 64 MB of sums. It is fixed, since the memory limit must not change what is found. */
const MOST_SUMS = 2 ** 22;
/** An axis is never cut shorter than this. */
const LEAST_AXIS = 12;
/** A task takes this many rows, so that sending its cubes back costs little beside summing them. */
const TASK_ROWS = 2 ** 19;

function tooWide(columns: number, depth: number): RanksumError {
  const remedy = `lower ${option('depth')}, or leave some columns out of ${option('search')}`;
  const reason = `a search of ${columns} columns, ${depth} at a time, is too wide: ${remedy}`;
  return new RanksumError('LIMIT_EXCEEDED', reason, { option: 'search' });
}

/** Every set of up to `depth` of the columns, the shortest first. */
export function combineColumns(columns: number, depth: number): number[][] {
  const sets = Array.from({ length: columns }, (_, column) => [column]);
  // The loop also visits the sets that it adds.
  for (const set of sets) {
    if (set.length < depth) for (let next = set[set.length - 1] + 1; next < columns; next++) sets.push([...set, next]);
    if (sets.length > MOST_CUBES) throw tooWide(columns, depth);
  }
  return sets;
}

/** Halves the longest axes until the cube fits. Codes go from common to rare, so the rarest values come to share a cell. */
function shorten(cube: Cube, mostCells: number): Cube {
  const longest = cube.reduce((most, axis) => (axis.size > most.size ? axis : most));
  if (countCells(cube) <= mostCells || longest.size <= LEAST_AXIS) return cube;
  const size = Math.max(LEAST_AXIS, Math.ceil(longest.size / 2));
  const shorter: Axis = { ...longest, size, searched: Math.min(longest.searched, size - 1) };
  return shorten(cube.with(cube.indexOf(longest), shorter), mostCells);
}

/** A cube for each set of columns. Where they would take too much memory together, the largest are shortened. */
export function planCubes(dimensions: readonly Dimension[], depth: number, strata: number): Cube[] {
  const whole = combineColumns(dimensions.length, depth).map((set) => set.map((column) => dimensions[column].coarse));
  for (let mostCells = MOST_SUMS; mostCells >= 1; mostCells /= 2) {
    const cubes = whole.map((cube) => shorten(cube, mostCells));
    if (strata * cubes.reduce((cells, cube) => cells + countCells(cube), 0) <= MOST_SUMS) return cubes;
  }
  throw tooWide(dimensions.length, depth);
}

/** Rows of a block with what is to be summed of them. A row may come more than once. */
export interface Summands extends Omit<CubeRows, 'codes'> {
  block: Block;
  rows: Uint32Array;
  /** How many independent rows each one stands for, unless that is 1. */
  counts?: Float64Array;
}

export interface Summing {
  cubes: readonly Cube[];
  strata: number;
  /** By search column: a table from its codes to those of the cubes, where they differ. */
  recodings?: readonly (Uint16Array | undefined)[];
  workers?: Workers;
}

/** Repeats each row for each value of its list. Gives where each new row came from, and where its value is. */
function explode(offsets: Uint32Array, rows: Uint32Array): [sources: Uint32Array, items: Uint32Array] {
  const length = rows.reduce((total, row) => total + offsets[row + 1] - offsets[row], 0);
  const [sources, items] = [new Uint32Array(length), new Uint32Array(length)];
  for (let source = 0, at = 0; source < rows.length; source++) {
    for (let item = offsets[rows[source]]; item < offsets[rows[source] + 1]; item++, at++) {
      sources[at] = source;
      items[at] = item;
    }
  }
  return [sources, items];
}

/** The rows as the kernel takes them. With columns of lists, a row comes once for each combination of their values. */
function encode(summands: Summands, columns: readonly number[], recodings: Summing['recodings']): CubeRows {
  const { block } = summands;
  let { rows, strata, pairs } = summands;
  let codes: CubeRows['codes'] = [];
  for (const column of columns) {
    const { offsets, codes: stored } = block.codes[column];
    let places = rows;
    if (offsets) {
      const [sources, items] = explode(load(offsets), rows);
      const before = pairs;
      pairs = new Float64Array(2 * sources.length).map((_, at) => before[2 * sources[at >> 1] + (at & 1)]);
      [rows, strata, places] = [take(rows, sources), take(strata, sources), items];
      codes = codes.map((own) => own && take(own, sources));
    }
    const own = take(stored, places);
    const recoding = recodings?.[column];
    codes[column] = recoding ? gather(recoding, asPicks(new Uint32Array(own))) : own;
  }
  return { codes, strata, pairs };
}

function isList(pieces: readonly Summands[], column: number): boolean {
  return pieces.some(({ block }) => block.codes[column].offsets);
}

/** Adds rows to each cube's sums or, with a `sign` of −1, takes them away. */
export function* addToCubes(sums: Float64Array[], summands: Iterable<Summands>, summing: Summing, sign = 1): Work {
  const { cubes, strata, recodings, workers } = summing;

  function taskFor(pieces: readonly Summands[], indexes: readonly number[]): ReadTask {
    const own = indexes.map((index) => cubes[index]);
    const columns = [...new Set(own.flat().map(({ column }) => column))];
    const input = { pieces: pieces.map((piece) => encode(piece, columns, recodings)), cubes: own, strata };
    const rows = input.pieces.reduce((total, piece) => total + piece.strata.length, 0);
    const add = (added: Float64Array): void => {
      let at = 0;
      for (const index of indexes)
        for (let sum = 0; sum < sums[index].length; sum++) sums[index][sum] += sign * added[at++];
    };
    // Summing a row into about ten cubes costs what sorting it does.
    const repays = own.length > 10 && workers?.repay((rows * own.length) / 10);
    return {
      rows: 0,
      *local() {
        add(sumCubes(input.pieces, own, strata));
        yield 0;
      },
      remote: repays ? async () => add((await workers?.run('cubes', input, [])) as Float64Array) : undefined,
    };
  }

  /** Cubes with the same columns of lists take the same rows, and so share a task. */
  function* tasksFor(pieces: readonly Summands[]): Iterable<ReadTask> {
    const groups = new Map<string, number[]>();
    for (const [index, cube] of cubes.entries()) {
      const lists = String(cube.map(({ column }) => column).filter((column) => isList(pieces, column)));
      groups
        .set(lists, groups.get(lists) ?? [])
        .get(lists)
        ?.push(index);
    }
    for (const indexes of groups.values()) yield taskFor(pieces, indexes);
  }

  function* tasks(): Iterable<ReadTask> {
    let [pieces, rows]: [Summands[], number] = [[], 0];
    for (const piece of summands) {
      pieces.push(piece);
      rows += piece.rows.length;
      if (rows < TASK_ROWS) continue;
      yield* tasksFor(pieces);
      [pieces, rows] = [[], 0];
    }
    if (rows > 0) yield* tasksFor(pieces);
  }

  yield* runTasks(tasks(), workers?.threads ?? 1);
}

/** Each cube's sums of the rows. */
export function* fillCubes(summands: Iterable<Summands>, summing: Summing): Work<Float64Array[]> {
  const sums = summing.cubes.map((cube) => new Float64Array(2 * summing.strata * countCells(cube)));
  yield* addToCubes(sums, summands, summing);
  return sums;
}
