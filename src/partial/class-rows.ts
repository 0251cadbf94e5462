// Counts the rows of each true class that were kept and dropped, so that a gate can tell if a rare class was lost.

import { isFloatArray } from '../arrays.js';
import { MAX_CLASSES } from '../columns/classes.js';
import { distinctKeys } from '../columns/distinct.js';
import { asLabel } from '../columns/keys.js';
import { asShown } from '../columns/number-text.js';
import type { LabelRules } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import { rowWidth } from '../columns/vector.js';
import { countCodes } from '../kernel/codes.js';
import { addFact, type Facts, readCounts } from './facts.js';

type Fate = 'kept' | 'dropped';

function countCells(codes: Uint32Array, limit: number, width: number, repeats?: Float64Array): Float64Array {
  const rows = new Float64Array(width * limit);
  for (let row = 0, cell = 0; cell < codes.length; row++)
    for (let own = 0; own < width; own++) rows[own * limit + codes[cell++]] += repeats ? repeats[row] : 1;
  return rows;
}

/** Labels are not validated here. A soft label or a regression target is of no class, and a grade is relevant or not. */
export function countClassRows(
  facts: Facts,
  fate: Fate,
  { count, labels, repeats }: Pick<TargetColumns, 'count' | 'labels' | 'repeats'>,
  { meaning, classes = [], relevantFrom = Number.MIN_VALUE }: LabelRules,
): void {
  if (count === 0 || meaning === 'soft' || meaning === 'value') return;
  const most = meaning === 'class' ? MAX_CLASSES + 2 : Infinity;
  const { codes, texts } = distinctKeys(labels, 'labels', most);
  if (texts.length > most) return;
  const names = texts.map((text) => text && asLabel(text));
  const width = rowWidth(labels);
  const { store } = labels;
  const least =
    store.kind === 'numbers' && isFloatArray(store.values) ? asShown(relevantFrom, store.values) : relevantFrom;
  // By code, or in a multilabel task by class and then by code.
  const rows =
    width === 1 && !repeats ? countCodes(codes, texts.length) : countCells(codes, texts.length, width, repeats);
  for (const [at, sum] of rows.entries()) {
    const label = names[at % texts.length];
    if (sum === 0 || !label || (meaning === 'multilabel' && label !== '1')) continue;
    const ofOne = meaning === 'grade' ? String(Number(Number(label) >= least)) : label;
    addFact(facts, `${fate}ByClass`, meaning === 'multilabel' ? classes[Math.floor(at / texts.length)] : ofOne, sum);
  }
}

export function readClassRows(facts: Facts): Map<string, Record<Fate, number>> {
  const [kept, dropped] = ['keptByClass', 'droppedByClass'].map((name) => readCounts(facts, name));
  const names = new Set([...kept.keys(), ...dropped.keys()]);
  return new Map(Array.from(names, (name) => [name, { kept: kept.get(name) ?? 0, dropped: dropped.get(name) ?? 0 }]));
}
