// One shard's rows match only some of a joined input's labels, so labels that no row matches are judged over all shards.
import { option, RanksumError } from '../errors.js';
import { addFact, type Facts, ROWS_WITHOUT_FACTS, readBits, readCount } from '../partial/facts.js';

/** By an input's digest and its number of rows: a bit for each row that has been matched. */
const MATCHED_LABELS = 'matchedLabels';

/** Without `matched`, every row counts as matched. */
export function recordMatches(facts: Facts, digest: string, rows: number, matched: Uint8Array | undefined): void {
  addFact(
    facts,
    MATCHED_LABELS,
    `${digest.slice(0, 32)} ${rows}`,
    matched ?? new Uint8Array(Math.ceil(rows / 8)).fill(255),
  );
}

export function checkLabelsUsed(facts: Facts): void {
  // Older partials do not say which labels they matched.
  if (readCount(facts, ROWS_WITHOUT_FACTS) > 0) return;
  for (const [key, matched] of readBits(facts, MATCHED_LABELS)) {
    const rows = Number(key.split(' ')[1]);
    let unused = rows;
    for (let row = 0; row < Math.min(rows, 8 * matched.length); row++) unused -= (matched[row >>> 3] >> (row & 7)) & 1;
    if (!(unused > 0)) continue;
    const cause = `no row of any shard matches ${unused} of the ${rows} labels of a joined input`;
    const remedy = `merge every shard or, if those are not meant to be scored, set ${option('unusedLabels', 'ignore')}`;
    throw new RanksumError('INVALID_PARTIAL', `${cause}: ${remedy}`, { option: 'unusedLabels' });
  }
}
