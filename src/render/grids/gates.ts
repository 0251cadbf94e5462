import { parseGate } from '../../plan/gate.js';
import type { GateResult } from '../../results.js';
import { isDistance } from '../estimates.js';
import { isOfDifference } from '../failures.js';
import { formatBounds, formatCount, formatText, signed } from '../format.js';
import type { ModelResult } from '../result-kinds.js';
import { digitsAgainstLimit, passMark } from '../verdict.js';
import { type Grid, tabulate } from './grid.js';

export function gatesGrid(evaluation: ModelResult): Grid {
  const gates = evaluation.gates ?? [];
  const valueCell = ({ gate, value }: GateResult) => {
    const parts = parseGate(gate);
    const digits = (each: number) => digitsAgainstLimit(each, parts);
    const text = (isOfDifference(parts, evaluation) && !isDistance(evaluation, parts.name) ? signed(digits) : digits)(
      value,
    );
    return parts.isRelative && !Number.isNaN(value) ? `${text}%` : text;
  };
  const slicesCell = ({ failures, judged = 0, notJudged }: GateResult) => {
    if (!failures) return '';
    const held = `${formatCount(judged - failures.length)} of ${formatCount(judged)} held`;
    return [judged > 0 && held, notJudged && `${formatCount(notJudged)} not judged`].filter(Boolean).join(', ');
  };
  const ofSlices = gates.filter(({ failures }) => failures);
  const widened = ofSlices.some(({ gate }) => parseGate(gate).end) ? ', with intervals widened for their number' : '';
  return {
    title: 'Gates',
    ...tabulate(gates, [
      { name: 'gate', kind: 'name', cell: ({ gate }) => formatText(gate) },
      { name: 'verdict', kind: 'mark', cell: ({ passed }) => passMark(passed) },
      { name: 'value', cell: valueCell },
      { name: 'bounds', cell: ({ bounds }) => formatBounds(bounds) },
      { name: 'slices', kind: 'words', cell: slicesCell },
    ]),
    footnotes: ofSlices.length > 0 ? [`A gate on slices shows the worst of them${widened}.`] : [],
  };
}
