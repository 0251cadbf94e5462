import { printable, RanksumError, relocate } from '../../errors.js';
import { MemoryRefusal } from '../../kernel/instantiate.js';

const REASONS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'the gzip data is truncated',
  Z_DATA_ERROR: 'the gzip data is damaged',
};

/** Whatever the system, a decoding library or a reader threw, as an error that names the file if that is to blame. */
export function fileError(error: unknown, file: string): RanksumError {
  if (error instanceof MemoryRefusal) return error;
  if (error instanceof RanksumError) return error.file === undefined ? relocate(error, { file }) : error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  const reason = REASONS[code] ?? `cannot be read: ${printable(String(message))}`;
  return new RanksumError('INVALID_FILE', reason, { file }, { cause: error });
}
