// pg's cursors, known by their shape. One that is left open hangs its client's next query.
import type { Item } from './field.js';

export interface Cursor {
  /** Null while it waits behind the client's other queries. */
  connection: unknown;
  read(rows: number): Promise<Item[]>;
  close(): Promise<void>;
}

const ROWS_IN_READ = 10_000;

export function isCursor(value: unknown): value is Cursor {
  const { submit, read, close } = (value ?? {}) as Record<string, unknown>;
  return [submit, read, close].every((method) => typeof method === 'function');
}

export async function* cursorRows(cursor: Cursor): AsyncGenerator<Item> {
  for (let rows = await cursor.read(ROWS_IN_READ); rows.length > 0; rows = await cursor.read(ROWS_IN_READ)) yield* rows;
}

/** Closing does nothing before a cursor's turn has come, so a read waits for that. Its turn may never come: do not await it. */
export async function closeCursor(cursor: Cursor): Promise<void> {
  try {
    if (!cursor.connection) await cursor.read(1);
    await cursor.close();
  } catch {
    // A cursor that has failed has freed its client.
  }
}
