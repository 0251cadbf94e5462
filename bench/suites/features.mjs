// Every feature through each interface, on a thousand rows and on many. A gap is an interface that lags the others.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import * as exported from 'ranksum';
import { checkAgreement, race } from '../../dist/bench/race.js';
import { FEATURES } from '../harness/features.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';
import { temporaryFolder } from '../harness/python.mjs';
import { ranksum } from '../harness/ranksum.mjs';

const library = { ...exported };
const INTERFACES = ['function', 'table', 'Evaluator', 'files', 'command'];
/** An Evaluator gets its rows in this many updates. */
const UPDATES = 100;

/**
 * As a program would hold them: numbers in typed arrays, texts in plain ones, and class scores as they came from Arrow.
 * Only the job's columns are held, since V8 visits every string of the others in each full collection.
 */
function readColumns(table, options) {
  const words = JSON.stringify(options).match(/\w+/g);
  const names = table.schema.names.filter((name) => words.includes(name));
  const toArray = (vector) => {
    if (vector.numChildren > 0) return vector;
    const values = vector.toArray();
    return values instanceof BigInt64Array ? Int32Array.from(values, Number) : values;
  };
  return Object.fromEntries(names.map((name) => [name, toArray(table.getChild(name))]));
}

function cutIntoUpdates(columns, rows) {
  const step = Math.max(100, Math.ceil(rows / UPDATES));
  return Array.from({ length: Math.ceil(rows / step) }, (_, update) =>
    Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, values.slice(update * step, (update + 1) * step)]),
    ),
  );
}

function callFunction({ options, call: { name, ...parameter } }, columns) {
  const { label, score, predicted, weight, group, task, classes, threshold } = options;
  const given = { weights: columns[weight], groups: columns[group], task, classes, threshold, ...parameter };
  const found = library[name](columns[label], columns[score ?? predicted], given);
  return found.value ?? found;
}

/** The first value of any result. A difference is near 0, so its error is judged against 1. */
const firstValue = ({ metrics, differences, difference }) =>
  metrics ? Object.values(metrics)[0] : 1 + (difference ?? Object.values(differences)[0]);

function listContenders(feature, { columns, updates, file, optionsFile }) {
  const { options, call, verb = 'evaluate' } = feature;
  writeFileSync(optionsFile, JSON.stringify(options));
  const inUpdates = () => {
    const evaluator = new library.Evaluator(options);
    for (const update of updates) evaluator.update(update);
    const result = evaluator.compute();
    evaluator.dispose();
    return firstValue(result);
  };
  return {
    ...(call && { function: () => callFunction(feature, columns) }),
    table: async () => firstValue(await library[verb](columns, options)),
    ...(verb !== 'explain' && { Evaluator: inUpdates }),
    files: async () => firstValue(await library[`${verb}Files`](file, options)),
    command: () => firstValue(ranksum(verb === 'evaluate' ? 'eval' : verb, file, '--options', optionsFile).report),
  };
}

export async function run({ rows: manyRows, wanted, input }) {
  const optionsFile = join(temporaryFolder(), 'options.json');
  for (const [stem, rows] of Object.entries({ shop_sample: 1000, shop: manyRows })) {
    const chosen = Object.entries(FEATURES).filter(([name]) => wanted(`${name}, ${stem}`));
    if (chosen.length === 0) continue;
    const table = tableFromIPC(readFileSync(input(`${stem}.arrow`)));
    const lines = [];
    for (const [name, feature] of chosen) {
      const columns = readColumns(table, feature.options);
      const data = { columns, updates: cutIntoUpdates(columns, rows), file: input(`${stem}.parquet`), optionsFile };
      const timings = await race(listContenders(feature, data));
      checkAgreement(name, timings, 1e-10);
      const inMemory = INTERFACES.slice(0, 3).flatMap((way) => timings[way]?.ms ?? []);
      const times = Object.fromEntries(INTERFACES.map((way) => [way, timings[way] ? figure(timings[way].ms) : '']));
      lines.push({ feature: name, ...times, 'gap in memory': ratio(Math.max(...inMemory) / Math.min(...inMemory)) });
    }
    printTable(`${count(rows)} rows, in ms. The files are Parquet, and the values agree.`, lines);
  }
}
