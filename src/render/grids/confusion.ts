import type { ConfusionMatrix } from '../../results.js';
import { formatCount, formatText } from '../format.js';
import { type Grid, type GridOptions, largest, leftOut } from './grid.js';

const MAX_CLASSES = 20;
const NAME_LENGTH = 24;

export function classSizes({ counts }: ConfusionMatrix): number[] {
  return counts.map((row) => row.reduce((sum, count) => sum + count, 0));
}

/** Small probabilities, such as those of clicks, never reach the default threshold. */
function thresholdAdvice({ classes, counts }: ConfusionMatrix): string[] {
  const isOneSided = classes.length === 2 && [0, 1].some((predicted) => counts.every((row) => row[predicted] === 0));
  return isOneSided ? ['Every row gets the same prediction. For scores, --threshold sets the cut-off.'] : [];
}

export function confusionGrid(confusion: ConfusionMatrix = { classes: [], counts: [] }, { digits }: GridOptions): Grid {
  const { classes, counts } = confusion;
  const sizes = classSizes(confusion);
  const shown = largest(sizes, MAX_CLASSES);
  const name = (index: number) => formatText(classes[index], NAME_LENGTH);
  return {
    title: 'Confusion matrix',
    kinds: ['name', ...shown.map(() => 'number' as const)],
    header: ['truth \\ predicted', ...shown.map(name)],
    rows: shown.map((truth) => [
      name(truth),
      ...shown.map((predicted) => formatCount(counts[truth][predicted], digits)),
    ]),
    shades: shown.map((truth) => shown.map((predicted) => counts[truth][predicted] / sizes[truth] || 0)),
    footnotes: [...leftOut(shown.length, classes.length, 'classes, the largest'), ...thresholdAdvice(confusion)],
  };
}
