export interface GateParts {
  side?: 'baseline' | 'candidate';
  /** A metric, `rows` or `droppedShare`. */
  name: string;
  end?: 'low' | 'high';
  limit: number;
  isRelative: boolean;
}

const GATE = /^(?:(baseline|candidate)\.)?(.*?)(?:\.(low|high))?\s*[<>]=?(.*?)(%?)$/;

/** Reads the text of a gate that has been judged, and so is well formed. */
export function partsOf(gate: string): GateParts {
  const [, side, name, end, limit, percent] = GATE.exec(gate.trim()) ?? [];
  return { side, name, end, limit: Number(limit), isRelative: percent === '%' } as GateParts;
}

/** Whether a comparison's gate is on candidate − baseline. */
export function isOfDifference({ side, name }: GateParts): boolean {
  return side === undefined && name !== 'rows' && name !== 'droppedShare';
}
