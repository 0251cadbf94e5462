import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { plantedLog, QUESTIONS } from '../../bench/harness/planted.mjs';
import { explain, explainFiles } from '../../dist/index.js';
import { toCsv, toHtml, toMarkdown, toText } from '../../dist/report.js';
import { fromRoot, nearly, workspace } from '../cli/command.js';

const page = readFileSync(fromRoot('docs/explain.md'), 'utf8');
const log = execFileSync(process.execPath, [fromRoot('examples/predictions.mjs'), '--two-days'], {
  maxBuffer: Infinity,
});

const AWKWARD = "<b>it's $(late)</b>";
const rows = plantedLog({
  rows: 20_000,
  seed: 3,
  broken: ({ app, genres }) => app === 'v1' || genres.includes('news'),
});
for (const row of rows) if (row.app === 'v1') row.app = AWKWARD;
const options = { ...QUESTIONS['two models'], search: ['app', 'genres', 'price'] };

const { path, run, json } = workspace({
  'days.csv': log,
  'rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
});

test("the manual's commands print what it shows", async () => {
  const steps = [...page.matchAll(/```sh\n[^`]*?ranksum ([^`]*)```\n\n```\n([^`]*)```/g)];
  expect(steps).toHaveLength(2);
  for (const [, line, shown] of steps) {
    const { stdout } = await run(line.replaceAll(/[\\']/g, '').trim().split(/\s+/));
    for (const part of shown.trim().split('\n')) expect(stdout).toContain(part);
  }
});

test('a file on the pool gives what one thread gives', async () => {
  const days = { baselineWhere: ['day=2026-03-01'], candidateWhere: ['day=2026-03-02'], unit: 'user' };
  const asked = { ...days, search: ['country', 'device', 'app', 'surface', 'old_score'] };
  const [alone, shared] = [
    await explainFiles(path('days.csv'), { ...asked, threads: 1 }),
    await explainFiles(path('days.csv'), { ...asked, threads: 2 }),
  ];
  expect(alone.segments[0].by).toEqual({ device: 'phone', app: '7.3' });
  expect(shared).toEqual(nearly(alone));
});

test('the command gives what the library gives for the same rows', async () => {
  const printed = await json(
    'explain rows.jsonl --baseline old --candidate score --where day=2 --unit user --search app,genres,price',
  );
  expect(printed).toEqual(nearly(await explain(rows, options)));
});

test("each output has the segments, and users' text stays text", async () => {
  const result = await explain(rows, options);
  const flags = /^ {2}(--where .*late.*)$/m.exec(toText(result))[1];
  const [, condition] = execFileSync('sh', ['-c', `printf '%s\\n' ${flags}`], { encoding: 'utf8' }).split('\n');
  expect(condition).toBe(`app="${AWKWARD}"`);
  expect(toHtml(result)).toContain('genres=news');
  expect(toHtml(result)).not.toContain('<b>it');
  expect(toMarkdown(result)).toMatch(/^- In `genres=news` .* it fell from/m);
  expect(toText(JSON.parse(JSON.stringify(result)))).toBe(toText(result));
  const lines = parse(toCsv(result), { columns: true });
  expect(lines.map(({ difference }) => Number(difference))).toEqual(
    [result, ...result.segments].map(({ difference }) => difference),
  );
});
