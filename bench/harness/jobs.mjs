// The nightly jobs, which bench/python/file_peers.py and clickhouse.mjs also run. A job's `values` are what all must agree on.

const sumOver = (slices, metric) => slices.reduce((sum, { metrics }) => sum + (metrics[metric] || 0), 0);
const overall = ({ metrics }) => Object.values(metrics);

export const JOBS = {
  plain: { options: { metrics: ['rocAuc', 'logLoss'] }, values: overall },
  sliced: {
    options: { metrics: ['rocAuc', 'logLoss'], by: ['country', 'campaign'] },
    values: (report) => [...overall(report), sumOver(report.slices, 'rocAuc'), sumOver(report.slices, 'logLoss')],
  },
  groups: { options: { metrics: ['rocAuc', 'groupAuc'], group: 'user' }, values: overall },
};

/** Each format's name, and how its file's name ends. */
export const FORMATS = {
  'Parquet (ZSTD)': 'zstd.parquet',
  'Parquet (Snappy)': 'parquet',
  CSV: 'csv',
  'JSON Lines': 'jsonl',
};

/** Every wanted job on every format. */
export function* eachJob({ day, wanted, input }) {
  for (const [format, ending] of Object.entries(FORMATS)) {
    for (const [job, { options, values }] of Object.entries(JOBS)) {
      const name = `${format}, ${job}`;
      if (wanted(name)) yield { name, format, job, options, values, path: input(`${day}.${ending}`) };
    }
  }
}
