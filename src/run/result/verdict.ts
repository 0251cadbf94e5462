// Judges the gates. A gate holds only on evidence: what could not be judged never counts as passed.

import { option, type Spelling, spell } from '../../errors.js';
import { readClassName } from '../../metrics/names.js';
import { rowsText } from '../../metrics/outcome.js';
import type { Settings } from '../../options/settings.js';
import { readClassRows } from '../../partial/class-rows.js';
import type { Tally } from '../../partial/tally.js';
import { type Gate, type Gates, holds, parseGate } from '../../plan/gate.js';
import type { Findings, GateResult, SliceKey, UnjudgedSlice, Verdict } from '../../results.js';
import { intervalAt } from '../../uncertainty/interval.js';
import type { Spreads } from './report.js';

/** One model's values on a slice, or their differences from a baseline's. */
export interface Measured extends Pick<Findings, 'rows' | 'metrics' | 'bounds' | 'notes'> {
  spreads: Spreads;
}

/** All rows or a slice, as gates see them. */
export interface Judged {
  by: SliceKey;
  /** Whether the baseline and the candidate are two sets of rows. */
  twoSides?: boolean;
  /** The difference where models are compared, and else the one model. */
  own: Measured;
  baseline?: Measured;
  candidate: Measured;
}

/** The defaults of what may go unjudged: a share of the rows in one slicing, and the size of any one slice. */
const MAX_UNJUDGED = 0.01;
const LARGE_SLICE_ROWS = 10_000;

/** The limit of the gates that a job has on its dropped rows, unless it states its own. */
const MAX_DROPPED = 0.01;
const MOST_CLASSES_NAMED = 10;

type Found = Pick<GateResult, 'value' | 'bounds'>;

const getMeasured = ({ side }: Gate, judged: Judged): Measured => judged[side ?? 'own'] as Measured;

/** The rows that a gate judges. Of two sides, they are those of the one that it names, or else that is closer to failing. */
function countRows(gate: Gate, judged: Judged): number {
  if (!judged.twoSides || gate.side) return getMeasured(gate, judged).rows;
  const closer = gate.name === 'rows' && gate.operator[0] === '<' ? Math.max : Math.min;
  return closer((judged.baseline as Measured).rows, judged.candidate.rows);
}

/** The value that a gate compares with its limit. It is NaN if the value, or the interval that it asks for, is missing. */
function findValue(gate: Gate, judged: Judged, level: number): Found {
  const { name, end, isRelative } = gate;
  if (name === 'rows') return { value: countRows(gate, judged) };
  const { metrics, bounds, spreads } = getMeasured(gate, judged);
  const spread = spreads[name];
  const value = end ? (spread ? intervalAt(spread, level)[end] : Number.NaN) : metrics[name];
  const scaled = (amount: number): number =>
    isRelative ? (100 * amount) / Math.abs((judged.baseline as Measured).metrics[name]) : amount;
  // A sketch gives bounds on the value, so the interval's end is shifted by the same amounts.
  const ends = bounds?.[name]?.map((bound) => scaled(end ? bound + (value - metrics[name]) : bound));
  return ends ? { value: scaled(value), bounds: ends as [number, number] } : { value: scaled(value) };
}

/** Why `findValue` gave NaN, from the notes of the model that lacks the value or the interval. */
function explainNoValue(gate: Gate, judged: Judged): string {
  const { name, end } = gate;
  const absent = (['baseline', 'candidate'] as const).find((side) => judged[side]?.rows === 0);
  if (absent && countRows(gate, judged) === 0) return `the ${absent} has no rows in it`;
  const measured = getMeasured(gate, judged);
  const models = measured === judged.own && judged.baseline ? [judged.candidate, judged.baseline] : [];
  const lacking = [...models, measured].find(({ metrics }) => Number.isNaN(metrics[name]));
  const notes = (lacking ? [lacking] : [measured, ...models]).flatMap((own) => own.notes);
  const note = notes.find(({ metric, code }) => metric === name && (code === 'NO_INTERVAL') === !lacking);
  if (lacking) return note?.message ?? 'undefined: both values are infinite';
  if (end && !measured.spreads[name]) return note?.message ?? 'no interval';
  return "undefined: no share can be taken of the baseline's value";
}

/** A value with bounds must pass at both of them. */
function passes(gate: Gate, { value, bounds }: Found): boolean {
  return [value, ...(bounds ?? [])].every((each) => holds(gate, each));
}

/** Sorts by how far a value is on the wrong side of the gate. NaN comes last. */
function worstFirst<Item extends { value: number }>({ operator }: Gate, items: Item[]): Item[] {
  const sign = operator[0] === '>' ? 1 : -1;
  const isNone = ({ value }: Item): number => Number(Number.isNaN(value));
  return items.sort((a, b) => isNone(a) - isNone(b) || sign * (a.value - b.value));
}

/** Why the slices that went unjudged fail their gate, if they do. */
function findUnjudgedExcess(unjudged: readonly UnjudgedSlice[], rows: number, given?: number): string | undefined {
  const bySlicing = new Map<string, number>();
  for (const slice of unjudged) {
    const slicing = JSON.stringify(Object.keys(slice.by));
    bySlicing.set(slicing, (bySlicing.get(slicing) ?? 0) + slice.rows);
  }
  const share = Math.max(0, ...bySlicing.values()) / rows;
  const remedy = `to allow that, set ${option('maxUnjudged')} to ${Math.min(1, Math.floor(100 * share + 1) / 100)}`;
  if (share > (given ?? MAX_UNJUDGED))
    return `the slices that could not be judged hold ${Number((100 * share).toPrecision(3))}% of the rows: ${remedy}`;
  const large = given === undefined ? unjudged.find((slice) => slice.rows >= LARGE_SLICE_ROWS) : undefined;
  return large && `a slice of ${large.rows} rows could not be judged: ${remedy}`;
}

