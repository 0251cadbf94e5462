import type { Note, Report } from '../results.js';
import { counted, formatSlice, formatText } from './format.js';
import type { Grid } from './grid.js';

const LINE_LENGTH = 500;

interface Remark {
  where: string[];
  note: Note;
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => unknown[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** A thousand small slices raise the same note: the first speaks for the rest. */
function sliceRemarks({ slices }: Report): Remark[] {
  const all = slices.flatMap(({ by, notes }) => notes.map((note) => ({ by, note })));
  return grouped(all, ({ note }) => [note.code, note.metric]).map(([{ by, note }, ...others]) => {
    const alike = others.length > 0 ? ` (likewise ${counted(others.length, 'more slice')})` : '';
    return { where: [`${formatSlice(by)}${alike}`], note };
  });
}

export function remarksOf(report: Report, model?: string): Remark[] {
  const remarks = [...report.notes.map((note) => ({ where: [], note })), ...sliceRemarks(report)];
  return model === undefined ? remarks : remarks.map(({ where, note }) => ({ where: [model, ...where], note }));
}

/** One line for each reason, naming all the metrics that it touches. */
export function notesGrid(remarks: Remark[]): Grid {
  const rows = grouped(remarks, ({ where, note }) => [where, note.message]).map((group) => {
    const [{ where, note }] = group;
    const metrics = group.flatMap((remark) => remark.note.metric ?? []).join(', ');
    return [formatText([...where, metrics, note.message].filter(Boolean).join(': '), LINE_LENGTH)];
  });
  return { title: 'Notes', rows };
}
