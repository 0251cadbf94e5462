// A bundler may move this code away from the worker's file, and Piscina breaks if it is bundled, since it needs files of
// its own. So both are found at run time, by calls that no bundler follows. The command's bundle replaces this module.
import type { Piscina } from 'piscina';

export interface WorkerFile {
  path: string;
  loadPiscina(): typeof Piscina;
}

/**
 * The build puts this in a comment of the worker, since a program may have a worker.js of its own, which must not be run.
 * With `\s`, a bundle that holds only this module does not match.
 */
const MARK = /\*!\sranksum's worker/;

function search(): WorkerFile | undefined {
  try {
    const load = process.getBuiltinModule('node:module').createRequire(import.meta.url);
    const [path, piscina] = ['./worker.js', 'piscina'].map((name) => load.resolve(name));
    if (!MARK.test(process.getBuiltinModule('node:fs').readFileSync(path, 'latin1'))) return undefined;
    return { path, loadPiscina: () => load(piscina) };
  } catch {
    return undefined;
  }
}

let found: { file?: WorkerFile } | undefined;

/** Gives nothing where no worker can be started. */
export function findWorkerFile(): WorkerFile | undefined {
  found ??= { file: search() };
  return found.file;
}
