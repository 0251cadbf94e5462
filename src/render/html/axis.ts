export interface ChartAxis {
  label: string;
  /** Where a value lies along the axis, from 0 to 1. */
  place: (value: number) => number;
  ticks: { value: number; text: string }[];
}

function tickText(value: number): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(10));
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? rounded.toExponential() : String(rounded);
}

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least * (1 - 1e-9)) ?? 10);
}

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

/** A range that holds the finite values with a margin, and is never empty. */
export function paddedRange(values: readonly number[]): [number, number] {
  const finite = values.filter((value) => Math.abs(value) < 1e300);
  if (finite.length === 0) return [0, 1];
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const margin = Math.max((high - low) * 0.06, Math.abs(low) * 1e-9) || 1;
  return [low - margin, high + margin];
}

export function linearAxis([low, high]: number[], label = '', steps = 5, write = tickText): ChartAxis {
  return {
    label,
    place: (value) => (value - low) / (high - low),
    ticks: multiples(roundStep((high - low) / steps), low, high).map((value) => ({ value, text: write(value) })),
  };
}

/** An axis of few decades has ticks between the powers of ten. */
const LOG_TICKS = [
  { under: 1.7, factors: [1, 2, 5] },
  { under: 2.7, factors: [1, 3] },
];

export function logAxis([low, high]: number[], label: string): ChartAxis {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  const decades = multiples(Math.ceil((to - from) / 5), Math.floor(from), to);
  const { factors } = LOG_TICKS.find(({ under }) => to - from < under) ?? { factors: [1] };
  const values = decades.flatMap((decade) => factors.map((factor) => factor * 10 ** decade));
  return {
    label: `${label} (log scale)`,
    place: (value) => (Math.log10(value) - from) / (to - from),
    ticks: values.filter((value) => value >= low && value <= high).map((value) => ({ value, text: tickText(value) })),
  };
}

/** What lies beyond an axis is drawn at its end. */
export const clamped = (place: number): number => (place > 0 ? Math.min(1, place) : 0);

/** A place as an SVG length. */
export const percent = (place: number): string => `${Number((100 * clamped(place)).toFixed(1))}%`;
