// One head's report, slice by slice.

import { fromFailure, option, type Spelling, spell } from '../errors.js';
import { rowsText } from '../metrics/metric.js';
import { ROWS_WITHOUT_FACTS, readCount } from '../partial/facts.js';
import type { Tally } from '../partial/tally.js';
import type { ColumnNames, Findings, Interval, Note, Report } from '../results.js';
import { intervalAt } from '../uncertainty/interval.js';
import type { Spread } from '../uncertainty/spread.js';
import type { AgendaHead } from './agenda.js';
import { describeNamings } from './compatible.js';
import { estimateOf, softRows } from './estimates.js';
import { countsUnknown } from './needs.js';
import { overallNotes, withCount } from './notes.js';
import type { ReadTarget } from './reading.js';
import { type Resampled, Resampler } from './samples.js';
import { type Estimate, SliceView } from './view.js';

/** Values by metric, as gates judge them. */
export interface Measured {
  values: Record<string, number>;
  bounds?: Record<string, [number, number]>;
  spreads: Record<string, Spread | undefined>;
  /** They say why a value or an interval is missing. */
  notes: readonly Note[];
}

/** One head's findings for a slice, with what a comparison and the gates need of them. */
export interface Measurement {
  findings: Findings & Pick<Report, 'curves'>;
  measured: Measured;
  /** By metric, where there are intervals. */
  resampled: Resampled[];
  view: SliceView;
}

/** How the rows' columns were named, by model, and how the rows were chosen. */
export interface Origin {
  models: ColumnNames[];
  where?: readonly string[];
}

export function spellNotes(notes: readonly Note[], spelling: Spelling | undefined): Note[] {
  return notes.map((note) => ({ ...note, message: spell(note.message, spelling) }));
}

function notesOf(label: string, { value, notes = [] }: Estimate): Note[] {
  const overflow = {
    code: 'OVERFLOW',
    message: 'undefined: a sum is too large for a float: scale the values or the weights down',
  };
  const own = notes.length === 0 && Number.isNaN(value) ? [overflow] : notes;
  return own.map(({ code, ...rest }) => ({ code, metric: label, ...rest }));
}

function unknownNotes({ head, reading, sums }: SliceView): Note[] {
  const count =
    countsUnknown(head) && reading.recipe.predicted[head.model] ? sums.totals().sum('unknownPredictions') : 0;
  const message = `counted ${rowsText(count)} as wrong, for a prediction that is missing or none of the classes`;
  return count > 0 ? [{ code: 'UNKNOWN_PREDICTIONS', message, count }] : [];
}

export function intervalsOf({ spreads }: Measured, level: number): Record<string, Interval> {
  return Object.fromEntries(
    Object.entries(spreads).flatMap(([label, spread]) => (spread ? [[label, intervalAt(spread, level)]] : [])),
  );
}

/** Throws where an option must say what a metric means. An old partial has to open, so it gets a note in its place. */
function refuseAmbiguity({ head, reading }: SliceView, estimates: readonly Estimate[]): void {
  if (readCount(reading.tally.facts, ROWS_WITHOUT_FACTS) > 0) return;
  for (const [index, { refusal }] of estimates.entries()) {
    if (refusal?.option) throw fromFailure({ ...refusal, reason: `${head.requests[index].label}: ${refusal.reason}` });
  }
}

export function measure({ reading }: ReadTarget, head: AgendaHead, slice: number): Measurement {
  const view = new SliceView(reading, head, slice);
  const { requests, settings, sections } = head;
  const estimates = requests.map((request) => estimateOf(request, view));
  if (slice === 0) refuseAmbiguity(view, estimates);
  const rows = reading.tally.counts.rows[slice];
  const values = Object.fromEntries(requests.map(({ label }, index) => [label, estimates[index].value]));
  const notes = requests.flatMap(({ label }, index) => notesOf(label, estimates[index]));
  const findings: Measurement['findings'] = { rows, metrics: values, notes };
  const measured: Measured = { values, spreads: {}, notes };
  const count = reading.tally.counts.zeroWeights[slice];
  if (count > 0)
    notes.push({ code: 'ZERO_WEIGHT', message: `left out ${count} of ${rows} rows for a weight of zero`, count });
  notes.push(...unknownNotes(view));
  if (settings.mode === 'sketch') {
    const bounded = requests.flatMap(({ label }, index) =>
      estimates[index].bounds ? [[label, estimates[index].bounds]] : [],
    );
    findings.bounds = measured.bounds = Object.fromEntries(bounded);
  }

  const resampler = reading.intervals ? new Resampler(view) : undefined;
  const resampled = resampler ? requests.map((request, index) => resampler.resample(request, estimates[index])) : [];
  for (const [index, { spread, note }] of resampled.entries()) {
    measured.spreads[requests[index].label] = spread;
    if (note) notes.push(note);
  }
  if (resampler) findings.intervals = intervalsOf(measured, settings.level);

  for (const { name, section, isOptional } of sections) {
    const soft = section.readsClasses ? softRows(view) : 0;
    const message = `${name === 'thresholdTable' ? option('thresholds') : option('include', name)} needs labels of 0 or 1, but ${rowsText(soft)} had a soft one: round them`;
    const { notes: own = [], ...fields } =
      soft === 0
        ? section.fields(view, estimates, isOptional)
        : { notes: [{ code: 'SOFT_LABELS', message, count: soft }] };
    Object.assign(findings, fields);
    if (!isOptional) notes.push(...own);
  }
  return { findings, measured, resampled, view };
}

/** What reading the rows had to say. */
function inputNotes({ notes, origins }: Tally): Note[] {
  const counted = notes.map((note) => ({ ...note, message: withCount(note) }));
  const namings = describeNamings(origins);
  if (namings.length < 2) return counted;
  const message = `the rows come from ${namings.length} namings of the columns, such as (${namings[0]}) and (${namings[1]})`;
  return [...counted, { code: 'DIFFERENT_COLUMNS', message }];
}

export function namesOf({ origins }: Tally, model: number): ColumnNames | undefined {
  return origins.length > 0 ? (JSON.parse(origins[0]) as Origin).models[model] : undefined;
}

/** A head's report, still without its slices and gates. `isNamed` adds the names of its columns. */
export function reportOf({ agenda, reading }: ReadTarget, { findings, view }: Measurement, isNamed: boolean): Report {
  const { tally, recipe } = reading;
  const { name, model, settings } = view.head as AgendaHead;
  const { rows, notes, ...rest } = findings;
  const columns = namesOf(tally, model);
  const unit =
    recipe.unit === 'rows' ? null : ((recipe.unit === 'units' ? columns?.unit : columns?.group) ?? recipe.unit);
  return {
    task: settings.task,
    ...(name === undefined ? {} : { model: name }),
    ...(isNamed && columns ? { columns } : {}),
    rows,
    droppedRows: tally.droppedRows,
    ...(tally.filteredRows === undefined ? {} : { filteredRows: tally.filteredRows }),
    exact: settings.mode !== 'sketch',
    ...rest,
    ...(reading.intervals ? { intervalMethod: { level: settings.level, folds: new Resampler(view).folds, unit } } : {}),
    notes: [...inputNotes(tally), ...agenda.notes, ...notes, ...overallNotes(view)],
    slices: [],
  };
}