function judgeEach(
  gate: Gate,
  [all, ...slices]: readonly Judged[],
  { level, minRows, maxUnjudged }: Settings,
): GateResult {
  const judged: Judged[] = [];
  const unjudged: UnjudgedSlice[] = [];
  for (const slice of slices) {
    const own = countRows(gate, slice);
    const isSmall = own > 0 && own < minRows && gate.name !== 'rows';
    if (!isSmall && !Number.isNaN(findValue(gate, slice, level).value)) {
      judged.push(slice);
      continue;
    }
    const reason = isSmall
      ? `it has ${rowsText(own)}${slice.twoSides ? ' on one side' : ''}, and ${option('minRows')} is ${minRows}`
      : explainNoValue(gate, slice);
    const { value } = findValue({ ...gate, end: undefined }, slice, level);
    unjudged.push({ by: slice.by, rows: slice.own.rows, value, reason });
  }
  // Bonferroni's rule: the chance that any of the intervals misses its true value is then at most 1 − level.
  const widened = 1 - (1 - level) / Math.max(1, judged.length);
  const found = worstFirst(
    gate,
    judged.map((slice) => ({ by: slice.by, ...findValue(gate, slice, widened) })),
  );
  const failures = found.filter((own) => !passes(gate, own)).map(({ by, value }) => ({ by, value }));
  const none = slices.length > 0 ? 'no slice could be judged' : `there is no slice to judge: set ${option('by')}`;
  const reason = judged.length > 0 ? findUnjudgedExcess(unjudged, all.own.rows, maxUnjudged) : none;
  return {
    gate: gate.text,
    passed: reason === undefined && failures.length === 0,
    value: found[0]?.value ?? Number.NaN,
    failures,
    judged: judged.length,
    notJudged: unjudged.length,
    unjudged: worstFirst(gate, unjudged),
    ...(reason && { reason }),
  };
}

/** The class in `droppedShare[CLASS]`. */
function droppedClass({ name }: Gate): string | undefined {
  const written = /^droppedShare\[(.+)\]$/s.exec(name)?.[1];
  return written && readClassName(written);
}

function shareDropped({ counts: { rows }, droppedRows, facts }: Tally, className: string | undefined): number {
  const isOfAll = className === undefined || droppedRows === 0;
  const counts = isOfAll ? { kept: rows[0], dropped: droppedRows } : readClassRows(facts).get(className);
  return counts ? counts.dropped / (counts.kept + counts.dropped) : Number.NaN;
}

/** Of two sides, the one that comes closer to failing counts. */
function judgeDropped(gate: Gate, sides: readonly Tally[], className = droppedClass(gate)): GateResult {
  const shares = sides.map((side) => ({ value: (gate.isRelative ? 100 : 1) * shareDropped(side, className) }));
  const [{ value }] = worstFirst(gate, shares);
  const reason = Number.isNaN(value) && { reason: 'no row is of that class' };
  return { gate: gate.text, passed: holds(gate, value), value, ...reason };
}

/** The gates on dropped rows that a job has without stating them. That of a class is listed only if it fails. */
function judgeImplied(stated: readonly Gate[], sides: readonly Tally[]): GateResult[] {
  if (stated.some(({ name }) => name === 'droppedShare')) return [];
  const judge = (name: string, className?: string): GateResult => ({
    ...judgeDropped(parseGate(`${name}<=${MAX_DROPPED}`), sides, className),
    implied: true,
  });
  const statedClasses = stated.map(droppedClass);
  const ofClasses = [...new Set(sides.flatMap(({ facts }) => [...readClassRows(facts).keys()]))]
    .filter((name) => !statedClasses.includes(name))
    .sort()
    .map((name) => judge(`droppedShare[${name}]`, name))
    .filter(({ passed }) => !passed)
    .sort((a, b) => b.value - a.value);
  return [judge('droppedShare'), ...ofClasses.slice(0, MOST_CLASSES_NAMED)];
}

/** `judged` has all rows first, and then each slice. Without gates there is no verdict. */
export function judgeGates(
  { overall, each }: Gates,
  judged: readonly Judged[],
  settings: Settings,
  sides: readonly Tally[],
  spelling?: Spelling,
): Verdict {
  if (overall.length + each.length === 0) return {};
  const [all] = judged;
  const judgeOverall = (gate: Gate): GateResult => {
    if (gate.name.startsWith('droppedShare')) return judgeDropped(gate, sides);
    const found = findValue(gate, all, settings.level);
    const reason = Number.isNaN(found.value) && { reason: explainNoValue(gate, all) };
    return { gate: gate.text, passed: passes(gate, found), ...found, ...reason };
  };
  const gates = [
    ...overall.map(judgeOverall),
    ...each.map((gate) => judgeEach(gate, judged, settings)),
    // A merged partial may have dropped rows although the first one did not.
    ...(settings.missing === 'drop' || sides.some(({ droppedRows }) => droppedRows > 0)
      ? judgeImplied(overall, sides)
      : []),
  ];
  for (const own of gates.flatMap((gate) => [gate, ...(gate.unjudged ?? [])]))
    if (own.reason) own.reason = spell(own.reason, spelling);
  return { passed: gates.every(({ passed }) => passed), gates };
}
