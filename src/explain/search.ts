// Finds candidates in the search half: the segment that stands out most, then the same among the rows that are left.
import { type Contrast, type Standout, scanCube } from '../kernel/segments.js';
import type { Workers } from '../read/platform.js';
import type { Work } from '../work.js';
import { type Clause, SEARCH_HALF, type Segment, type Selection } from './blocks.js';
import { addToCubes, fillCubes, planCubes, type Summands } from './cubes.js';
import type { Dimension } from './dimensions.js';

/** What a metric's per-row losses mean. */
export interface Losses extends Pick<Contrast, 'isAbsolute' | 'floor'> {
  /** By stratum: whether a higher mean loss is harm (1), the opposite (−1) or neither (0). */
  signs: readonly number[];
  summands(selection: Selection): Iterable<Summands>;
}

export interface Search {
  dimensions: readonly Dimension[];
  losses: Losses;
  depth: number;
  minRows: number;
  workers?: Workers;
}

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

function merit(gain: number, clauses: number): number {
  return gain * CLAUSE_SHARE ** clauses - CLAUSE_COST * clauses;
}

/** The moments of each stratum's losses, in the rows among which a segment is sought. */
class Background {
  readonly #search: Search;
  readonly #totals;

  constructor(search: Search) {
    this.#search = search;
    this.#totals = search.losses.signs.map(() => ({ rows: 0, weight: 0, sum: 0, weights2: 0, products: 0, sums2: 0 }));
  }

  #add({ strata, pairs, counts }: Summands, sign: number): void {
    for (let row = 0; row < strata.length; row++) {
      const total = this.#totals[strata[row]];
      const weight = pairs[2 * row];
      const sum = pairs[2 * row + 1];
      const count = counts ? counts[row] : 1;
      total.rows += sign * count;
      total.weight += sign * weight;
      total.sum += sign * sum;
      total.weights2 += (sign * weight * weight) / count;
      total.products += (sign * weight * sum) / count;
      total.sums2 += (sign * sum * sum) / count;
    }
  }

  /** The selection's rows, which are added on their way or, with a `sign` of −1, taken away. */
  *pass(selection: Selection, sign = 1): Iterable<Summands> {
    for (const summands of this.#search.losses.summands(selection)) {
      this.#add(summands, sign);
      yield summands;
    }
  }

  contrast(): Contrast {
    const { losses, minRows } = this.#search;
    const allRows = this.#totals.reduce((all, { rows }) => all + rows, 0);
    const strata = this.#totals.map(({ rows, weight, sum, weights2, products, sums2 }, stratum) => {
      const [mean, sign] = [sum / weight, losses.signs[stratum]];
      // Where the losses are all alike, rounding must not pass for evidence.
      const squares = Math.max(sums2 - 2 * mean * products + mean ** 2 * weights2, 1e-9 * sums2);
      // The half keeps a whole count from lying on the limit, where rounding would decide.
      const leastRows = Math.ceil(Math.max(LEAST_STRATUM_ROWS, (minRows / 2) * (rows / allRows))) - 0.5;
      return { weight, sum, sign, variance: (sign ** 2 * squares) / weight, leastWeight: (leastRows * weight) / rows };
    });
    return { strata, isAbsolute: losses.isAbsolute, floor: losses.floor, twoEndsCost: CLAUSE_COST / 2 };
  }
}

/** The clause on one of the columns that best parts the harmed rows of a selection from its others. */
function* findClause(search: Search, selection: Selection, columns: number[]): Work<Standout & { clause: Clause }> {
  const background = new Background(search);
  const cubes = columns.map((column) => [search.dimensions[column].fine]);
  const sums = yield* fillCubes(background.pass(selection), { cubes, strata: search.losses.signs.length });
  const contrast = background.contrast();
  const found = cubes.map((cube, index) => {
    const standout = scanCube(sums[index], cube, contrast);
    const [[first, last]] = standout.ranges;
    return { ...standout, clause: { column: columns[index], first, last } };
  });
  return found.reduce((best, other) => (other.gain > best.gain * (1 + 1e-9) ? other : best));
}

