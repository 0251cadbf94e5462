// Jobs on ClickHouse, embedded. npm's chdb is over 500 MB, so it is installed on first use.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cachePath } from './cache.mjs';
import { inFreshProcess, peakBytes } from './fresh-process.mjs';

const FOLDER = process.env.RANKSUM_CHDB ?? cachePath('clickhouse');

function install() {
  // npm writes this file last, so an interrupted install is done again.
  if (existsSync(join(FOLDER, 'node_modules/.package-lock.json'))) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), '{ "private": true }\n');
  const args = ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', 'chdb@3.4'];
  execFileSync('npm', args, { stdio: ['ignore', process.stderr, 'inherit'] });
}

// With the types given, ClickHouse reads no sample to infer them, and skips the other columns.
const TYPES = "'label Int8, score Float64, user String, country String, campaign Int32'";
const FORMATS = { parquet: 'Parquet', csv: `CSVWithNames, ${TYPES}`, jsonl: `JSONEachRow, ${TYPES}` };
const SETTINGS = 'settings schema_inference_make_columns_nullable = 0';
const AUC = 'arrayROCAUC(groupArray(score), groupArray(label))';
const LOSS = '-avg(log(if(label = 1, toFloat64(score), 1 - toFloat64(score))))';

const QUERIES = {
  plain: (rows) => `select ${AUC}, ${LOSS} from ${rows}`,
  sliced: (rows) => `
    select anyIf(auc, overall), anyIf(loss, overall), sumIf(auc, not overall and isFinite(auc)), sumIf(loss, not overall)
    from (select grouping(country, campaign) = 3 as overall, ${AUC} as auc, ${LOSS} as loss
          from ${rows} group by grouping sets ((), (country), (campaign)))`,
  groups: (rows) => `
    select anyIf(auc, overall), sumIf(auc * size, not overall and mixed) / sumIf(size, not overall and mixed)
    from (select grouping(user) = 1 as overall, ${AUC} as auc, count() as size, sum(label) between 1 and size - 1 as mixed
          from ${rows} group by grouping sets ((), (user)))`,
};

export function timeQuery({ job, path }) {
  const { query } = createRequire(join(FOLDER, 'package.json'))('chdb');
  const version = `ClickHouse ${query('select version()', 'TSV').trim()}`;
  const rows = `file('${path.replace(/['\\]/g, '\\$&')}', ${FORMATS[path.split('.').at(-1)]})`;
  const started = performance.now();
  const line = query(`${QUERIES[job](rows)} ${SETTINGS}`, 'CSV');
  return { ms: performance.now() - started, values: line.split(',').map(Number), peak: peakBytes(), version };
}

export function clickHouse(job, path) {
  install();
  return inFreshProcess(import.meta.url, 'timeQuery', { job, path });
}

/** The program and arguments of a process that does nothing but print a query's result as CSV. */
export function clickHouseCommand(sql) {
  install();
  const script = "process.stdout.write(require(process.argv[1]).query(process.argv[2], 'CSV'))";
  return [process.execPath, '--eval', script, join(FOLDER, 'node_modules/chdb'), `${sql} ${SETTINGS}`];
}
