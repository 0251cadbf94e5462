// Twenty everyday jobs, each as ranksum's arguments and as a query for ClickHouse, in the folder of their inputs.
// A query's first row is that of all rows, and begins with the values of the metrics named in `checked`.

const auc = (score) => `arrayROCAUC(groupArray(${score}), groupArray(label))`;
const logLoss = (score) => `-avg(log(if(label = 1, toFloat64(${score}), 1 - toFloat64(${score}))))`;

const ORDER_AND_LOSS = { rocAuc: auc('score'), logLoss: logLoss('score') };
const SUMS = { logLoss: logLoss('score'), pcoc: 'sum(score) / sum(label)' };
const DIFFERENCES = {
  rocAuc: `${auc('score')} - ${auc('old')}`,
  logLoss: `${logLoss('score')} - ${logLoss('old')}`,
};
const DAY = "file('day.parquet')";

/** With its types given, ClickHouse reads no sample to infer them, and skips the other columns. */
const textFile = (name, format, types = 'label Int8, score Float64') => `file('${name}', ${format}, '${types}')`;

function job(line, values, from, { by = [], asksMetrics = true, piped } = {}) {
  const checked = Object.keys(values);
  const args = [...line.split(' '), ...by.map((cross) => `--by=${cross}`)];
  if (asksMetrics) args.push(`--metrics=${checked}`);
  const sets = by.map((cross) => `(${cross})`);
  const slicing = by.length > 0 ? ` group by grouping sets ((), ${sets}) order by grouping(${by}) desc` : '';
  return { args, piped, checked, sql: `select ${Object.values(values)} from ${from}${slicing}` };
}

const joinJob = (key) =>
  job(
    `eval ${key}-scores.parquet --join=truth=${key}-labels.parquet --on=request`,
    ORDER_AND_LOSS,
    `file('${key}-scores.parquet') a join file('${key}-labels.parquet') b using request`,
  );

const COMPARE = 'compare day.parquet --baseline=old --candidate=score';
const CSV = textFile('half.csv', 'CSVWithNames');

export const EVERYDAY_JOBS = {
  plain: job('eval day.parquet', ORDER_AND_LOSS, DAY),
  'default report': job(
    'eval day.parquet',
    { rocAuc: 'arrayROCAUC(s, l)', averagePrecision: 'arrayAUCPR(s, l)', logLoss: 'loss' },
    `(select groupArray(score) s, groupArray(label) l, ${logLoss('score')} loss from ${DAY})`,
    { asksMetrics: false },
  ),
  sums: job('eval day.parquet', SUMS, DAY),
  'sums by slice': job('eval day.parquet', SUMS, DAY, { by: ['country', 'campaign'] }),
  'regression by slice': job(
    'eval day.parquet --task=regression --label=seconds --score=guess',
    {
      mae: 'avg(abs(toFloat64(seconds) - guess))',
      rmse: 'sqrt(avg(pow(toFloat64(seconds) - guess, 2)))',
      mape: '100 * avg(abs(toFloat64(seconds) - guess) / seconds)',
      r2: '1 - avg(pow(toFloat64(seconds) - guess, 2)) / varPop(toFloat64(seconds))',
    },
    DAY,
    { by: ['country'] },
  ),
  '50,000 slices': job('eval day.parquet', ORDER_AND_LOSS, DAY, { by: ['ad'] }),
  'a cross of two columns': job('eval day.parquet', ORDER_AND_LOSS, DAY, { by: ['country,campaign'] }),
  filter: job(
    'eval day.parquet --where=device=ios --where=price>1',
    ORDER_AND_LOSS,
    `${DAY} where device = 'ios' and price > 1`,
  ),
  'filter on a time': job(
    'eval day.parquet --where=time>=2026-09-22T12:00:00',
    ORDER_AND_LOSS,
    `${DAY} where time >= '2026-09-22 12:00:00'`,
  ),
  'two models': job(COMPARE, DIFFERENCES, DAY),
  // Only ranksum gives intervals here.
  decision: job(`${COMPARE} --unit=user`, DIFFERENCES, DAY, { by: ['country'] }),
  'JSON Lines': job('eval half.jsonl', ORDER_AND_LOSS, textFile('half.jsonl', 'JSONEachRow')),
  gzip: job('eval half.csv.gz', ORDER_AND_LOSS, textFile('half.csv.gz', 'CSVWithNames')),
  // ClickHouse reads the file itself.
  pipe: job('eval -', ORDER_AND_LOSS, CSV, { piped: 'half.csv' }),
  Arrow: job('eval day.arrow', ORDER_AND_LOSS, "file('day.arrow', Arrow)"),
  'small files': job('eval many', ORDER_AND_LOSS, "file('many/*.parquet')", { by: ['country'] }),
  'join on integers': joinJob('integer'),
  'join on texts': joinJob('text'),
  'class scores': job(
    'eval classes.parquet --task=multiclass',
    { accuracy: 'avg(indexOf(score, arrayMax(score)) = label + 1)', logLoss: '-avg(log(toFloat64(score[label + 1])))' },
    "file('classes.parquet')",
  ),
  'class names': job(
    'eval words.csv --task=multiclass --predicted=predicted --metrics=accuracy,f1',
    { accuracy: 'sumIf(n, label = predicted) / sum(n)' },
    `(select label, predicted, count() n
      from ${textFile('words.csv', 'CSVWithNames', 'label String, predicted String')} group by 1, 2)`,
    { asksMetrics: false },
  ),
};
