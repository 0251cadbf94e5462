import { printable, RanksumError, relocate } from '../../errors.js';

export { truncated } from '../../errors.js';

const REASONS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'the gzip data is truncated',
  Z_DATA_ERROR: 'the gzip data is damaged',
};

/** The reason, where WebAssembly got no memory for one of our kernels or for a library's. No file is to blame for that. */
function memoryRefusal(error: unknown): string | undefined {
  if (error instanceof RanksumError) return error.reason.startsWith('WebAssembly') ? error.wording : undefined;
  if (!(error instanceof RangeError && error.message.startsWith('WebAssembly'))) return undefined;
  return 'WebAssembly was refused memory: lift any ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler';
}

/** Whatever the system, a decoding library or a reader threw, as an error that names the file. */
export function fileError(error: unknown, file: string): RanksumError {
  const refusal = memoryRefusal(error);
  if (refusal !== undefined) return new RanksumError('LIMIT_EXCEEDED', refusal, {}, { cause: error });
  if (error instanceof RanksumError) return error.file === undefined ? relocate(error, { file }) : error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  const reason = REASONS[code] ?? `cannot be read: ${printable(String(message))}`;
  return new RanksumError('INVALID_FILE', reason, { file }, { cause: error });
}
