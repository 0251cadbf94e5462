// Which cubes a search has, and how rows are summed into them.
import { option, RanksumError } from '../errors.js';
import { gather } from '../kernel/passes.js';
import { type CubeRows, countCells, sumCubes } from '../kernel/segments.js';
import { type ReadTask, runTasks, type Workers } from '../read/platform.js';
import type { Work } from '../work.js';
import { type Block, bundle, load } from './blocks.js';
import type { Dimension, SearchAxis } from './dimensions.js';
import { total } from './ranges.js';

const MOST_CUBES = 10_000;
/** 64 MB of sums. It is fixed, since the memory limit must not change what is found. */
const MOST_SUMS = 2 ** 22;
/** An axis is never cut shorter than this. */
const LEAST_AXIS = 12;
/** A task takes this many rows, so that sending its cubes back costs little beside summing them. */
const TASK_ROWS = 2 ** 19;
/** Summing a row into this many cubes costs about what sorting it does. */
const CUBES_PER_SORT = 10;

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
function shorten(cube: SearchAxis[], mostCells: number): SearchAxis[] {
  const longest = cube.reduce((most, axis) => (axis.size > most.size ? axis : most));
  if (countCells(cube) <= mostCells || longest.size <= LEAST_AXIS) return cube;
  const size = Math.max(LEAST_AXIS, Math.ceil(longest.size / 2));
  const shorter = { ...longest, size, searched: Math.min(longest.searched, size - 1) };
  return shorten(cube.with(cube.indexOf(longest), shorter), mostCells);
}

/** A cube for each set of columns. Where they would take too much memory together, the largest are shortened. */
export function planCubes(dimensions: readonly Dimension[], depth: number, strata: number): SearchAxis[][] {
  const whole = combineColumns(dimensions.length, depth).map((set) => set.map((column) => dimensions[column].coarse));
  for (let mostCells = MOST_SUMS; mostCells >= 1; mostCells /= 2) {
    const cubes = whole.map((cube) => shorten(cube, mostCells));
    if (strata * total(cubes.map(countCells)) <= MOST_SUMS) return cubes;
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

/** Repeats each row for each value of its list. Gives where each new row came from, and where its value is. */
function explode(offsets: Uint32Array, rows: Uint32Array): [sources: Uint32Array, items: Uint32Array] {
  const length = rows.reduce((sum, row) => sum + offsets[row + 1] - offsets[row], 0);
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
function encode({ block, rows, strata, pairs }: Summands, axes: readonly SearchAxis[]): CubeRows {
  let codes: CubeRows['codes'] = [];
  for (const { column, recoding } of axes) {
    if (codes[column]) continue;
    const { offsets, codes: stored } = block.searched[column];
    const [sources, items] = offsets ? explode(load(offsets), rows) : [undefined, rows];
    if (sources) {
      [rows, strata, pairs] = [gather(rows, sources), gather(strata, sources), gather(pairs, sources, 2)];
      codes = codes.map((own) => own && gather(own, sources));
    }
    const own = load<Uint16Array>(stored, items);
    codes[column] = recoding ? gather(recoding, new Uint32Array(own)) : own;
  }
  return { codes, strata, pairs };
}

/** The sums of rows in some cubes, which have a pair of them for each stratum of each cell. */
export class CubeSums {
  /** By cube. */
  readonly sums: Float64Array[];

  constructor(
    readonly cubes: readonly SearchAxis[][],
    private readonly strata: number,
    private readonly workers?: Workers,
  ) {
    this.sums = cubes.map((cube) => new Float64Array(2 * strata * countCells(cube)));
  }

  /** Adds rows or, with a `sign` of −1, takes them away. */
  add(summands: Iterable<Summands>, sign = 1): Work {
    return runTasks(this.#listTasks(summands, sign), this.workers?.threads ?? 1);
  }

  /** Cubes with the same columns of lists take the same rows, and so share a task. */
  *#listTasks(summands: Iterable<Summands>, sign: number): Iterable<ReadTask> {
    const lists = this.cubes.map((cube) => String(cube.filter((axis) => axis.isList).map((axis) => axis.column)));
    const groups = [...new Set(lists)].map((own) => [...lists.keys()].filter((index) => lists[index] === own));
    for (const pieces of bundle(summands, TASK_ROWS, ({ rows }) => rows.length))
      for (const indexes of groups) yield this.#makeTask(pieces, indexes, sign);
  }

  #makeTask(summands: readonly Summands[], indexes: readonly number[], sign: number): ReadTask {
    const { sums, strata, workers } = this;
    const cubes = indexes.map((index) => this.cubes[index]);
    const pieces = summands.map((piece) => encode(piece, cubes.flat()));
    const add = (added: Float64Array): void => {
      let at = 0;
      for (const index of indexes)
        for (let sum = 0; sum < sums[index].length; sum++) sums[index][sum] += sign * added[at++];
    };
    const sorts = cubes.length / CUBES_PER_SORT;
    const repays = sorts > 1 && workers?.repay(sorts * total(pieces.map((piece) => piece.strata.length)));
    const remote = async () => add((await workers?.run('cubes', { pieces, cubes, strata }, [])) as Float64Array);
    return {
      rows: 0,
      *local() {
        add(sumCubes(pieces, cubes, strata));
        yield 0;
      },
      remote: repays ? remote : undefined,
    };
  }
}
