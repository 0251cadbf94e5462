import { Evaluation } from '../engine/evaluation.js';
import { Supervisor } from '../engine/supervisor.js';
import { RanksumError } from '../errors.js';
import { countRows, joinRows, type ScoreRows } from '../kernel/sort/layout.js';
import { checkIsOptions, checkRule, invalidOption } from '../options/rules.js';
import { type Settings, settingsOf } from '../options/settings.js';
import type { CompareOptions, FileOptions } from '../options/types.js';
import { Storage } from '../partial/storage.js';
import type { Comparison, Note, Report } from '../results.js';
import { PAIRED_ROW_BYTES, pairedTest } from '../uncertainty/delong.js';
import { NAMES } from './file-columns.js';
import { type OpenFiles, type Paths, withFiles } from './open-files.js';
import { readFiles } from './read-files.js';

function whyNoTest({ task, mode, evalSampleRate, maxFpr }: Settings, weighted: boolean): string | undefined {
  if (task !== 'binary') return `it is for the binary task, not ${task}`;
  if (weighted || evalSampleRate !== undefined) return 'it takes no weights';
  if (maxFpr !== undefined) return 'it is of the whole area, not of a partial one';
  return mode === 'sketch' ? "it needs every row, so mode 'exact'" : undefined;
}

function differencesOf(baseline: Report, candidate: Report): Pick<Comparison, 'differences' | 'bounds'> {
  const differences = Object.fromEntries(
    Object.entries(candidate.metrics).map(([name, value]) => [name, value - baseline.metrics[name]]),
  );
  if (!candidate.bounds) return { differences };
  const bounds = Object.entries(candidate.bounds).flatMap(([name, [low, high]]): [string, [number, number]][] => {
    const before = baseline.bounds?.[name];
    return before ? [[name, [low - before[1], high - before[0]]]] : [];
  });
  return { differences, bounds: Object.fromEntries(bounds) };
}

async function compare(files: OpenFiles): Promise<Comparison> {
  const { options } = files;
  const untestable = whyNoTest(settingsOf(options), files.shape.weights);
  const { limit } = new Storage(options);
  const evaluations = [0, 1].map(() => new Evaluation({ ...options, memoryLimit: limit / 2 }, !untestable));
  try {
    const supervisor = new Supervisor(options, 0.6);
    const paired: ScoreRows[][] = [[], []];
    let pairedRows = 0;
    await readFiles(files, evaluations, supervisor, (partials) => {
      if (untestable) return;
      for (const [model, { overall }] of partials.entries()) paired[model].push(...overall.histograms[0].chunks);
      pairedRows += countRows(partials[0].overall.histograms[0].chunks);
      if (pairedRows * PAIRED_ROW_BYTES <= limit) return;
      const reason = `the paired test keeps every row, and ${pairedRows} rows are too many for the memory limit`;
      throw new RanksumError(
        'LIMIT_EXCEEDED',
        `${reason}: raise memoryLimit, or compare without the test in mode 'sketch'`,
      );
    });

    const models = [];
    for (const evaluation of evaluations) models.push(await supervisor.report(evaluation, { reports: 2 }));
    const [before, after] = models;
    const [{ positives, scores: baseline }, { scores: candidate }] = paired.map(joinRows);
    const rocAucTest = untestable
      ? null
      : await supervisor.pacer.run(pairedTest({ positives, baseline, candidate }, options.level));
    const notes: Note[] = untestable
      ? [{ code: 'NO_TEST', message: `there is no paired DeLong test: ${untestable}` }]
      : [];
    if (Number.isNaN(rocAucTest?.z))
      notes.push({
        code: 'ONE_CLASS',
        message: 'the paired DeLong test is undefined: it needs two rows of each class, and a variance above zero',
      });
    return supervisor.finish({
      baseline: before.report,
      candidate: after.report,
      ...differencesOf(before.report, after.report),
      rocAucTest,
      slices: after.report.slices.map(({ by, rows, ...found }, index) => ({
        by,
        rows,
        ...differencesOf({ ...before.report, ...before.report.slices[index] }, { ...after.report, ...found }),
      })),
      notes,
    });
  } finally {
    for (const evaluation of evaluations) evaluation.dispose();
  }
}

/** Scores two models on the same rows, in one pass over the files. */
export async function compareFiles(paths: Paths, given: CompareOptions): Promise<Comparison> {
  checkIsOptions(given);
  const { baseline, candidate, ...rest } = given;
  for (const [name, value] of Object.entries({ baseline, candidate })) checkRule(NAMES, value ?? null, name);
  if ((rest as FileOptions).predicted !== undefined)
    throw invalidOption('a comparison is of scores, so it takes no predicted');
  return withFiles(paths, rest, [baseline, candidate], compare);
}
