// Runs and judgments without a header, whose columns go by their place: trec_eval's, and MS MARCO's runs of ranks.
import { option, RanksumError } from '../../../errors.js';
import { SPACES } from '../../../kernel/text/tokens.js';
import { type Binding, bindColumns } from '../bindings.js';
import type { Input } from '../inputs.js';
import type { RankingInput, ReadOptions } from '../types.js';
import { isNumber } from './header.js';
import type { CsvLayout } from './layout.js';

const RUN = ['query', 'iteration', 'item', 'rank', 'score', 'run'];
const RANKS = ['query', 'item', 'rank'];
const QRELS = ['query', 'iteration', 'item', 'label'];
const GRADES = ['query', 'item', 'label'];

/** The names of the columns, if the rows have one of these forms. `isTrec` is the caller's word that they do. */
function findForm(rows: string[][], { holds }: RankingInput, isTrec: boolean): string[] | undefined {
  const [first] = rows;
  const form = holds === 'run' ? RUN : QRELS;
  if (first === undefined) return form;
  // A header has no number, and a row with another separator has too few fields.
  if (!first.some(isNumber) || first.length < 3) return undefined;
  if (first.length === 3) return isNumber(first[2]) ? (holds === 'run' ? RANKS : GRADES) : undefined;
  if (isTrec) return form;
  // Ratings with their times have four fields too, but no constant in the second and a number in the third.
  const hasIteration = rows.every((row) => /^Q?0$/i.test(row[1])) || (form === QRELS && !isNumber(first[2]));
  return hasIteration && first.length >= form.length && isNumber(first[form === RUN ? 4 : 3]) ? form : undefined;
}

/** Scores would put the lists in the opposite order, so a third column passes for ranks only if it looks like them. */
function checkRanks(rows: string[][]): void {
  const ranks = rows.map((row) => Number(row[2]));
  const places = new Set(rows.map((row, at) => `${row[0]} ${ranks[at]}`));
  if (ranks.every(Number.isInteger) && [0, 1].includes(Math.min(...ranks)) && places.size === rows.length) return;
  const cause = 'the third column of a run of three must hold ranks, which count from 1 in each query';
  const remedy = `if it does, set ${option('rank', 'rank')}; if it holds scores, give the file the header "query item score"`;
  throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { option: 'rank' });
}

/** Undefined for any other table, such as one with a header. */
export function findTrecLayout(lines: string[], input: Input, options: ReadOptions): CsvLayout | undefined {
  const { columns, format, ranking = { holds: 'run', group: 'query', item: 'item', value: 'score' } } = options;
  const isTrec = format === 'trec';
  const mayBeTrec = options.ranking ? !/^\d+$/.test(ranking.group) : isTrec;
  if (!mayBeTrec || (/\.csv(\.gz|\.zstd?)?$/i.test(input.name) && !(isTrec && ranking.holds === 'run')))
    return undefined;
  const rows = lines.map((line) => line.trim().split(/[ \t]+/)).filter(([first]) => /^[^#]/.test(first));
  const form = findForm(rows, ranking, isTrec);
  if (!form) return undefined;
  const given = new Map([
    ['query', ranking.group],
    ['item', ranking.item],
    ['label', ranking.value],
  ]);
  const names = form.map((name) => (form.includes(given.get(name) ?? name) ? name : (given.get(name) as string)));
  const scoresByRank = form === RANKS && columns.some(({ name }) => name === 'score');
  if (scoresByRank) checkRanks(rows.filter((row) => row.length === 3));
  const bindings = bindColumns(columns, scoresByRank ? [...names, 'score'] : names, input).map(
    (binding): Binding =>
      'field' in binding && binding.field === form.length ? { field: RANKS.indexOf('rank'), isRank: true } : binding,
  );
  const rules = { fieldCount: form.length, hasComments: true, hasTrailer: form === RUN };
  return { delimiter: SPACES, quote: options.quote ?? 'none', decimalComma: false, bindings, linesAbove: 0, ...rules };
}
