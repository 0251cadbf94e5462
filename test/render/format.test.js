import { expect, test } from 'vitest';
import { formatSlice } from '../../dist/render/format.js';

test.each([
  ['<23', 'age<23'],
  ['>=40', 'age>=40'],
  ['[23,40)', 'age=[23,40)'],
  ['<b>', 'age=<b>'],
])('the slice %s is shown as %s, and exported after an equals sign', (age, shown) => {
  expect([formatSlice({ age }), formatSlice({ age }, true)]).toEqual([shown, `age=${age}`]);
});
