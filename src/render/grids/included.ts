// The tables that a report has only when asked: classes, thresholds, gains and calibration.
import type { CalibrationRow, ClassReportRow, Report } from '../../results.js';
import { formatCount, formatShare, formatSlice, formatText } from '../format.js';
import { type Grid, type GridColumn, type GridOptions, largest, leftOut, tabulate, thinned } from './grid.js';

const MAX_BIN_COLUMNS = 20;

/** A column for each of these fields, under the field's own name. */
function fieldColumns<Field extends string>(fields: Field[], write: (value: number) => string) {
  return fields.map(
    (name): GridColumn<Partial<Record<Field, number>>> => ({
      name,
      cell: (row) => (row[name] === undefined ? '' : write(row[name])),
    }),
  );
}

function evenGrid<Row>(
  title: string,
  rows: Row[],
  columns: GridColumn<Row>[],
  options: GridOptions,
  help: string[] = [],
): Grid {
  const shown = thinned(rows, options.rows);
  const footnotes = [...help, ...leftOut(shown.length, rows.length, 'lines, evenly spaced')];
  return { title, ...tabulate(shown, columns), footnotes };
}

function classesGrid(classes: ClassReportRow[], { digits, rows }: GridOptions): Grid {
  const sizes = classes.map(({ support }) => support);
  const shown = largest(sizes, rows).map((index) => classes[index]);
  return {
    title: 'Classes',
    ...tabulate<ClassReportRow>(shown, [
      { name: 'class', kind: 'name', cell: (row) => formatText(row.class) },
      { name: 'support', cell: ({ support }) => formatCount(support, digits) },
      ...fieldColumns(['precision', 'recall', 'f1', 'rocAuc', 'averagePrecision'], digits),
    ]),
    footnotes: leftOut(shown.length, classes.length, 'classes, the largest'),
  };
}

function binName({ low, high }: CalibrationRow): string {
  return `${Number(low.toPrecision(4))} to ${Number(high.toPrecision(4))}`;
}

function sliceCalibrationGrid({ calibration = [], slices }: Report, options: GridOptions): Grid {
  const calibrated = slices.filter((slice) => slice.calibration);
  const sizes = calibrated.map(({ rows }) => rows);
  const shown = largest(sizes, options.slices).map((index) => calibrated[index]);
  const bins = thinned([...calibration.keys()], MAX_BIN_COLUMNS);
  const pcocCell = (bin?: CalibrationRow) => (bin?.weight ? options.digits(bin.pcoc) : '');
  return {
    title: 'PCOC by slice and bin',
    ...tabulate(shown, [
      { name: 'slice', kind: 'name', cell: ({ by }) => formatSlice(by) },
      ...bins.map((bin) => ({
        name: binName(calibration[bin]),
        cell: (slice: (typeof slices)[number]) => pcocCell(slice.calibration?.[bin]),
      })),
    ]),
    footnotes: [
      ...leftOut(shown.length, calibrated.length, 'slices, the largest'),
      ...leftOut(bins.length, calibration.length, 'bins, evenly spaced'),
    ],
  };
}

export function includedGrids(report: Report, options: GridOptions): Grid[] {
  const { classes = [], thresholdTable = [], gains = [], calibration = [] } = report;
  const { digits } = options;
  const count = (value: number) => formatCount(value, digits);
  return [
    classesGrid(classes, options),
    evenGrid(
      'Thresholds',
      thresholdTable,
      [
        ...fieldColumns(['threshold'], String),
        ...fieldColumns(['tp', 'fp', 'fn', 'tn'], count),
        ...fieldColumns(['precision', 'recall', 'fpr'], digits),
      ],
      options,
    ),
    evenGrid(
      'Gains',
      gains,
      [...fieldColumns(['share'], formatShare), ...fieldColumns(['gain', 'lift'], digits)],
      options,
      ['The gain is the share of the positives among that share of the highest scores.'],
    ),
    evenGrid<CalibrationRow>(
      'Calibration table',
      calibration,
      [
        { name: 'probability', cell: binName },
        ...fieldColumns(['weight', 'positives'], count),
        ...fieldColumns(['predicted', 'observed', 'pcoc'], digits),
      ],
      options,
    ),
    sliceCalibrationGrid(report, options),
  ];
}
