// Users keep their partials. If a test here fails, the source is wrong: never write these files again.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../dist/index.js';
import { evaluatorOf } from '../api/shards.js';
import { expectClose } from '../naive/assertions.js';
import { framesOf, partialOf, versionOf } from './container.js';
import { frozen, frozenFile, samples } from './samples.js';

function revive(key, value) {
  if (key === 'message') return undefined;
  return ['NaN', 'Infinity', '-Infinity'].includes(value) ? Number(value) : value;
}

describe.each(Object.entries(samples))('the version 1 partial %s', (name, [options, columns]) => {
  test('gives the report that it gave when it was written', () => {
    const report = Evaluator.deserialize(frozen(name)).compute();
    // The wording of a note may change.
    for (const { notes } of [report, ...report.slices]) for (const note of notes) delete note.message;
    expectClose(report, JSON.parse(readFileSync(frozenFile(`${name}.json`), 'utf8'), revive));
  });

  test("merges with today's, and takes more rows", () => {
    const mixed = Evaluator.deserialize(frozen(name)).merge(evaluatorOf(options, columns)).update(columns);
    expectClose(mixed.compute(), evaluatorOf(options, columns, columns, columns).compute());
  });

  test("and today's are both in the documented container", () => {
    for (const bytes of [frozen(name), evaluatorOf(options, columns).serialize()]) {
      expect(partialOf(framesOf(bytes), versionOf(bytes)).equals(bytes)).toBe(true);
    }
  });
});
