// Node takes about 4 ms to load the code behind `process.stdout`, so a file or a pipe is written to directly.
import { fstatSync, write } from 'node:fs';
import { promisify } from 'node:util';
import { escapeCiCommands, printable } from '../errors.js';

const DESCRIPTORS = { stdout: 1, stderr: 2 };
type StreamName = keyof typeof DESCRIPTORS;

export function isTerminal(name: StreamName): boolean {
  return fstatSync(DESCRIPTORS[name]).isCharacterDevice() && process[name].isTTY;
}

/** Settles once the system has the whole chunk, so that the process may then exit. */
export async function writeTo(name: StreamName, chunk: string | Uint8Array): Promise<void> {
  let rest = chunk;
  try {
    while (rest.length > 0 && !isTerminal(name)) {
      // A string is passed as it is, since making a buffer takes longer than writing it.
      const { bytesWritten } = await promisify(write)(DESCRIPTORS[name], rest as string);
      rest = bytesWritten === Buffer.byteLength(rest) ? '' : Buffer.from(rest).subarray(bytesWritten);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  if (rest.length === 0) return;
  // Only the stream can wait for a full pipe that does not block, or write Unicode to a Windows console.
  await new Promise<void>((resolve, reject) => {
    process[name].once('error', reject);
    process[name].write(rest, (error) => (error ? reject(error) : resolve(void process[name].off('error', reject))));
  });
}

/** Text for a reader who may leave early, as `head` does. That is no failure, and must not hide a gate's. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let written: Promise<void> | undefined;
  try {
    // Each piece is made while the one before it is being written.
    for (const piece of pieces) {
      await written;
      written = writeTo('stdout', piece);
    }
    await written;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

/** Where even this cannot be written, the exit status is all that is left to say. */
export async function complain(message: string): Promise<void> {
  const lines = message.trimEnd().split('\n').map(printable);
  await writeTo('stderr', escapeCiCommands(`ranksum: ${lines.join('\n')}\n`)).catch(() => {});
}
