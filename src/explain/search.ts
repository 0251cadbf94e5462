// Finds candidates in the search half: the segment that stands out most, then the same among the rows that are left.
import { type Contrast, type Standout, scanCube } from '../kernel/segments.js';
import type { Work } from '../work.js';
import { type Clause, SEARCH_HALF, type Segment, type Selection } from './blocks.js';
import { CubeSums, planCubes, type Summands } from './cubes.js';
import type { SearchAxis } from './dimensions.js';
import type { Losses } from './losses.js';
import { total } from './ranges.js';
import type { Subject } from './subject.js';

/**
 * A gain is a squared z-score. Among the many ways to narrow a segment, noise alone offers some gain, so each clause has
 * to pay a fixed cost. It pays a share too, since the rows of a harmed segment vary more than the z-score supposes.
 */
const [CLAUSE_COST, CLAUSE_SHARE] = [8, 0.95];
/**
 * Rows with less than this share of a segment's harm count as unharmed. It is higher for one model alone, since with no
 * baseline to cancel it, a part of the rows that is merely harder shows some harm too.
 */
const [UNHARMED_SHARE, UNHARMED_SHARE_ALONE] = [1 / 3, 0.6];
/** The mean of fewer rows than this says nothing. */
const LEAST_STRATUM_ROWS = 5;

/** Of one stratum's losses, in the rows among which a segment is sought. */
const NO_MOMENTS = { rows: 0, weight: 0, sum: 0, weights2: 0, products: 0, sums2: 0 };
type Moments = typeof NO_MOMENTS;

function addMoments(moments: Moments[], { strata, pairs, counts }: Summands, sign: number): void {
  for (let row = 0; row < strata.length; row++) {
    const own = moments[strata[row]];
    const weight = pairs[2 * row];
    const sum = pairs[2 * row + 1];
    const count = counts ? counts[row] : 1;
    own.rows += sign * count;
    own.weight += sign * weight;
    own.sum += sign * sum;
    own.weights2 += (sign * weight * weight) / count;
    own.products += (sign * weight * sum) / count;
    own.sums2 += (sign * sum * sum) / count;
  }
}

function toContrast(moments: Moments[], { request, isComparison }: Subject, { signs, isAbsolute }: Losses): Contrast {
  const allRows = total(moments.map(({ rows }) => rows));
  const strata = moments.map(({ rows, weight, sum, weights2, products, sums2 }, stratum) => {
    const [mean, sign] = [sum / weight, signs[stratum]];
    // Where the losses are all alike, rounding must not pass for evidence.
    const squares = Math.max(sums2 - 2 * mean * products + mean ** 2 * weights2, 1e-9 * sums2);
    // The half keeps a whole count from lying on the limit, where rounding would decide.
    const leastRows = Math.ceil(Math.max(LEAST_STRATUM_ROWS, (request.options.minRows / 2) * (rows / allRows))) - 0.5;
    return { weight, sum, sign, variance: (sign ** 2 * squares) / weight, leastWeight: (leastRows * weight) / rows };
  });
  // In a comparison, a segment must be worse than before, and not only less improved than the rest.
  return { strata, isAbsolute, floor: isComparison ? 0 : -Infinity, twoEndsCost: CLAUSE_COST / 2 };
}

function toClause({ column, recoding }: SearchAxis, [first, last]: [number, number]): Clause {
  if (!recoding) return { column, first, last };
  return { column, first: recoding.indexOf(first), last: recoding.lastIndexOf(last) };
}

export class Search {
  /** The number of segments that were tried. */
  searched = 0;
  readonly #candidates: Segment[] = [];
  /** The losses of the rows that are in no candidate. */
  readonly #left: CubeSums;
  readonly #moments: Moments[];
  /** By cube: its best gain when it was last scanned, less the cost of its clauses. */
  readonly #merits: number[];

  constructor(
    private readonly subject: Subject,
    private readonly losses: Losses,
    private readonly depth: number,
  ) {
    const strata = losses.signs.length;
    this.#left = new CubeSums(planCubes(subject.dimensions, depth, strata), strata, subject.workers);
    this.#moments = losses.signs.map(() => ({ ...NO_MOMENTS }));
    this.#merits = this.#left.cubes.map(() => Infinity);
  }

