import { type Command, InvalidArgumentError } from 'commander';
import { examples } from './help.js';
import { readDecimal } from './values.js';

function parseRows(text: string): number {
  const rows = readDecimal(text);
  if (Number.isSafeInteger(rows) && rows > 0) return rows;
  throw new InvalidArgumentError('Expected a whole number above 0, such as 1000000 or 1e6.');
}

export function defineBench(command: Command): void {
  command.description('time WASM, the pool and two JavaScript baselines on this machine');
  command.option('--rows <count>', 'rows in each data set', parseRows, 10_000_000);
  command.addHelpText('after', examples('ranksum bench --rows 1e6'));
  command.action(async ({ rows }: { rows: number }) => {
    const { runBench } = await import('../bench/run.js');
    await runBench({ rows }, console.log);
  });
}
