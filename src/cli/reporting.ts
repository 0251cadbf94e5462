// What eval, compare and merge share: from the flags that ask for a report to its delivery and its verdict.
import { basename } from 'node:path';
import type { Command } from 'commander';
import type { ReportOptions, RunOptions } from '../options/types.js';
import { describeFailures } from '../render/failures.js';
import { counted } from '../render/format.js';
import { toJson } from '../render/json.js';
import { toTable } from '../render/table.js';
import type { Comparison, Report } from '../results.js';
import { checkOutput } from './check-output.js';
import { addFlags } from './flags.js';
import { addGate, type Gate, judge } from './gates.js';
import { interruptibly } from './interruption.js';
import { withProgress } from './progress.js';
import { complain, print } from './streams.js';

const GATE_FAILED = 3;

export interface OutputFlags {
  json?: boolean;
  html?: string;
  require?: Gate[];
}

export function addOutputFlags(command: Command): void {
  addFlags(command, 'Output:', {
    json: ['--json', 'print JSON in place of the table'],
    html: ['--html <file>', 'also write a self-contained page with charts'],
    require: ['--require <gate>', "exit with 3 unless it holds: 'rocAuc>=0.7'; repeatable", addGate],
  });
}

/** The metrics asked for, then those that only a gate names. */
export function withGatedMetrics({ metrics, require: gates }: ReportOptions & OutputFlags): ReportOptions['metrics'] {
  return gates ? [...new Set([...(metrics ?? ['default']), ...gates.map(({ metric }) => metric)])] : metrics;
}

function titleOf([first, ...others]: readonly string[]): string {
  const name = first === '-' ? 'standard input' : basename(first);
  return others.length > 0 ? `${name} and ${counted(others.length, 'other')}` : name;
}

/** Runs `job` with the flags that are options of the library, and delivers its result as the other flags ask. */
export async function deliverReport<Flags extends Pick<ReportOptions, 'include'>>(
  inputs: readonly string[],
  { json, html, require: gates = [], ...flags }: Flags & OutputFlags,
  job: (options: typeof flags & RunOptions) => Promise<Report | Comparison>,
): Promise<void> {
  if (html !== undefined) checkOutput('--html', html, inputs);
  const forPage = html !== undefined && { include: [...new Set([...(flags.include ?? []), 'confusion', 'curves'])] };
  await interruptibly(async (signal) => {
    const result = await withProgress(process.stderr, (onProgress) =>
      job({ ...flags, ...forPage, signal, onProgress }),
    );
    signal.throwIfAborted();
    const verdicts = judge(gates, result);
    if (gates.length > 0) Object.assign(result, { passed: verdicts.every(({ passed }) => passed), gates: verdicts });
    await print(json ? toJson(result) : toTable(result));
    if (html !== undefined) {
      const [{ toHtml }, { writeWhole }] = await Promise.all([
        import('../render/html/page.js'),
        import('../node/write-whole.js'),
      ]);
      await writeWhole(html, [toHtml(result, titleOf(inputs))], signal);
    }
    for (const failure of describeFailures(result)) {
      complain(failure);
      process.exitCode = GATE_FAILED;
    }
  });
}
