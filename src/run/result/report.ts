// One model's report, slice by slice.

import { fromFailure, option, type Spelling, spell } from '../../errors.js';
import { type Outcome, rowsText } from '../../metrics/metric.js';
import { ROWS_WITHOUT_FACTS, readCount } from '../../partial/facts.js';
import type { Tally } from '../../partial/tally.js';
import { describeNamings } from '../../plan/compatible.js';
import type { ModelPlan, Origin } from '../../plan/plan.js';
import { softRows } from '../../read/label-checks.js';
import { overallNotes, withCount } from '../../read/notes.js';
import { type Resampled, Resampler } from '../../read/samples.js';
import { countsUnknown } from '../../read/specs.js';
import type { ModelView } from '../../read/view.js';
import type { ColumnNames, Findings, Interval, Note, Report } from '../../results.js';
import { intervalAt } from '../../uncertainty/interval.js';
import type { Spread } from '../../uncertainty/spread.js';
import type { ReadTarget } from './reading.js';

/** Values by metric, as gates judge them. */
export interface Measured {
  values: Record<string, number>;
  bounds?: Record<string, [number, number]>;
  spreads: Record<string, Spread | undefined>;
  /** They say why a value or an interval is missing. */
  notes: readonly Note[];
}

/** One model's findings for a slice, with what a comparison and the gates need of them. */
export interface Measurement {
  findings: Findings & Pick<Report, 'curves'>;
  measured: Measured;
  /** By metric, where there are intervals. */
  resampled: Resampled[];
  view: ModelView;
}

export function spellNotes(notes: readonly Note[], spelling: Spelling | undefined): Note[] {
  return notes.map((note) => {
    // A spread with no field beside it is several times as fast.
    const copy = { ...note };
    copy.message = spell(note.message, spelling);
    return copy;
  });
}

const OVERFLOW = {
  code: 'OVERFLOW',
  message: 'undefined: a sum is too large for a float: scale the values or the weights down',
};

function addMetricNotes(notes: Note[], metric: string, value: number, own: Outcome['notes'] = []): void {
  if (own.length === 0 && Number.isNaN(value)) notes.push({ code: OVERFLOW.code, metric, message: OVERFLOW.message });
  for (let at = 0; at < own.length; at++) {
    const { code, message, count } = own[at];
    notes.push(count === undefined ? { code, metric, message } : { code, metric, message, count });
  }
}

function addRowNotes(notes: Note[], view: ModelView, slice: number): void {
  const { model, reading } = view;
  const { rows, zeroWeights } = reading.tally.counts;
  if (zeroWeights[slice] > 0) {
    const message = `left out ${zeroWeights[slice]} of ${rows[slice]} rows for a weight of zero`;
    notes.push({ code: 'ZERO_WEIGHT', message, count: zeroWeights[slice] });
  }
  if (!reading.recipe.predicted[model.index] || !countsUnknown(model)) return;
  const count = view.sums(slice).totals().sum('unknownPredictions');
  const message = `counted ${rowsText(count)} as wrong, for a prediction that is missing or none of the classes`;
  if (count > 0) notes.push({ code: 'UNKNOWN_PREDICTIONS', message, count });
}

export function buildIntervals({ spreads }: Measured, level: number): Record<string, Interval> {
  return Object.fromEntries(
    Object.entries(spreads).flatMap(([label, spread]) => (spread ? [[label, intervalAt(spread, level)]] : [])),
  );
}

/** Throws where an option must say what a metric means. An old partial has to open, so it gets a note in its place. */
function refuseAmbiguity({ model, reading, estimates }: ModelView): void {
  if (readCount(reading.tally.facts, ROWS_WITHOUT_FACTS) > 0) return;
  for (const [index, { details }] of estimates.entries()) {
    const refusal = details[0]?.refusal;
    if (refusal?.option) throw fromFailure({ ...refusal, reason: `${model.requests[index].label}: ${refusal.reason}` });
  }
}

function addSections(findings: Measurement['findings'], view: ModelView, slice: number, { sections }: ModelPlan): void {
  for (const { name, section, isOptional } of sections) {
    const count = section.readsClasses ? softRows(view, slice) : 0;
    if (count === 0) {
      const { notes = [], ...fields } = section.fields(view, slice, isOptional);
      Object.assign(findings, fields);
      if (!isOptional) findings.notes.push(...notes);
    } else if (!isOptional) {
      const asked = name === 'thresholdTable' ? option('thresholds') : option('include', name);
      const message = `${asked} needs labels of 0 or 1, but ${rowsText(count)} had a soft one: round them`;
      findings.notes.push({ code: 'SOFT_LABELS', message, count });
    }
  }
}

/** Makes one slice's objects from the estimates. */
export function measure({ reading }: ReadTarget, model: ModelPlan, slice: number): Measurement {
  const view = reading.views[model.index];
  const { estimates } = view;
  const { requests, settings } = model;
  if (slice === 0) refuseAmbiguity(view);
  const values: Measured['values'] = {};
  const bounds: Measured['bounds'] = settings.mode === 'sketch' ? {} : undefined;
  const notes: Note[] = [];
  for (let index = 0; index < requests.length; index++) {
    const { label } = requests[index];
    const details = estimates[index].details[slice];
    const value = estimates[index].values[slice];
    values[label] = value;
    if (details || Number.isNaN(value)) addMetricNotes(notes, label, value, details?.notes);
    if (bounds && details?.bounds) bounds[label] = details.bounds;
  }
  addRowNotes(notes, view, slice);
  const findings: Measurement['findings'] = { rows: reading.tally.counts.rows[slice], metrics: values, notes };
  const measured: Measured = { values, bounds, spreads: {}, notes };
  if (bounds) findings.bounds = bounds;

  const resampled: Resampled[] = [];
  if (reading.intervals) {
    const resampler = new Resampler(view, slice);
    for (const [index, request] of requests.entries()) {
      const own = resampler.resample(request, estimates[index]);
      resampled.push(own);
      measured.spreads[request.label] = own.spread;
      if (own.note) notes.push(own.note);
    }
    findings.intervals = buildIntervals(measured, settings.level);
  }
  if (model.sections.length > 0) addSections(findings, view, slice, model);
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

export function namesOf({ origins }: Tally, modelIndex: number): ColumnNames | undefined {
  // Plain columns have no names.
  return origins.map((json) => (JSON.parse(json) as Origin).models.at(modelIndex)).find(Boolean);
}

/** A model's report, still without its slices and gates. */
export function buildReport({ plan, reading }: ReadTarget, { findings, view }: Measurement): Report {
  const { tally, recipe } = reading;
  const { name, index: modelIndex, settings } = view.model as ModelPlan;
  const { rows, notes, ...rest } = findings;
  const columns = namesOf(tally, modelIndex);
  const unit =
    recipe.unit === 'rows' ? null : ((recipe.unit === 'units' ? columns?.unit : columns?.group) ?? recipe.unit);
  return {
    task: settings.task,
    ...(name === undefined ? {} : { model: name }),
    ...(columns ? { columns } : {}),
    rows,
    droppedRows: tally.droppedRows,
    ...(tally.filteredRows === undefined ? {} : { filteredRows: tally.filteredRows }),
    exact: settings.mode !== 'sketch',
    ...rest,
    ...(reading.intervals
      ? { intervalMethod: { level: settings.level, folds: new Resampler(view, 0).folds, unit } }
      : {}),
    notes: [...inputNotes(tally), ...plan.notes, ...notes, ...overallNotes(view)],
    slices: [],
  };
}
