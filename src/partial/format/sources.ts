import { RanksumError } from '../../errors.js';
import { isPlainObject } from '../../options/rules.js';
import { OPTIONS } from '../../options/table.js';
import { expectThat, isTexts, pieceRanges } from '../../state/checks.js';
import { type Filter, parseFilter, type SourceRecord } from '../sources.js';
import type { Frame, FrameReader } from './frames.js';

/** Sources that share their filters are stored together. */
export function* encodeSources(sources: Iterable<SourceRecord>): Generator<Frame['head']> {
  const byFilters = new Map<SourceRecord['filters'], SourceRecord[]>();
  for (const { filters, ...source } of sources) {
    if (!byFilters.has(filters)) byFilters.set(filters, []);
    byFilters.get(filters)?.push(source);
  }
  for (const [filters, all] of byFilters)
    for (const [from, to] of pieceRanges(all.length)) yield { kind: 'sources', filters, sources: all.slice(from, to) };
}

function isFilter(json: unknown): json is Filter {
  const { where, timeZone, fill } = Object(json);
  const hasZone = timeZone === undefined || OPTIONS.timeZone.rule.accepts(timeZone);
  if (!isTexts(where) || !hasZone || !isPlainObject(fill)) return false;
  try {
    parseFilter(json as Filter);
    return true;
  } catch (error) {
    if (error instanceof RanksumError) return false;
    throw error;
  }
}

function isSource(json: unknown): json is SourceRecord {
  const { id, name = '', folders = {} } = Object(json);
  return typeof id === 'string' && typeof name === 'string' && isPlainObject(folders);
}

/** Reads the frames of sources that come next. */
export function decodeSources(frames: FrameReader, targets: number): SourceRecord[] {
  const found: SourceRecord[] = [];
  while (frames.peek().head.kind === 'sources') {
    const { filters, sources } = frames.read().head;
    const areFilters = Array.isArray(filters) && filters.length === targets && filters.every(isFilter);
    expectThat(
      (filters === undefined || areFilters) && Array.isArray(sources) && sources.every(isSource),
      'its sources are',
    );
    for (const { id, name, folders } of sources)
      found.push({ id, name, folders, filters: filters as SourceRecord['filters'] });
  }
  return found;
}
