import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseClasses, parseList, parseNumber, parseSize } from '../../dist/cli/values.js';
import { fromRoot, SMALL, workspace } from './command.js';

const { path, run, json, refuses } = workspace({ 'small.csv': SMALL });
symlinkSync('small.csv', path('link.csv'));
mkdirSync(path('scored'));

test('--version', async () => {
  const { version } = JSON.parse(readFileSync(fromRoot('package.json')));
  expect(await run('--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test.each(['eval', 'compare', 'partial', 'merge', 'bench'])(
  '%s --help has examples, and its flags are in the manual',
  async (name) => {
    const { status, stdout } = await run(`${name} --help`);
    expect(status).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples:\n +ranksum ${name}`));
    const manual = readFileSync(fromRoot('docs/command.md'), 'utf8');
    for (const flag of stdout.match(/(?<=^ {2})--[a-z-]+/gm)) expect(manual).toMatch(new RegExp(`\`${flag}[ \`]`));
  },
);

test('help starts with the common flags', async () => {
  const { stdout } = await run('compare --help');
  const common = stdout.split('\n\n').find((group) => group.includes('\n  --'));
  expect(common).toMatch(/^Common flags:\n +--label .*--baseline .*--unit .*--require .*--html /s);
  expect(common.split('\n').length).toBeLessThan(25);
});

test('--options takes flags as JSON', async () => {
  const options = {
    baseline: 'old',
    candidate: ['score'],
    by: [['country', 'label']],
    metrics: 'ks,mcc',
    threshold: 0.2,
  };
  writeFileSync(path('options.json'), JSON.stringify({ ...options, memoryLimit: '1GB', logits: false }));
  const flags = '--baseline old --candidate score --by country,label --metrics ks,mcc --threshold 0.2';
  expect(await json('compare small.csv --options options.json')).toEqual(await json(`compare small.csv ${flags}`));
  await refuses('eval - --options options.json', /ranksum eval has no option "baseline"/);
  await refuses('compare - --by label --options options.json', /--by is given twice/);
  await refuses('eval - --options small.csv', /small\.csv: the options must be a JSON object/);
});

// Standard input stays open and silent, so each of these is refused before any reading.
test.each([
  [[], /Usage/],
  ['evl', /Did you mean eval/],
  ['eval', /missing required argument/],
  ['eval - --treshold 1', /Did you mean --threshold/],
  ['eval - --threshold 0,5', /--threshold.*Expected a number/],
  ['eval - --memory-limit lots', /Expected a size/],
  ['eval - --task sorting', /task/],
  ['eval - --metrics rocAUCC', /rocAUCC/],
  ['eval - --require rocAuc', /in quotes/],
  ['eval - --require rocAuc=>0.7', /in quotes/],
  ['eval - --require default>0', /default/],
  ['eval - --require mae<1', /mae/],
  ['eval - --html nowhere/report.html', /folder that does not exist/],
  ['eval - --html scored', /not a regular file/],
  ['eval scored --html scored/report.html', /inside an input folder/],
  ['eval link.csv --html ./small.csv', /would overwrite an input/],
  ['partial small.csv --output link.csv', /would overwrite an input/],
  ['partial -', /--output/],
  ['compare - --baseline old', /--candidate/],
  ['merge a.part --output b.part --require rocAuc>0', /cannot be used with/],
  ['bench --rows 0.5', /whole number/],
])('refuses %s', (line, message) => refuses(line, message));

test('values of flags', () => {
  expect(['512MB', '2g', '1.5 KiB', '100'].map(parseSize)).toEqual([2 ** 29, 2 ** 31, 1536, 100]);
  expect(['-1', '.5', '1e-3', '-Infinity'].map(parseNumber)).toEqual([-1, 0.5, 0.001, -Infinity]);
  for (const text of ['', ' ', '0x10', '1_000', '5%', 'NaN']) expect(() => parseNumber(text)).toThrow('Expected');
  expect(parseList('a\\,b,c\\\\,d\\e')).toEqual(['a,b', 'c\\', 'd\\e']);
  expect(() => parseList('a,,b')).toThrow('empty item');
  expect(['3', '007,1'].map(parseClasses)).toEqual([3, ['007', '1']]);
});
