// What `cut` makes slices of, and how they are named.

export const SPANS = ['hour', 'day', 'week', 'month'] as const;
export type Span = (typeof SPANS)[number];

/** The edges of ranges of a number, or a span of time. */
export type Cut = readonly number[] | Span;
export type Cuts = Readonly<Record<string, Cut>>;

export function findCut(cuts: Cuts | undefined, name: string): Cut | undefined {
  return cuts && Object.hasOwn(cuts, name) ? cuts[name] : undefined;
}

/** The names of the ranges, in ascending order. */
export function rangeNames(edges: readonly number[]): string[] {
  const inner = edges.slice(1).map((edge, index) => `[${edges[index]},${edge})`);
  return [`<${edges[0]}`, ...inner, `>=${edges.at(-1)}`];
}
