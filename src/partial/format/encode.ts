import type { TypedArray } from '../../arrays.js';
import { TEXT } from '../../columns/key-table.js';
import { narrowMasses, PAGE_BINS, PageWriter } from '../../kernel/sort/pages.js';
import { type Histogram, type KeepPage, settle, visitHistogram } from '../../state/histogram.js';
import { pagesOfSketch } from '../../state/sketch.js';
import type { Work } from '../../work.js';
import type { Needs } from '../needs.js';
import type { Partial, Tally } from '../partial.js';
import type { FrameWriter } from './frames.js';

/** Keys, sums or rows in one frame. */
const FRAME_ENTRIES = 16384;

function* framesOf(count: number): Generator<[from: number, to: number]> {
  for (let from = 0; from < count; from += FRAME_ENTRIES) yield [from, Math.min(count, from + FRAME_ENTRIES)];
}

function* encodeHistogram(out: FrameWriter, histogram: Histogram, index: number, needs: Needs, keep: KeepPage): Work {
  if (needs.sketchBins === undefined) {
    const writer = new PageWriter(histogram.runs.length > 0 ? PAGE_BINS : histogram.unsorted, (page) =>
      out.write({ kind: 'bins', histogram: index }, page.scores, page.negatives, page.positives),
    );
    yield* visitHistogram(histogram, undefined, keep, () => writer.visit);
    writer.flush();
    return;
  }
  yield* settle(histogram, needs.sketchBins, keep);
  if (!histogram.sketch) return;
  const head = { kind: 'bins', histogram: index, level: histogram.sketch.level };
  for (const { scores, negatives, positives, spread } of pagesOfSketch(histogram.sketch)) {
    out.write(head, scores, narrowMasses(negatives), narrowMasses(positives), spread);
  }
}

function* encodeTally(out: FrameWriter, slice: string | null, tally: Tally, needs: Needs, keep: KeepPage): Work {
  const { rows, scoreRange, targetRange, moments } = tally;
  const ranges = [scoreRange.lowest, scoreRange.highest, targetRange.lowest, targetRange.highest];
  const numbers = Float64Array.of(...ranges, moments.weight, moments.pivot, moments.offset, moments.squares);
  out.write({ kind: 'tally', slice: slice && JSON.parse(slice), rows }, numbers);

  const names = [...tally.sums.keys()].sort();
  for (const [from, to] of framesOf(names.length)) {
    const some = names.slice(from, to);
    out.write({ kind: 'sums', names: some }, Float64Array.from(some.flatMap((name) => tally.sums.get(name) ?? [])));
  }
  for (const [index, histogram] of tally.histograms.entries())
    yield* encodeHistogram(out, histogram, index, needs, keep);
  for (const { groups, scores, grades, weights } of tally.groups) {
    const columns: TypedArray[] = weights ? [groups, scores, grades, weights] : [groups, scores, grades];
    for (const [from, to] of framesOf(groups.length)) {
      out.write({ kind: 'groups' }, ...columns.map((column) => column.subarray(from, to)));
      yield to - from;
    }
  }
}

/** Writes the frames between the header and the end. */
export function* encodePartial(out: FrameWriter, partial: Partial, needs: Needs, keep: KeepPage): Work {
  const { labels, droppedRows, groupKeys } = partial;
  out.write({ kind: 'totals', labels: labels.binary, booleans: labels.booleans, droppedRows });
  for (const [from, to] of framesOf(groupKeys.count)) {
    const words = groupKeys.words.slice(3 * from, 3 * to);
    const texts: string[] = [];
    for (let at = 0; at < words.length; at += 3)
      if (words[at + 2] === TEXT) words[at] = texts.push(groupKeys.texts[words[at]]) - 1;
    out.write({ kind: 'keys', texts }, words);
    yield 0;
  }
  yield* encodeTally(out, null, partial.overall, needs, keep);
  for (const id of [...partial.slices.keys()].sort()) {
    yield* encodeTally(out, id, partial.slices.get(id) as Tally, needs, keep);
    yield 0;
  }
}
