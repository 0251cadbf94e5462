import { follow } from '../../../columns/paths.js';
import { isNumeric } from '../../../columns/request.js';
import { objectsOf, vectorOf } from '../../../columns/vector.js';
import { option, RanksumError } from '../../../errors.js';
import { BatchBuilder } from '../batch.js';
import { RowLines } from '../text/row-lines.js';
import type { FileBatch, ReadOptions, Seam } from '../types.js';
import { type Objects, readObjects } from './objects.js';
import { pathOf } from './parse.js';
import type { JsonLinesPart } from './plan.js';

/** Bytes that are not UTF-8 do no harm in a field that is not read. */
function checkDecoded({ objects, lines }: Objects, { bindings }: JsonLinesPart, { columns }: ReadOptions): void {
  for (const [index, binding] of bindings.entries()) {
    if (!('field' in binding)) continue;
    const path = pathOf(binding);
    const row = objects
      .map((object) => follow(object, path))
      .findIndex((value) => typeof value === 'string' && value.includes('\ufffd'));
    if (row < 0) continue;
    const place = { line: lines[row], column: columns[index].name, option: 'encoding' };
    throw new RanksumError('INVALID_FILE', `the text is not UTF-8: set ${option('encoding')} to the file's own`, place);
  }
}

export function* readJsonLines(
  file: string,
  part: JsonLinesPart,
  options: ReadOptions,
  after?: Seam,
): Generator<FileBatch, Seam> {
  const keys = part.bindings.flatMap((binding, index) =>
    'field' in binding && !isNumeric(options.columns[index]) ? [pathOf(binding)] : [],
  );
  const rowLines = new RowLines();
  const batch = new BatchBuilder(part.bindings, options, { file, lines: rowLines });
  const seam = readObjects(part, after, options, keys, (parsed) => {
    const { objects, lines } = parsed;
    if (!parsed.isUtf8) checkDecoded(parsed, part, options);
    for (let row = 0; row < lines.length; row++) rowLines.add(batch.rows + row, lines[row]);
    batch.add(objects.length, (field) =>
      vectorOf(objectsOf(objects.map((object) => (Object.hasOwn(object, field) ? object[field] : null)))),
    );
    return true;
  });
  yield* batch.finish();
  return seam;
}
