import type { Note, Report, SliceKey } from '../results.js';
import { counted, formatSlice, formatText, present } from './format.js';
import { describeEach, listScorecards, type Result, type Scorecard } from './scorecard.js';

const LINE_LENGTH = 500;

/** `where` names its slice. */
type PlacedNote = Note & { where?: string };

const noteKind = ({ code, metric }: Note) => `${code} ${metric}`;

/** Many slices may have the same note. It is shown for the first, with a count of the others. */
function sliceNotes({ slices, notes: overall }: Report): PlacedNote[] {
  const firsts = new Map<string, { by: SliceKey; note: Note; others: number }>();
  for (const { by, notes } of slices) {
    for (const note of notes) {
      const first = firsts.get(noteKind(note));
      if (first) first.others++;
      else firsts.set(noteKind(note), { by, note, others: 0 });
    }
  }
  // A note that counts rows or groups, such as those clipped, has already counted every slice's.
  for (const note of overall) if (note.count) firsts.delete(noteKind(note));
  return Array.from(firsts.values(), ({ by, note, others }) => ({
    ...note,
    where: `${formatSlice(by)}${others > 0 ? ` (likewise ${counted(others, 'more slice')})` : ''}`,
  }));
}

/** One line for each reason, naming all the metrics that it touches. */
function joinByReason(notes: PlacedNote[]): string[] {
  const reasons = new Map<string, PlacedNote[]>();
  for (const note of notes) {
    const key = JSON.stringify([note.where, note.message]);
    reasons.set(key, [...(reasons.get(key) ?? []), note]);
  }
  return Array.from(reasons.values(), (same) =>
    present(same[0].where, same.flatMap(({ metric }) => metric || []).join(', '), same[0].message).join(': '),
  );
}

/** What holds for both models is said once, without their names. */
export function listNotes({ comparison, models }: Scorecard): string[] {
  const byModel = models.map(({ report }) => new Set(joinByReason([...report.notes, ...sliceNotes(report)])));
  const ofModels = models.flatMap(({ name }, index) =>
    Array.from(byModel[index], (line) => (byModel.every((lines) => lines.has(line)) ? line : `${name}: ${line}`)),
  );
  // With intervals, DeLong's test is not shown, so its absence needs no note.
  const own = comparison?.notes.filter(({ code }) => code !== 'NO_TEST' || !comparison.intervals) ?? [];
  return Array.from(new Set([...joinByReason(own), ...ofModels]), (line) => formatText(line, LINE_LENGTH));
}

/** All the notes of a result, a line each. */
export function describeNotes(result: Result): string[] {
  if ('segments' in result) return joinByReason(result.notes).map((line) => formatText(line, LINE_LENGTH));
  return describeEach(listScorecards(result), listNotes);
}
