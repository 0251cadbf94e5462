// Following an error's advice gives the right number. ./suspicions.test.js does the same for the notes on metrics.
import { describe, expect, test } from 'vitest';
import { asFlag } from '../../dist/cli/flags.js';
import { Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { expectClose } from '../naive/assertions.js';

/** Four rows with an AUC of 3/4, under a header. */
const rows = (header, ...lines) => `${[header, ...lines].join('\n')}\n`;
const PLAIN = ['0,0.1', '1,0.35', '0,0.4', '1,0.8'];
const withText = (...texts) => rows('text,label,score', ...PLAIN.map((line, at) => `${texts[at] ?? 'a'},${line}`));
const SPACED = PLAIN.map((line) => `${line.replace(',', ' a ')}\n`).join('');
const asJson = (records) => records.map((record) => JSON.stringify(record)).join('\n');

const FILES = {
  'plain.csv': rows('label,score', ...PLAIN),
  'words.csv': rows('label,score', 'ham,0.1', 'spam,0.35', 'ham,0.4', 'spam,0.8'),
  'bare.csv': rows(...PLAIN),
  'colons.csv': rows('label:score', ...PLAIN.map((line) => line.replace(',', ':'))),
  'spaces.csv': rows('label text score', `${SPACED.repeat(5000)}${SPACED.replace('a', '')}`),
  'stray.tsv': withText('"a', 'b', 'c"').replaceAll(',', '\t'),
  'open.csv': withText('a', '"b'),
  'wide.csv': Buffer.from(rows('label,score', ...PLAIN), 'utf16le'),
  'latin.csv': Buffer.from(withText('é', 'é', 'é', 'é'), 'latin1'),
  'header.csv': Buffer.from(rows('réel,score', ...PLAIN), 'latin1'),
  'latin.jsonl': Buffer.from(asJson([0, 1].map((label) => ({ label, score: label, text: 'é' }))), 'latin1'),
  'triples.jsonl': asJson([0, 2].map((label) => ({ label, score: [0.5, 0.3, 0.2] }))),
  'pairs.jsonl': asJson([0, 1, 1].map((label, at) => ({ label, score: at === 1 ? [0.2, 0.8] : [0.7, 0.3] }))),
  'pets.csv': rows('label,predicted', 'cat,cat', 'dog,fox'),
  'tags.jsonl': asJson([['a'], ['a', 'b']].map((label) => ({ label, predicted: ['a'] }))),
  'tags.csv': rows('a,b,p,q,label,predicted', '1,0,1,0,a,a', '0,0,1,0,,a'),
  'fractions.csv': rows('label,predicted', ...PLAIN),
  'rates.csv': rows('label,score,shown', '0.25,0.5,4'),
  'users.csv': rows('label,score,user,day', ...PLAIN.map((line, at) => `${line},u${at >> 1},${at % 2}`)),
  'ids.csv': rows('id,score', '1,0.1', '2,0.35', '3,0.4', '4,0.8', '5,0.9'),
  'truth.csv': rows('id,label', '1,0', '2,1', '3,0', '4,1'),
};
const { path, run, json } = workspace(FILES);

const MULTICLASS = { task: 'multiclass', metrics: ['accuracy'] };
const MULTILABEL = { task: 'multilabel', metrics: ['accuracy'] };
const JOINED = { join: { truth: path('truth.csv') }, on: 'id' };

// Each case: a file and options that are refused, the advice, the options that follow it, and the first metric then.
// biome-ignore format: a case is a line
const CASES = {
  'labels that are words': ['words.csv', {}, /name the positive label with positive/, { positive: 'spam' }, 0.75],
  'no header': ['bare.csv', {}, /set header: false and give the columns by number/, { header: false, label: '1', score: '2' }, 0.75],
  'an unusual separator': ['colons.csv', {}, /set delimiter/, { delimiter: ':' }, 0.75],
  'empty fields between spaces': ['spaces.csv', {}, /set delimiter ' '/, { delimiter: ' ' }, 0.75],
  'stray quotes in TSV': ['stray.tsv', {}, /quote 'none'/, { quote: 'none' }, 0.75],
  'a quote that never closes': ['open.csv', {}, /set quote 'none'/, { quote: 'none' }, 0.75],
  'UTF-16 without a mark': ['wide.csv', {}, /set encoding 'utf-16le'/, { encoding: 'utf-16le' }, 0.75],
  'keys in Latin-1': ['latin.csv', { by: ['text'] }, /set encoding/, { encoding: 'latin1' }, 0.75],
  'a header in Latin-1': ['header.csv', { label: 'réel' }, /set encoding/, { encoding: 'latin1' }, 0.75],
  'JSON in Latin-1': ['latin.jsonl', { by: ['text'] }, /set encoding/, { encoding: 'latin1' }, 1],
  'lists of scores': ['triples.jsonl', { metrics: ['accuracy'] }, /set task 'multiclass'/, { task: 'multiclass' }, 0.5],
  'lists of two scores': ['pairs.jsonl', {}, /read the column "score\[1\]"/, { score: 'score[1]' }, 0.75],
  'a prediction that is no class': ['pets.csv', { ...MULTICLASS, predicted: 'predicted', classes: ['cat', 'dog'] }, /set unknownPredictions 'wrong'/, { unknownPredictions: 'wrong' }, 0.5],
  'scores given as predictions': ['fractions.csv', { predicted: 'predicted', metrics: ['accuracy'] }, /give it as a score, with threshold/, { predicted: undefined, score: 'predicted', threshold: 0.5 }, 0.75],
  'several columns of labels': ['tags.csv', { label: ['a', 'b'], predicted: ['p', 'q'], metrics: ['accuracy'] }, /several classes, set task 'multilabel'/, { task: 'multilabel' }, 0.5],
  'lists of labels': ['tags.jsonl', { ...MULTILABEL, predicted: 'predicted' }, /set classes/, { classes: ['a', 'b'] }, 0.5],
  'an empty cell for a list': ['tags.csv', { ...MULTILABEL, predicted: 'predicted', classes: ['a', 'b'] }, /set fill to \[\] for this column/, { fill: { label: '[]' } }, 0.5],
  'a rate for a count of trials': ['rates.csv', { trials: 'shown', metrics: ['logLoss'] }, /set softLabels and weight instead/, { trials: undefined, softLabels: true, weight: 'shown' }, Math.LN2],
  'a metric without its parameter': ['plain.csv', { metrics: ['recallAtFpr'] }, /needs the option fpr/, { fpr: 0.4 }, 0.5],
  'a metric that a sketch cannot bound': ['plain.csv', { mode: 'sketch', metrics: ['ks'] }, /use mode 'exact'/, { mode: 'exact' }, 0.5],
  'a table that a sketch cannot give': ['plain.csv', { mode: 'sketch', include: ['gains'] }, /use mode 'exact'/, { mode: 'exact' }, 0.75],
  'a unit that cuts a group': ['users.csv', { group: 'user', unit: 'day', metrics: ['groupAuc'] }, /set unit to the group/, { unit: 'user' }, 1],
  'two conditions in one': ['plain.csv', { where: ['score>0.2,score<0.5'] }, /each condition on its own/, { where: ['score>0.2', 'score<0.5'] }, 0],
  'a row without a partner, left out': ['ids.csv', JOINED, /missing 'drop' to leave them out/, { missing: 'drop' }, 0.75],
  'a row without a partner, filled': ['ids.csv', JOINED, /set fill to give such rows a value/, { fill: { label: 0 } }, 0.5],
  'inputs of different lengths': ['ids.csv', { ...JOINED, on: undefined, inOrder: true, missing: 'drop' }, /use on$/, { inOrder: undefined, on: 'id' }, 0.75],
};

const firstValue = ({ metrics }) => Object.values(metrics)[0];

test.each(Object.entries(CASES))('%s', async (_, [file, options, advice, remedy, right]) => {
  const resultOf = (all) => evaluateFiles(path(file), all);
  await expect(resultOf(options)).rejects.toMatchObject({ reason: expect.stringMatching(advice) });
  expectClose(firstValue(await resultOf({ ...options, ...remedy })), right);
});

function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = asFlag(name);
    if (value === undefined || typeof value === 'boolean') return value === undefined ? [] : flag;
    if (Array.isArray(value)) return name === 'where' ? value.map((each) => `${flag}=${each}`) : `${flag}=${value}`;
    return `${flag}=${typeof value === 'object' ? Object.entries(value)[0].join('=') : value}`;
  });
}

