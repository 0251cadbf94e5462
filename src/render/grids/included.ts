// The tables that a report has only when asked: classes, thresholds, gains, calibration and confusion.
import type { CalibrationRow, ClassReportRow, ConfusionMatrix, Report, SliceReport } from '../../results.js';
import { keepLargest, keepSpaced } from '../fit.js';
import { type Digits, formatCount, formatExactly, formatShare, formatSlice, formatText } from '../format.js';
import { type Grid, type GridColumn, type GridOptions, tabulate } from './grid.js';

const MAX_COLUMNS = 20;
const NAME_LENGTH = 24;

/** A column for each of these fields, under the field's own name. */
function fields<Field extends string>(write: Digits, ...names: Field[]): GridColumn<Partial<Record<Field, number>>>[] {
  return names.map((name) => ({ name, cell: (row) => row[name] !== undefined && write(row[name]) }));
}

const nameBin = ({ low, high }: CalibrationRow) => `${Number(low.toPrecision(4))} to ${Number(high.toPrecision(4))}`;

function sliceCalibrationGrid({ calibration = [], slices }: Report, options: GridOptions): Grid {
  const calibrated = slices.filter((slice) => slice.calibration);
  const [shown, moreSlices] = keepLargest(options.slices, calibrated, ({ rows }) => rows, 'slices');
  const [bins, moreBins] = keepSpaced(MAX_COLUMNS, [...calibration.keys()], 'bins');
  const writePcoc = (bin?: CalibrationRow) => (bin?.weight ? options.digits(bin.pcoc) : '');
  const columns: GridColumn<SliceReport>[] = [
    { name: 'slice', kind: 'name', cell: ({ by }) => formatSlice(by) },
    ...bins.map((bin) => ({
      name: nameBin(calibration[bin]),
      cell: (own: SliceReport) => writePcoc(own.calibration?.[bin]),
    })),
  ];
  return tabulate('PCOC by slice and bin', shown, columns, [moreSlices, moreBins]);
}

export const classSizes = ({ counts }: ConfusionMatrix) =>
  counts.map((row) => row.reduce((sum, count) => sum + count, 0));

function confusionGrid({ classes, counts }: ConfusionMatrix, writeCount: Digits): Grid {
  const sizes = classSizes({ classes, counts });
  const [shown, more] = keepLargest(MAX_COLUMNS, [...sizes.keys()], (truth) => sizes[truth], 'classes');
  const name = (index: number) => formatText(classes[index], NAME_LENGTH);
  const columns: GridColumn<number>[] = [
    { name: 'truth \\ predicted', kind: 'name', cell: name },
    ...shown.map((predicted) => ({
      name: name(predicted),
      cell: (truth: number) => writeCount(counts[truth][predicted]),
    })),
  ];
  // Small probabilities, such as those of clicks, never reach the default threshold.
  const isOneSided = classes.length === 2 && [0, 1].some((predicted) => counts.every((row) => row[predicted] === 0));
  const advice = isOneSided && 'Every row gets the same prediction. For scores, --threshold sets the cut-off.';
  const shades = shown.map((truth) => shown.map((predicted) => counts[truth][predicted] / sizes[truth] || 0));
  return { ...tabulate('Confusion matrix', shown, columns, [more, advice]), shades };
}

export function includedGrids(report: Report, options: GridOptions): Grid[] {
  const { thresholdTable = [], gains = [], calibration = [], confusion = { classes: [], counts: [] } } = report;
  const { digits } = options;
  const count = (value: number) => formatCount(value, digits);
  const spaced = <Row>(title: string, rows: Row[], help: string, columns: GridColumn<NoInfer<Row>>[]) => {
    const [shown, more] = keepSpaced(options.rows, rows, 'lines');
    return tabulate(title, shown, columns, [help, more]);
  };
  const [classes, moreClasses] = keepLargest(options.rows, report.classes ?? [], ({ support }) => support, 'classes');
  const classColumns: GridColumn<ClassReportRow>[] = [
    { name: 'class', kind: 'name', cell: (row) => formatText(row.class) },
    ...fields(count, 'support'),
    ...fields(digits, 'precision', 'recall', 'f1', 'rocAuc', 'averagePrecision'),
  ];
  return [
    tabulate('Classes', classes, classColumns, [moreClasses]),
    spaced('Thresholds', thresholdTable, '', [
      ...fields(formatExactly, 'threshold'),
      ...fields(count, 'tp', 'fp', 'fn', 'tn'),
      ...fields(digits, 'precision', 'recall', 'fpr'),
    ]),
    spaced('Gains', gains, 'The gain is the share of the positives among that share of the highest scores.', [
      ...fields(formatShare, 'share'),
      ...fields(digits, 'gain', 'lift'),
    ]),
    spaced('Calibration table', calibration, '', [
      { name: 'probability', cell: nameBin },
      ...fields(count, 'weight', 'positives'),
      ...fields(digits, 'predicted', 'observed', 'pcoc'),
    ]),
    sliceCalibrationGrid(report, options),
    confusionGrid(confusion, count),
  ];
}
