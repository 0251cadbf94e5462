import { printable } from '../errors.js';

/** Settles once the system has the chunk, so that the process may then exit. */
export function writeTo(stream: NodeJS.WriteStream, chunk: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => stream.write(chunk, (error) => (error ? reject(error) : resolve())));
}

/** Text for a reader who may leave early, as `head` does. That is no failure, and must not hide a gate's. */
export async function print(text: string): Promise<void> {
  await writeTo(process.stdout, text).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

export function complain(message: string): void {
  process.stderr.write(`ranksum: ${message.trimEnd().split('\n').map(printable).join('\n')}\n`);
}
