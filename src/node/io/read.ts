import { fileError } from './file-error.js';
import type { Split } from './split.js';
import type { FileBatch, ReadOptions, Seam } from './types.js';

/** Decodes a split, with the options that it was planned with. */
export async function* readSplit(
  { file, part, after, scope }: Split,
  options: ReadOptions,
): AsyncGenerator<FileBatch, Seam | undefined> {
  try {
    switch (part.format) {
      case 'csv':
        return yield* (await import('./csv/read.js')).readCsv(file, part, options, after);
      case 'jsonl':
        return yield* (await import('./jsonl/read.js')).readJsonLines(file, part, options, after);
      case 'nested':
        return yield* (await import('./nested-json.js')).readNestedJson(file, part, options);
      case 'npy':
        return yield* (await import('./npy.js')).readNpy(file, part, options);
      case 'parquet':
        return yield* (await import('./parquet/read.js')).readParquet(file, part, options, scope);
      case 'arrow':
        return yield* (await import('./arrow/read.js')).readArrow(file, part, options, scope);
    }
  } catch (error) {
    throw fileError(error, file);
  }
}
