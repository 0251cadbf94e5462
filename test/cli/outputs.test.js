import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate } from '../../dist/index.js';
import { example, workspace } from './command.js';

const COMMANDS = [
  '::error::x',
  ' ::stop-commands::x',
  'a ##[error]x',
  '###vso[task.complete]',
  "##teamcity[message 'x']",
];
/** What the runners look for. */
const COMMAND = /^\s*::|##(vso|teamcity)?\[/m;

const [COLUMN] = COMMANDS;
const hostile = COMMANDS.flatMap((key) => [0, 1].map((label) => `${label},0.${2 - label},${key}\n`));
const { path, run } = workspace({
  'hostile.csv': `label,score,${COLUMN}\n${hostile.join('')}`,
  'hostile.json': JSON.stringify({
    by: COLUMN,
    minRows: 1,
    requireEach: ['rocAuc>0.5'],
    targets: Object.fromEntries(COMMANDS.map((name) => [name, { models: { [name]: 'score' } }])),
  }),
  'clicks.csv': example(2000),
  'pets.csv': 'label,a,b,c\n0,0.7,0.2,0.1\n1,0.2,0.5,0.3\n1,0.5,0.1,0.4\n',
  'plan.json': JSON.stringify({
    targets: { a: { models: { m: 'score' }, include: ['classes'] }, b: { models: { m: 'score' } } },
  }),
  'one-class.csv': 'label,score\n1,0.2\n1,0.4\n',
});

test.each(['', ' --json', ' --markdown -', ' --csv -'])(
  "users' text starts no CI command in: check%s",
  async (flags) => {
    const { status, stdout, stderr } = await run(`check hostile.json hostile.csv${flags}`);
    expect(status).toBe(3);
    for (const output of [stdout, stderr]) {
      expect(output).toContain('teamcity[');
      expect(output).not.toMatch(COMMAND);
    }
    if (flags === ' --json') expect(Object.keys(JSON.parse(stdout).targets)).toEqual(COMMANDS);
  },
);

test("nor in an error, be it the command's, its parser's or the library's", async () => {
  const errors = await Promise.all([
    run(['eval', '-'], `label,score\n1,${COMMANDS[2]}\n`).then(({ stderr }) => stderr),
    run(['eval', '-', `--x\n${COMMANDS[0]}`]).then(({ stderr }) => stderr),
    evaluate({ labels: [COMMANDS[2]], scores: [0.5] }).catch(({ message }) => message),
  ]);
  for (const error of errors) {
    expect(error).toMatch(/error(]|::)x/);
    expect(error).not.toMatch(COMMAND);
  }
});

test('names that only look like a command are left alone', async () => {
  const { stdout } = await run('eval - --by key --csv -', 'label,score,key\n1,0.5,##ing\n0,0.4,::1\n');
  for (const slice of [',key=##ing,', ',key=::1,']) expect(stdout).toContain(slice);
});

test('notes go to standard error when standard output is CSV', async () => {
  const { status, stdout, stderr } = await run('eval one-class.csv --metrics rocAuc --csv -');
  expect([status, stdout.trim().split('\n').length]).toEqual([0, 2]);
  expect(stderr).toMatch(/^ranksum: note: rocAuc: .+\n$/);
});

test.each([
  'eval clicks.csv --by country --json',
  'eval pets.csv --score a,b,c --classes 3 --metrics logLoss --include confusion',
  'check plan.json clicks.csv',
])('a page adds nothing to what is printed by: %s', async (line) => {
  const page = `${line.split(' ')[1]}.html`;
  const [alone, withPage] = await Promise.all([run(line), run(`${line} --html ${page}`)]);
  expect(withPage).toMatchObject({ status: 0, stdout: alone.stdout });
  expect(readFileSync(path(page), 'utf8')).toContain('ROC curve');
});

test('show gives a stored result in any form, with its exit status', async () => {
  const line = 'eval clicks.csv --by country --require rocAuc>0.99';
  const [text, { stdout: json }] = await Promise.all([run(line), run(`${line} --json`)]);
  const [shown, page, other] = await Promise.all([
    run('show -', json),
    run('show - --html -', json),
    run('show plan.json'),
  ]);
  expect(shown).toMatchObject({ status: 3, stdout: text.stdout, stderr: text.stderr });
  expect(page.stdout).toMatch(/^<!doctype html>.*FAILED/s);
  expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining('plan.json: the result cannot be read') });
});

test.each(['', ' --html -', ' --csv -'])('show%s refuses a result that is damaged inside', async (flags) => {
  const damaged = JSON.stringify({ task: 'binary', metrics: { rocAuc: 0.5 }, notes: [], slices: [7] });
  const { status, stderr } = await run(`show -${flags}`, damaged);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^ranksum: .*the result cannot be read: a part of it is damaged\n$/);
});

test('wide characters keep the columns in line', async () => {
  const { stdout } = await run('eval - --by k --metrics positives', 'label,score,k\n1,0.5,ユーザー\n0,0.4,12345678\n');
  for (const key of ['ユーザー', '12345678']) expect(stdout).toContain(`  k=${key}     1  `);
});
