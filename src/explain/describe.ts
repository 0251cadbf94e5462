// A segment in words: its value in each column, as a slice has one, and the conditions of `where` that select it.
import { readOperand } from '../columns/conditions/condition.js';
import { type Cut, rangeNames } from '../columns/cut.js';
import { DAY, Time, timeText } from '../columns/time/time.js';
import type { Clause } from './blocks.js';
import type { Dimension } from './dimensions.js';

interface Described {
  value: string | null;
  /** Empty for a missing value, which meets no condition. */
  where: string[];
}

const spellTime = (seconds: number): string => timeText(new Time('local', seconds));

function describeRange(name: string, low: string | undefined, high: string | undefined): Described {
  const ends = [low && `>=${low}`, high && `<${high}`].filter((end) => end !== undefined);
  return { value: ends.length > 1 ? `[${low},${high})` : ends[0], where: ends.map((end) => name + end) };
}

/** The slices of a `cut` are words, and these are their ends. */
function endsOfCut(word: string, cut: Cut): (string | undefined)[] {
  if (typeof cut !== 'string') {
    const index = rangeNames(cut).indexOf(word);
    return [cut[index - 1]?.toString(), cut[index]?.toString()];
  }
  const start = new Date(`${word}Z`.replace(/^\d+-\d+Z/, `${word}-01Z`));
  const seconds = start.getTime() / 1000;
  const length = { hour: 3600, day: DAY, week: 7 * DAY };
  const end = cut === 'month' ? start.setUTCMonth(start.getUTCMonth() + 1) / 1000 : seconds + length[cut];
  return [spellTime(seconds), spellTime(end)];
}

/** A word matches as text only where it is in quotes, and needs them around a comma or a sign. */
function quoteWord(word: string): string {
  const { number, time, month } = readOperand(word);
  if (/^[\p{L}\p{N}_.-]+$/u.test(word) && (number ?? time ?? month) === undefined) return word;
  if (word === 'true' || word === 'false') return word;
  return word.includes('"') ? `'${word}'` : `"${word}"`;
}

export function describeClause(dimension: Dimension, { first, last }: Clause): Described {
  const { name, cut, edges, values, spellings, words, fine } = dimension;
  if (first >= fine.ordered) {
    const word = words[first - fine.ordered];
    if (word === null) return { value: null, where: [] };
    const [low, high] = cut ? endsOfCut(word, cut) : [];
    return { value: word, where: cut ? describeRange(name, low, high).where : [`${name}=${quoteWord(word)}`] };
  }
  const spell = (value: number): string => (dimension.isTime ? spellTime(value) : String(value));
  if (values && first === last) {
    const value = spellings.get(values[first]) ?? spell(values[first]);
    return { value, where: [`${name}=${value}`] };
  }
  const [low, high] = [edges[first - 1], edges[last]].map((edge) => (edge === undefined ? edge : spell(edge)));
  return describeRange(name, low, high);
}
