// Labels that no row matches, and labels that two inputs have.
import { expect, test } from 'vitest';
import { workspace } from '../../cli/command.js';
import { folderOf } from '../io/reading.js';

const { run, json } = workspace({
  'truth.csv': 'id,label\n1,1\n2,0\n3,1\n4,0\n',
  'keyless.csv': 'id,label\n1,1\n2,0\n,1\n',
  'easy.csv': 'id,score\n1,.9\n2,.1\n',
  'hard.csv': 'id,score\n3,.2\n4,.8\n',
  'none.csv': 'id,score\n',
  'all.csv': 'id,score\n1,.9\n2,.1\n3,.2\n4,.8\n',
  'agrees.csv': 'id,score,label\n1,.9,True\n2,.1,False\n3,.2,True\n4,.8,False\n',
  'guesses.csv': 'id,score,label\n1,.9,1\n2,.1,0\n3,.2,0\n4,.8,1\n',
  'labelled.csv': 'id,label\n1,1\n2,0\n',
});

const days = folderOf({ 'day=1/a.csv': 'id,score\n1,.9\n2,.1\n', 'day=2/a.csv': 'id,score\n3,.2\n4,.8\n' });
const JOIN = '--join truth=truth.csv --on id --metrics rocAuc';
const refusal = (message) => ({ status: 2, stderr: expect.stringMatching(message) });

test('labels that no row matches are refused, unless that is meant', async () => {
  expect(await run(`eval easy.csv ${JOIN}`)).toMatchObject(
    refusal(/2 of these 4 labels.*truth.csv:4.*--unused-labels/),
  );
  expect(await run('eval easy.csv --join truth=keyless.csv --on id')).toMatchObject(
    refusal(/1 of these 3 labels.*keyless.csv:4/),
  );
  expect((await json(`eval easy.csv ${JOIN} --unused-labels ignore`)).rows).toBe(2);
});

test.each([
  ['a filter', `all.csv ${JOIN} --where id<3`],
  ['skipped folders', `${days} ${JOIN} --where day=1`],
  ['a joined input without labels', 'labelled.csv --join p=all.csv --on id'],
])('%s leaves none unused', async (_, line) => {
  expect((await json(`eval ${line}`)).rows).toBe(2);
});

test('shards are judged when they are merged, over them all', async () => {
  for (const name of ['easy', 'hard', 'none'])
    expect((await run(`partial ${name}.csv ${JOIN} --output ${name}.part`)).status).toBe(0);
  expect((await json('merge easy.part hard.part none.part')).metrics.rocAuc).toBe(0.75);
  expect(await run('merge easy.part none.part')).toMatchObject(refusal(/2 of the 4 labels.*--unused-labels/));
  expect((await json('merge easy.part --unused-labels ignore')).rows).toBe(2);

  await run('partial none.csv --join truth=labelled.csv --on id --metrics rocAuc --output other.part');
  expect(await run('merge easy.part hard.part other.part')).toMatchObject(refusal(/2 of the 2 labels/));
});

test('a label that two inputs have must agree in every row, or be named by its input', async () => {
  expect((await json(`eval agrees.csv ${JOIN}`)).metrics.rocAuc).toBe(0.75);
  expect(await run(`eval guesses.csv ${JOIN}`)).toMatchObject(refusal(/guesses.csv:4.*"own.label" or "truth.label"/));
  expect((await json(`eval guesses.csv ${JOIN} --label truth.label`)).metrics.rocAuc).toBe(0.75);
  expect((await json(`eval guesses.csv ${JOIN} --label own.label --where truth.id>0`)).metrics.rocAuc).toBe(1);
});
