import { spell } from '../errors.js';
import type { Note } from '../results.js';

const warned = new Set<string>();

/** A function has no notes, so it warns of each cause once. `name` is the function's. */
export function warn(name: string, { code, message }: Note): void {
  const text = `${name}: ${spell(message)}`;
  // Counts and values differ from call to call, but the cause does not.
  const cause = `${code} ${text.replace(/"[^"]*"|[\d.]+| rows?\b/g, '')}`;
  if (warned.has(cause)) return;
  warned.add(cause);
  if (globalThis.process?.emitWarning) globalThis.process.emitWarning(text, { type: 'RanksumWarning', code });
  else console.warn(`RanksumWarning: ${text}`);
}
