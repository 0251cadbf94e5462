import type { Note, Report, SliceKey } from '../../results.js';
import { counted, formatSlice, formatText } from '../format.js';
import { describeModels, listModels } from '../models.js';
import { isComparison, isExplanation, type ModelResult, type Result } from '../result-kinds.js';
import type { Grid } from './grid.js';

const LINE_LENGTH = 500;

interface PlacedNote {
  /** The slice, or empty for all rows. */
  where: string;
  note: Note;
}

const noteKind = ({ code, metric }: Note) => `${code} ${metric}`;

/** Many slices may have the same note. It is shown for the first, with a count of the others. */
function sliceNotes({ slices, notes: overall }: Report): PlacedNote[] {
  // A note that counts rows or groups, such as those clipped, has already counted every slice's.
  const countedOverall = new Set(overall.filter(({ count }) => count).map(noteKind));
  const firsts = new Map<string, { by: SliceKey; note: Note; others: number }>();
  for (const { by, notes } of slices) {
    for (const note of notes) {
      const key = noteKind(note);
      if (countedOverall.has(key)) continue;
      const first = firsts.get(key);
      if (first) first.others++;
      else firsts.set(key, { by, note, others: 0 });
    }
  }
  return [...firsts.values()].map(({ by, note, others }) => ({
    where: `${formatSlice(by)}${others > 0 ? ` (likewise ${counted(others, 'more slice')})` : ''}`,
    note,
  }));
}

/** One line for each reason, naming all the metrics that it touches. */
function noteLines(notes: Note[], ofSlices: PlacedNote[] = []): string[] {
  const reasons = new Map<string, { where: string; message: string; metrics: string[] }>();
  for (const { where, note } of [...notes.map((note) => ({ where: '', note })), ...ofSlices]) {
    const key = JSON.stringify([where, note.message]);
    const reason = reasons.get(key) ?? { where, message: note.message, metrics: [] };
    if (note.metric) reason.metrics.push(note.metric);
    reasons.set(key, reason);
  }
  return [...reasons.values()].map(({ where, metrics, message }) =>
    [where, metrics.join(', '), message].filter(Boolean).join(': '),
  );
}

/** What holds for both models is said once, without their names. */
export function notesGrid(evaluation: ModelResult): Grid {
  const models = listModels(evaluation).map(({ name, report }) => ({
    name,
    lines: new Set(noteLines(report.notes, sliceNotes(report))),
  }));
  const ofModels = models.flatMap(({ name, lines }) =>
    [...lines].map((line) => (models.every((model) => model.lines.has(line)) ? line : `${name}: ${line}`)),
  );
  // With intervals, DeLong's test is not shown, so its absence needs no note.
  const own = isComparison(evaluation)
    ? evaluation.notes.filter(({ code }) => code !== 'NO_TEST' || !evaluation.intervals)
    : [];
  const lines = new Set([...noteLines(own), ...ofModels]);
  return { title: 'Notes', kinds: ['words'], rows: [...lines].map((line) => [formatText(line, LINE_LENGTH)]) };
}

/** The notes as lines, for an output that has no place for them. */
export function describeNotes(result: Result): string[] {
  if (isExplanation(result)) return noteLines(result.notes).map((line) => formatText(line, LINE_LENGTH));
  return describeModels(result, (evaluation) => notesGrid(evaluation).rows.flat());
}
