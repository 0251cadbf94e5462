// Makes one model's report from its columns of outcomes, a slice at a time.

import { fromFailure, option } from '../../errors.js';
import { type Outcome, rowsText, undefinedBy } from '../../metrics/outcome.js';
import { ROWS_WITHOUT_FACTS, readCount } from '../../partial/facts.js';
import type { Origin, TargetPlan } from '../../plan/plan.js';
import { countSoftRows } from '../../read/labels.js';
import { type Resampled, Resampler } from '../../read/samples.js';
import type { ModelView, SectionFields } from '../../read/view.js';
import type { Interval, Note, Report, SliceKey, SliceReport } from '../../results.js';
import { intervalAt } from '../../uncertainty/interval.js';
import type { Spread } from '../../uncertainty/spread.js';
import { addRowNotes, listInputNotes, listOverallNotes } from './notes.js';

const OVERFLOW = undefinedBy('OVERFLOW', 'a sum is too large for a float: scale the values or the weights down');

/** By metric. */
export type Spreads = Record<string, Spread | undefined>;

export function buildIntervals(spreads: Spreads, level: number): Record<string, Interval> {
  const intervals: Record<string, Interval> = {};
  for (const [label, spread] of Object.entries(spreads)) if (spread) intervals[label] = intervalAt(spread, level);
  return intervals;
}

function addMetricNotes(notes: Note[], metric: string, { notes: own = [] }: Outcome): void {
  for (let at = 0; at < own.length; at++) {
    const { code, message, count } = own[at];
    notes.push(count === undefined ? { code, metric, message } : { code, metric, message, count });
  }
}

/** Throws where an option must say what a metric means. An old partial has to open, so it gets a note in its place. */
function refuseAmbiguity({ tally, columns }: ModelView): void {
  if (readCount(tally.facts, ROWS_WITHOUT_FACTS) > 0) return;
  for (const { request, details } of columns) {
    const refusal = details[0]?.refusal;
    if (refusal?.option) throw fromFailure({ ...refusal, reason: `${request.label}: ${refusal.reason}` });
  }
}

export class Reporter {
  /** All rows, and then each slice that has been added. */
  readonly findings: SliceReport[] = [];
  /** These two are of the last findings. `resampled` is in the order of the requests. */
  resampled: (Resampled | undefined)[] = [];
  spreads: Spreads = {};
  readonly #sections: ((slice: number) => SectionFields)[];

  constructor(
    readonly plan: TargetPlan,
    readonly view: ModelView,
  ) {
    refuseAmbiguity(view);
    this.#sections = view.model.sections.map(({ section, isOptional }) => section.open(view, isOptional));
  }

  /** A slice has no number where only the other of two sides has rows in it. */
  add(slice: number | undefined, by: SliceKey): void {
    this.findings.push(slice === undefined ? this.#measureAbsent(by) : this.#measure(slice, by));
  }

  #measure(slice: number, by: SliceKey): SliceReport {
    const { view } = this;
    const { columns, model } = view;
    const findings: SliceReport = { by, rows: view.tally.counts.rows[slice], metrics: {}, notes: [] };
    if (model.settings.mode === 'sketch') findings.bounds = {};
    for (let at = 0; at < columns.length; at++) {
      const { request, values, details } = columns[at];
      const outcome = details[slice];
      findings.metrics[request.label] = values[slice];
      if (outcome?.notes?.length) addMetricNotes(findings.notes, request.label, outcome);
      else if (Number.isNaN(values[slice])) addMetricNotes(findings.notes, request.label, OVERFLOW);
      if (findings.bounds && outcome?.bounds) findings.bounds[request.label] = outcome.bounds;
    }
    addRowNotes(findings.notes, view, slice);
    if (view.intervals) this.#addIntervals(findings, slice);
    if (this.#sections.length > 0) this.#addSections(findings, slice);
    return findings;
  }

  #measureAbsent(by: SliceKey): SliceReport {
    const metrics = Object.fromEntries(this.view.model.requests.map(({ label }) => [label, Number.NaN]));
    const notes = [{ code: 'NO_ROWS', message: `undefined: the ${this.plan.side?.role} has no rows in this slice` }];
    [this.resampled, this.spreads] = [[], {}];
    return { by, rows: 0, metrics, notes, ...(this.view.intervals && { intervals: {} }) };
  }

  #addIntervals(findings: SliceReport, slice: number): void {
    const [{ columns, model }, resampler] = [this.view, new Resampler(this.view, slice)];
    [this.resampled, this.spreads] = [columns.map((column) => resampler.resample(column)), {}];
    for (const [at, { label: metric }] of model.requests.entries()) {
      const { spread, lack } = this.resampled[at] ?? {};
      this.spreads[metric] = spread;
      if (lack) findings.notes.push({ code: 'NO_INTERVAL', metric, message: `no interval: ${lack}` });
    }
    findings.intervals = buildIntervals(this.spreads, model.settings.level);
  }

  #addSections(findings: SliceReport, slice: number): void {
    const count = countSoftRows(this.view, slice);
    for (const [at, { name, section, isOptional }] of this.view.model.sections.entries()) {
      if (count === 0 || section.soft) {
        const { notes = [], ...fields } = this.#sections[at](slice);
        Object.assign(findings, fields);
        if (!isOptional) findings.notes.push(...notes);
      } else if (!isOptional) {
        const asked = name === 'thresholdTable' ? option('thresholds') : option('include', name);
        const message = `${asked} needs labels of 0 or 1, but ${rowsText(count)} had a soft one: round them`;
        findings.notes.push({ code: 'SOFT_LABELS', message, count });
      }
    }
  }

  finish(): Report {
    const { plan, view } = this;
    const { model, tally, recipe, sums, intervals } = view;
    const { by: _by, rows, notes: own, ...rest } = this.findings[0];
    const name = plan.side ? plan.side[plan.side.role].join(' and ') : plan.models[model.index].name;
    // Plain columns have no names.
    const columns = tally.origins.map((json) => (JSON.parse(json) as Origin).models.at(model.index)).find(Boolean);
    const unit = recipe.unit === 'rows' ? null : (columns?.[recipe.unit === 'units' ? 'unit' : 'group'] ?? recipe.unit);
    const weights = intervals ? sums.moveTo(0).byFold('weight') : [];
    const folds = weights.filter((weight) => weight > 0).length;
    return {
      task: model.settings.task,
      ...(name !== undefined && { model: name }),
      ...(columns && { columns }),
      rows,
      droppedRows: tally.droppedRows,
      ...(tally.filteredRows !== undefined && { filteredRows: tally.filteredRows }),
      exact: model.settings.mode !== 'sketch',
      ...rest,
      ...(intervals && { intervalMethod: { level: model.settings.level, folds, unit } }),
      notes: [...listInputNotes(tally), ...plan.notes.map((note) => ({ ...note })), ...own, ...listOverallNotes(view)],
      slices: this.findings.slice(1),
    };
  }
}
