import { printable } from '../errors.js';

const DECIMALS = 6;
const KEY_LENGTH = 60;

export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return 'undefined';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e3)) return value.toFixed(DECIMALS);
  return size >= 1e3 && size < 1e12 ? value.toFixed(2) : value.toExponential(3);
}

export function formatDifference(value: number): string {
  return `${value > 0 ? '+' : ''}${formatNumber(value)}`;
}

/** Rows or, with weights, their sum. Intl would add its start-up to every run. */
export function formatCount(count: number): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : formatNumber(count);
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Rounded outwards, so that what is printed still holds the exact value. */
export function formatBounds(bounds: readonly [number, number] | undefined): string {
  if (bounds === undefined || bounds.some(Number.isNaN)) return '';
  const rounded = (value: number, outwards: number) => {
    const nearest = Number(value.toFixed(DECIMALS));
    const isInside = (nearest - value) * outwards < 0;
    return (isInside ? nearest + outwards * 10 ** -DECIMALS : nearest).toFixed(DECIMALS);
  };
  return `[${rounded(bounds[0], -1)}, ${rounded(bounds[1], 1)}]`;
}

/** Users' text, printable and short. The middle goes, since long names tend to differ at one of their ends. */
export function formatText(text: string, length = KEY_LENGTH): string {
  const shown = printable(text);
  if (shown.length <= length) return shown;
  return `${shown.slice(0, length / 2)}…${shown.slice(1 - length / 2)}`.replace(/\p{Surrogate}/gu, '');
}

export function formatSlice(by: Record<string, string | null>): string {
  return Object.entries(by)
    .map(([name, value]) => `${formatText(name)}${value === null ? ' is null' : `=${formatText(value)}`}`)
    .join(', ');
}