/**
 * Chooses each clause again among the rows that meet the others, where a number's range can have any ends, and drops it
 * if it makes no difference there. Then it adds clauses while a part of the segment proves to be unharmed. The cubes may
 * miss those, since the harmed part of a segment also spoils the order between its own rows and the segment's others.
 * `usual` is the harm outside the segment.
 */
function* refine(search: Search, coarse: Segment, left: Selection, usual: number): Work<Segment> {
  const { dimensions, depth, losses } = search;
  const unharmed = losses.floor === 0 ? UNHARMED_SHARE : UNHARMED_SHARE_ALONE;
  let segment = coarse;
  for (const given of coarse) {
    const others = segment.filter((clause) => clause !== given);
    if (others.length === 0 && given.first >= dimensions[given.column].fine.ordered) continue;
    const { gain, clause } = yield* findClause(search, { ...left, within: others }, [given.column]);
    // Among its many ranges, a number offers more gain by chance.
    if (gain > CLAUSE_COST * (dimensions[given.column].recoding ? 2 : 1)) segment = [...others, clause];
    else if (others.length > 0) segment = others;
  }
  while (segment.length < Math.min(depth, dimensions.length)) {
    const unused = [...dimensions.keys()].filter((column) => !segment.some((clause) => clause.column === column));
    const { gain, clause, harms } = yield* findClause(search, { ...left, within: segment }, unused);
    const [inside, outside] = harms.map((harm) => harm - usual);
    if (gain <= 2 * CLAUSE_COST || outside > inside * unharmed) break;
    segment = [...segment, clause];
  }
  return segment.toSorted((a, b) => a.column - b.column);
}

function toFineCodes({ recoding }: Dimension, column: number, [first, last]: [number, number]): Clause {
  return recoding
    ? { column, first: recoding.indexOf(first), last: recoding.lastIndexOf(last) }
    : { column, first, last };
}

/**
 * Offers candidates, the strongest first, for as long as `offer` asks for more. Gives the number of segments that were
 * tried.
 */
export function* findCandidates(search: Search, offer: (candidate: Segment) => Work<boolean>): Work<number> {
  const { dimensions, losses, depth, workers } = search;
  const candidates: Segment[] = [];
  // Each candidate is left out from the moment that it is added.
  const left: Selection = { half: SEARCH_HALF, outside: candidates };
  const cubes = planCubes(dimensions, depth, losses.signs.length);
  const summing = {
    cubes,
    strata: losses.signs.length,
    recodings: dimensions.map(({ recoding }) => recoding),
    workers,
  };
  const background = new Background(search);
  const sums = yield* fillCubes(background.pass(left), summing);
  const merits = cubes.map(() => Infinity);
  let searched = 0;

  for (;;) {
    const contrast = background.contrast();
    let best: (Standout & { index: number }) | undefined;
    // Taking rows away seldom adds to a gain, so a cube is scanned again only while it might still win.
    for (const index of [...cubes.keys()].sort((a, b) => merits[b] - merits[a] || a - b)) {
      if (best && merits[index] < merits[best.index] / 2) break;
      const found = scanCube(sums[index], cubes[index], contrast);
      merits[index] = merit(found.gain, cubes[index].length);
      if (candidates.length === 0) searched += found.tried;
      if (merits[index] > (best ? merits[best.index] : 0) * (1 + 1e-9)) best = { ...found, index };
      yield 0;
    }
    if (!best) return searched;
    const { index, ranges, harms } = best;
    const coarse = cubes[index].map(({ column }, axis) => toFineCodes(dimensions[column], column, ranges[axis]));
    const segment = yield* refine(search, coarse, left, Math.max(losses.floor, harms[1]));
    if (!(yield* offer(segment))) return searched;
    yield* addToCubes(sums, background.pass({ ...left, within: segment }, -1), summing, -1);
    candidates.push(segment);
  }
}
