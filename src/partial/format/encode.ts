import { listSlices } from '../../columns/slices.js';
import { pieceRanges } from '../../state/checks.js';
import { type Facts, readBits, readCounts } from '../facts.js';
import type { SourceRecord } from '../sources.js';
import { COUNTS, type Held, listStates } from '../tally.js';
import type { Frame } from './frames.js';

const SLICES_A_FRAME = 2048;

/** Sources that share their filters are stored together. */
function* encodeSources(sources: Iterable<SourceRecord>): Iterable<Frame> {
  const byFilters = new Map<SourceRecord['filters'], SourceRecord[]>();
  for (const { filters, ...source } of sources) {
    if (!byFilters.has(filters)) byFilters.set(filters, []);
    byFilters.get(filters)?.push(source);
  }
  for (const [filters, all] of byFilters)
    for (const range of pieceRanges(all.length))
      yield { head: { kind: 'sources', filters, sources: all.slice(...range) }, arrays: [] };
}

function* encodeFacts(facts: Facts): Iterable<Frame> {
  for (const name of facts.keys()) {
    const counts = readCounts(facts, name);
    const [keys, values] = [[...counts.keys()], Float64Array.from(counts.values())];
    for (const range of pieceRanges(counts.size))
      yield { head: { kind: 'counts', name, keys: keys.slice(...range) }, arrays: [values.subarray(...range)] };
    for (const [key, bits] of readBits(facts, name)) yield { head: { kind: 'bits', name, key }, arrays: [bits] };
  }
}

/** All the frames of a partial. `header` describes its job. */
export function* encodePartial(header: object, sources: Iterable<SourceRecord>, held: Held[]): Iterable<Frame> {
  yield { head: { kind: 'header', ...header }, arrays: [] };
  yield* encodeSources(sources);
  for (const [tally, recipe] of held) {
    const { labels, scoreBytes, droppedRows, filteredRows, notes, origins, counts } = tally;
    const totals = { labels: labels.binary, booleans: labels.booleans, droppedRows, filteredRows, notes, origins };
    yield { head: { kind: 'tally', ...totals, scoreBytes }, arrays: [] };
    yield* encodeFacts(tally.facts);
    const slices = listSlices(tally.slices);
    for (const range of pieceRanges(slices.length, SLICES_A_FRAME)) {
      const arrays = COUNTS.map((name) => counts[name].subarray(...range));
      yield { head: { kind: 'slices', slices: slices.slice(...range) }, arrays };
    }
    for (const [state, [kind, data, spec]] of listStates(tally, recipe).entries())
      for (const { head, arrays } of kind.encode(data, spec))
        yield { head: { kind: 'state', state, piece: head }, arrays };
  }
  yield { head: { kind: 'end' }, arrays: [] };
}
