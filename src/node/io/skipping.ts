// Leaves out the files in `column=value` folders that a job's filter excludes.
import { dirname } from 'node:path';
import { folded } from '../../columns/paths.js';
import type { Input } from './inputs.js';

/** Whether a file in these folders holds no row that is wanted. */
export type Skips = (folders: Input['partition']) => boolean;

/**
 * A file's own column wins over a folder of that name, so `ownColumns` is asked for those of one file in each folder that
 * would be skipped. One job wrote the files of a folder, so that file speaks for the others.
 */
export async function withoutSkipped(
  inputs: readonly Input[],
  skips: Skips,
  ownColumns: (input: Input) => Promise<string[] | undefined>,
): Promise<Input[]> {
  // A folder that all the files lie in may only be where the data is kept, so it is not held against them.
  const common = [...inputs[0].partition]
    .filter(([name, value]) => inputs.every(({ partition }) => partition.get(name) === value))
    .map(([name]) => folded(name));
  const isExcluded = ({ partition }: Input, own: string[] = []): boolean => {
    const ignored = [...common, ...own.map(folded)];
    return skips(new Map([...partition].filter(([name]) => !ignored.includes(folded(name)))));
  };
  const ownByFolder = new Map<string, string[] | undefined>();
  const kept: Input[] = [];
  for (const input of inputs) {
    const folder = dirname(input.path);
    const maySkip = input.file !== undefined && isExcluded(input);
    if (maySkip && ownByFolder.get(folder) === undefined) ownByFolder.set(folder, await ownColumns(input));
    if (!maySkip || !isExcluded(input, ownByFolder.get(folder))) kept.push(input);
  }
  return kept;
}
