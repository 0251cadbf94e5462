// Table formats and streaming sinks keep replaced, deleted or unfinished rows in their folders, and only their logs
// tell those from the live ones.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const STREAMING_SINK = 'a Spark streaming sink';

const MARKS = [
  ['_delta_log', 'a Delta Lake table'],
  ['.hoodie', 'a Hudi table'],
  ['_spark_metadata', STREAMING_SINK],
];

function isIceberg(folder: string): boolean {
  const metadata = join(folder, 'metadata');
  try {
    return existsSync(metadata) && readdirSync(metadata).some((name) => /\.metadata\.json(\.gz)?$/.test(name));
  } catch {
    // It is a file, or not ours to read.
    return false;
  }
}

/** What a folder is the root of, if anything. */
export function tableAt(folder: string): string | undefined {
  const marked = MARKS.find(([mark]) => existsSync(join(folder, mark)))?.[1];
  return marked ?? (isIceberg(folder) ? 'an Iceberg table' : undefined);
}
