import { expect, test } from 'vitest';
import { evaluate } from '../../dist/index.js';

async function listSlices(by, slices) {
  const labels = Object.values(by)[0].map((_, row) => row % 2);
  const report = await evaluate({ labels, scores: labels, by }, { metrics: ['rocAuc'], slices });
  return report.slices.map((slice) => Object.values(slice.by));
}

test.each([
  ['short ids', ['0', '9', '10', '9999999999', null]],
  ['long ids', ['9', '10000000000', '9007199254740992', '9007199254740993', null]],
  ['signed numbers', ['-10', '-2', '0.5', '3', null]],
  ['texts', ['10', '9', 'B', 'a', null]],
])('slices of %s ascend, with null last', async (_, values) => {
  expect(await listSlices({ key: values.toReversed() })).toEqual(values.map((value) => [value]));
  const pairs = values.flatMap((first) => values.map((second) => [first, second]));
  const rows = pairs.map((_, row) => pairs[(7 * row + 3) % pairs.length]);
  const by = { first: rows.map(([first]) => first), second: rows.map(([, second]) => second) };
  expect(await listSlices(by, [['first', 'second']])).toEqual(pairs);
});
