import { RanksumError } from '../../errors.js';
import { findEncoding } from './text/encoding.js';
import type { Format } from './types.js';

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
  [/^934e554d5059/, 'npy'],
];

const EXPORT = 'which is not read: export its rows as Parquet or CSV';
const UNPACK = 'and only gzip and ZSTD are unpacked: decompress it into standard input';

/** First bytes, in hexadecimal, and what they show a file to be. */
const UNSUPPORTED: [RegExp, string][] = [
  [/^504b0304/, 'a zip archive, such as an Excel workbook (.xlsx) or a NumPy .npz: unpack it, or save it as CSV'],
  [/^d0cf11e0/, 'an Excel workbook (.xls): save it as CSV'],
  [/^fd377a58/, `packed with xz, ${UNPACK}`],
  [/^425a683.314159/, `packed with bzip2, ${UNPACK}`],
  [/^04224d18/, `packed with LZ4, ${UNPACK}`],
  [/^(ff060000734e61|82534e41505059)/, `packed with Snappy, ${UNPACK}`],
  [/^377abcaf271c/, `a 7z archive, ${UNPACK}`],
  [/^.{514}7573746172(00|202000)/, 'a tar archive: unpack it, and give the folder'],
  [/^8952414e4b53554d/, 'a stored partial, not a table of predictions: give it to ranksum merge'],
  [/^46454131/, 'Feather version 1: write it again as version 2'],
  // A header may begin with ORC too, but has no control character after it.
  [/^4f5243(..){0,16}0[02-8]/, `an ORC file, ${EXPORT}`],
  [/^4f626a01(..){0,16}6176726f2e|^4f626a010[2-8]/, `an Avro file, ${EXPORT}`],
  [/^800[2-5]/, `a Python pickle, ${EXPORT}`],
  [/^53514c69746520666f726d6174203300/, `an SQLite database, ${EXPORT}`],
  [/^.{16}4455434b..00/, `a DuckDB database, ${EXPORT}`],
  [/^894844460d0a/, `an HDF5 file, ${EXPORT}`],
  [/^(5244583.0a)?580a000000/, `an R data file (.rds or .RData), ${EXPORT}`],
  [/^53455106/, `a Hadoop SequenceFile, ${EXPORT}`],
  [/^255044462d312e/, `a PDF document, ${EXPORT}`],
];

/** Enough for every signature, and to pass the spaces at the start of JSON. */
export const SIGNATURE_BYTES = 512;

function firstMatch<Value>(table: [RegExp, Value][], text: string): Value | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

/** The format of an input: the one asked for, else by its signature, its extension or its first character. */
export function detectFormat(name: string, head: Buffer, given: Format | undefined, encoding: string): Format {
  // A run and its judgments may each be in any format, so 'trec' only says how to read delimited text.
  const asked = given === 'trec' ? undefined : given;
  const signature = head.toString('hex');
  const signed = firstMatch(SIGNATURES, signature);
  const refusal = signed ? undefined : firstMatch(UNSUPPORTED, signature);
  if (refusal !== undefined) throw new RanksumError('INVALID_FILE', `this is ${refusal}`);
  if (signed && asked && signed !== asked)
    throw new RanksumError('INVALID_FILE', `its format is ${signed}, not ${asked}`);
  if (asked === 'npy' && !signed) throw new RanksumError('INVALID_FILE', 'it does not begin as a .npy file does');
  return (
    asked ??
    signed ??
    firstMatch(EXTENSIONS, name.toLowerCase().replace(/\.(gz|zstd?)$/, '')) ??
    (/^[\s[]*\{/.test(new TextDecoder(findEncoding(head, encoding)).decode(head)) ? 'jsonl' : 'csv')
  );
}
