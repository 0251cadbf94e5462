import { type SortKernels, sortWasm } from '../wasm/sort.js';
import { Workspace, Workspaces } from './workspace.js';

export type { Steps } from './workspace.js';

/** An instance of assembly/sort. */
export class Sorter extends Workspace<SortKernels> {
  /** The plan's table that was last copied to SLOT_CURSORS. */
  slotCursors: Uint16Array | undefined;

  constructor(module = sortWasm) {
    super(module);
  }
}

export const sorters = new Workspaces(() => new Sorter());
