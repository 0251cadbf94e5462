// pg's query streams and cursors, on a PostgreSQL that is started for these tests.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate, evaluateFiles, explain } from '../../dist/index.js';
import { install } from './packages.js';

// pg gives a date as a midnight in the zone of the process.
process.env.TZ = 'Asia/Tokyo';

const { folder, require } = install('pg@8', 'pg-query-stream@4', 'pg-cursor@2');
const [{ Client }, QueryStream, Cursor] = ['pg', 'pg-query-stream', 'pg-cursor'].map((name) => require(name));

const DEBIAN = '/usr/lib/postgresql';
const data = mkdtempSync(join(tmpdir(), 'ranksum-postgres-'));
/** PostgreSQL refuses to run as root, who runs it as Debian's account for it. */
const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
const account = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
const run = (program, ...args) =>
  execFileSync(join(DEBIAN, readdirSync(DEBIAN).at(-1), 'bin', program), ['-D', data, ...args], {
    cwd: data,
    ...account,
  });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

let client;
beforeAll(async () => {
  if (account.uid) chownSync(data, account.uid, account.gid);
  const port = await freePort();
  run('initdb', '--auth=trust', '--username=test', '--no-sync');
  run('pg_ctl', 'start', '--wait', '--log', join(data, 'log'), '-o', `-h 127.0.0.1 -p ${port} -k ${data}`);
  client = new Client({ host: '127.0.0.1', port, user: 'test', database: 'postgres' });
  await client.connect();
  await client.query(`CREATE TABLE rows AS SELECT i % 3 = 0 AS label, (i * 37 % 100 / 100.0)::numeric(3, 2) AS score,
    nullif(i, 500) / 1000.0::float8 AS gaps, 9007199254740992 + i % 2 AS id, DATE '2024-05-01' + i % 2 AS day
    FROM generate_series(1, 1000) AS i`);
});
afterAll(async () => {
  try {
    run('pg_ctl', 'stop', '--wait', '--mode=immediate');
  } finally {
    rmSync(data, { recursive: true });
  }
});
// Hooks run in reverse, so the client leaves before the server stops.
afterAll(() => {
  client?.end();
});

const ALL = 'SELECT * FROM rows';
const expectFreeClient = async () => expect((await client.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);

describe.each([
  ['a query stream', QueryStream],
  ['a cursor', Cursor],
])('%s', (_, Query) => {
  const open = (query = ALL) => client.query(new Query(query));

  test('gives the report of the same rows in a file', async () => {
    const { rows } = await client.query("SELECT concat_ws(',', label::int, score, id, day) AS line FROM rows");
    const file = join(folder, 'rows.csv');
    writeFileSync(file, ['label,score,id,day', ...rows.map(({ line }) => line)].join('\n'));
    const options = { metrics: ['rocAuc', 'f1'], by: ['id', 'day'], timeZone: 'Asia/Tokyo' };
    const report = await evaluate(open(), options);
    expect(report).toEqual(await evaluateFiles(file, options));
    expect(report.slices.map(({ by }) => by.id ?? by.day)).toEqual([
      '9007199254740992',
      '9007199254740993',
      '2024-05-01',
      '2024-05-02',
    ]);
    await expectFreeClient();
  });

  test('is closed although it still waits behind another query', async () => {
    const earlier = client.query('SELECT pg_sleep(0.1)');
    await expect(evaluate(open(), { require: ['rocAuc is good'] })).rejects.toThrow('not a gate');
    await earlier;
    await expectFreeClient();
  }, 5000);

  test.each([
    ['a bad gate', () => evaluate(open(), { require: ['rocAuc is good'] }), /not a gate/],
    ['an unknown option', () => compare(open(), { baselin: 'score' }), /baselin/],
    ['a bad plan', () => check(open(), { targets: {} }), /target/],
    ['no search', () => explain(open(), {}), /search/],
    ['a column that is not there', () => evaluate(open(), { score: 'absent' }), /no such column/],
    ['a null', () => evaluate(open(), { score: 'gaps' }), /gaps/],
    ['dates without their zone', () => evaluate(open(), { by: 'day' }), /timeZone/],
    ['an abort', () => evaluate(open(), { signal: AbortSignal.abort() }), /abort/],
    ['an error of the query', () => evaluate(open('SELECT label, 1 / (gaps - 0.9) AS score FROM rows')), /by zero/],
    ['an evaluator, which cannot wait', async () => new Evaluator().update(open()), /cannot wait/],
  ])(
    'is closed after %s',
    async (_, job, message) => {
      await expect(job()).rejects.toThrow(message);
      await expectFreeClient();
    },
    5000,
  );
});