// Each process takes a while, so the command gets one case for each way of writing a flag.
const OF_COMMAND = [
  'labels that are words',
  'no header',
  'empty fields between spaces',
  'several columns of labels',
  'an empty cell for a list',
];

test.concurrent.each(OF_COMMAND)('the command names a flag that mends %s', async (name) => {
  const [file, options, , remedy, right] = CASES[name];
  const line = (all) => ['eval', file, ...flagsOf(all)];
  const { status, stderr } = await run(line(options));
  const mending = Object.keys(remedy).find((key) => remedy[key] !== undefined);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(asFlag(mending)) });
  expectClose(firstValue(await json(line({ ...options, ...remedy }))), right);
});

describe('of columns in memory', () => {
  const [labels, scores] = [0, 1].map((at) => PLAIN.map((line) => Number(line.split(',')[at])));
  const matrix = { labels: [0, 1], scores: [0.9, 0.1, 0.6, 0.4] };
  const nested = { ...matrix, scores: [matrix.scores.slice(0, 2), matrix.scores.slice(2)] };

  // biome-ignore format: a case is a line
  test.each([
    [/For a table with other names, set label/, { clicked: labels, score: scores }, { label: 'clicked' }, 0.75],
    [/with the classes option/, matrix, { classes: 2 }, 1],
    [/set classes/, nested, { classes: 2 }, 1],
    [/divide them all by one number/, { labels, scores, weights: labels.map(() => 1e308) }, { input: { weights: labels.map(() => 1e8) } }, 0.75],
  ])('%s', async (advice, columns, { input, ...remedy }, right) => {
    const options = { metrics: ['rocAuc'] };
    await expect(evaluate(columns, options)).rejects.toThrow(advice);
    expect(firstValue(await evaluate({ ...columns, ...input }, { ...options, ...remedy }))).toBe(right);
  });

  test.each([
    [/Name it in metrics when making them/, { metrics: ['rocAuc'] }],
    [/set intervals when making them/, { intervals: true }],
    [/name it in include when making them/, { include: ['gains'] }],
    [/set thresholds when making them/, { thresholds: [0.3] }],
  ])('a partial that lacks a state: %s', async (advice, question) => {
    const made = { metrics: ['logLoss'] };
    const ask = (options) => new Evaluator(options).update({ labels, scores }).compute(question);
    expect(() => ask(made)).toThrow(advice);
    expect(ask({ ...made, ...question })).toEqual(await evaluate({ labels, scores }, { ...made, ...question }));
  });
});
