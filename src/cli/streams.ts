import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { escapeCiCommands, printable } from '../errors.js';

/** Settles once the system has the whole chunk, so that the process may then exit. */
export async function writeTo(stream: NodeJS.WriteStream & { fd: number }, chunk: string | Uint8Array): Promise<void> {
  // A terminal or a pipe is a socket. To a file, Node's stream writes once and ignores how much the disk took.
  const { fd } = stream;
  if (!(stream instanceof Socket)) return writeFileSync(fd, chunk);
  await new Promise<void>((resolve, reject) => stream.write(chunk, (error) => (error ? reject(error) : resolve())));
}

/** Text for a reader who may leave early, as `head` does. That is no failure, and must not hide a gate's. */
export async function print(text: string): Promise<void> {
  await writeTo(process.stdout, text).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

export function complain(message: string): void {
  const lines = message.trimEnd().split('\n').map(printable);
  process.stderr.write(escapeCiCommands(`ranksum: ${lines.join('\n')}\n`));
}
