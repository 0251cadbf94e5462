import { Command, InvalidArgumentError } from 'commander';

const FULL_ROWS = 10_000_000;
// Fewer could leave the CTR data without a positive, and an undefined AUC checks nothing.
const FEWEST_ROWS = 10_000;

function parseRows(text) {
  const rows = Number(text);
  if (Number.isInteger(rows) && rows >= FEWEST_ROWS) return rows;
  throw new InvalidArgumentError(`Expected a whole number, at least ${FEWEST_ROWS}.`);
}

export function benchCommand(name) {
  return new Command(name).option('--rows <n>', 'the base size; all other sizes scale with it', parseRows, FULL_ROWS);
}