  /** The strongest candidate among the rows that are in no earlier one. */
  *next(): Work<Segment | undefined> {
    const { cubes, sums } = this.#left;
    const merits = this.#merits;
    // The first call sums all rows, and each later one takes away those of the last candidate.
    const last = this.#candidates.at(-1);
    const change = { within: last, outside: this.#candidates.slice(0, -1) };
    const contrast = yield* this.#add(this.#left, this.#moments, change, last ? -1 : 1);

    let best: (Standout & { index: number }) | undefined;
    // Taking rows away seldom adds to a gain, so a cube is scanned again only while it might still win.
    for (const index of [...cubes.keys()].sort((a, b) => merits[b] - merits[a] || a - b)) {
      if (best && merits[index] < merits[best.index] / 2) break;
      const found = scanCube(sums[index], cubes[index], contrast);
      merits[index] = found.gain * CLAUSE_SHARE ** cubes[index].length - CLAUSE_COST * cubes[index].length;
      if (!last) this.searched += found.tried;
      if (merits[index] > (best ? merits[best.index] : 0) * (1 + 1e-9)) best = { ...found, index };
      yield 0;
    }
    if (!best) return undefined;
    const { index, ranges, harms } = best;
    const coarse = cubes[index].map((axis, at) => toClause(axis, ranges[at]));
    this.#candidates.push(yield* this.#refine(coarse, Math.max(contrast.floor, harms[1])));
    return this.#candidates.at(-1);
  }

  /** Adds a selection's losses to the cubes and the moments or, with a `sign` of −1, takes them away. */
  *#add(cubes: CubeSums, moments: Moments[], selection: Selection, sign = 1): Work<Contrast> {
    const { subject, losses } = this;
    function* summands(): Iterable<Summands> {
      for (const piece of losses.summands({ ...selection, half: SEARCH_HALF })) {
        addMoments(moments, piece, sign);
        yield piece;
      }
    }
    yield* cubes.add(summands(), sign);
    return toContrast(moments, subject, losses);
  }

  /** The clause on one of the columns that best parts the harmed rows of a segment from its others. */
  *#findClause(within: Segment, columns: number[]): Work<Standout & { clause: Clause }> {
    const cubes = columns.map((column) => [this.subject.dimensions[column].fine]);
    const moments = this.losses.signs.map(() => ({ ...NO_MOMENTS }));
    const summed = new CubeSums(cubes, moments.length);
    const contrast = yield* this.#add(summed, moments, { within, outside: this.#candidates });
    const found = cubes.map((cube, index) => {
      const standout = scanCube(summed.sums[index], cube, contrast);
      return { ...standout, clause: toClause(cube[0], standout.ranges[0]) };
    });
    return found.reduce((best, other) => (other.gain > best.gain * (1 + 1e-9) ? other : best));
  }

  /**
   * Chooses each clause again among the rows that meet the others, where a number's range can have any ends, and drops it
   * if it makes no difference there. Then it adds clauses while a part of the segment proves to be unharmed. The cubes may
   * miss those, since the harmed part of a segment also spoils the order between its own rows and the segment's others.
   * `usual` is the harm outside the segment.
   */
  *#refine(coarse: Segment, usual: number): Work<Segment> {
    const { dimensions, isComparison } = this.subject;
    let segment = coarse;
    for (const given of coarse) {
      const others = segment.filter((clause) => clause !== given);
      if (others.length === 0 && given.first >= dimensions[given.column].fine.ordered) continue;
      const { gain, clause } = yield* this.#findClause(others, [given.column]);
      // Among its many ranges, a number offers more gain by chance.
      if (gain > CLAUSE_COST * (dimensions[given.column].coarse.recoding ? 2 : 1)) segment = [...others, clause];
      else if (others.length > 0) segment = others;
    }
    while (segment.length < Math.min(this.depth, dimensions.length)) {
      const unused = [...dimensions.keys()].filter((column) => !segment.some((clause) => clause.column === column));
      const { gain, clause, harms } = yield* this.#findClause(segment, unused);
      const [inside, outside] = harms.map((harm) => harm - usual);
      if (gain <= 2 * CLAUSE_COST || outside > inside * (isComparison ? UNHARMED_SHARE : UNHARMED_SHARE_ALONE)) break;
      segment = [...segment, clause];
    }
    return segment.toSorted((a, b) => a.column - b.column);
  }
}
