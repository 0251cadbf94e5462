import { quote, RanksumError } from '../../errors.js';
import type { Format } from './types.js';

const FORMATS: readonly Format[] = ['csv', 'tsv', 'jsonl', 'parquet', 'arrow'];

const EXTENSIONS: [RegExp, Format][] = [
  [/\.csv$/, 'csv'],
  [/\.(tsv|tab)$/, 'tsv'],
  [/\.(jsonl|ndjson|json)$/, 'jsonl'],
  [/\.(parquet|pq)$/, 'parquet'],
  [/\.(arrows?|feather|ipc)$/, 'arrow'],
];

/** First bytes, in hexadecimal. Each has a byte that no header row has, so they outrank the file's name. */
const SIGNATURES: [RegExp, Format][] = [
  [/^50415231(15|00)/, 'parquet'],
  [/^(4152524f57310000|ffffffff)/, 'arrow'],
];

const UNSUPPORTED: [RegExp, string][] = [
  [/^(fffe|feff)/, 'the text is UTF-16: save it as UTF-8'],
  [/^504b0304/, 'this is a zip archive or an Excel workbook: unpack it, or save it as CSV'],
  [/^(28b52ffd|fd377a58|425a683.314159|04224d18)/, 'only gzip is unpacked: decompress this file into standard input'],
  [/^8952414e4b53554d/, 'this is a stored partial, not a table of predictions: give it to ranksum merge'],
  [/^46454131/, 'this is Feather version 1: write it again as version 2'],
];

function firstMatch<Value>(table: [RegExp, Value][], text: string): Value | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

export function checkFormat(format: Format | undefined): void {
  if (format === undefined || FORMATS.includes(format)) return;
  throw new RanksumError('INVALID_OPTION', `format must be one of ${FORMATS.join(', ')}, not ${quote(format)}`);
}

/** The format of an input: the one asked for, else by its signature, its extension or its first character. */
export function formatOf(name: string, head: Buffer, asked: Format | undefined): Format {
  const signature = head.toString('hex', 0, 8);
  const refusal = firstMatch(UNSUPPORTED, signature);
  if (refusal !== undefined) throw new RanksumError('INVALID_FILE', refusal);
  const signed = firstMatch(SIGNATURES, signature);
  if (signed && asked && signed !== asked)
    throw new RanksumError('INVALID_FILE', `its format is ${signed}, not ${asked}`);
  return (
    asked ??
    signed ??
    firstMatch(EXTENSIONS, name.toLowerCase().replace(/\.gz$/, '')) ??
    (/^[\s[]*\{/.test(head.toString()) ? 'jsonl' : 'csv')
  );
}
