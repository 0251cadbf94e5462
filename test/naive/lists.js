import { mean, sum } from './arithmetic.js';
import { aucByPairs } from './order.js';

/** The grades of a list, best score first, once for each order of its tied rows. */
function allOrders(rows) {
  if (rows.length === 0) return [[]];
  const top = Math.max(...rows.map(({ score }) => score));
  return rows
    .filter(({ score }) => score === top)
    .flatMap((first) => allOrders(rows.filter((row) => row !== first)).map((rest) => [first.grade, ...rest]));
}

const hits = (grades) => grades.filter((grade) => grade > 0).length;

function dcg(grades, gain) {
  return sum(grades, (grade, at) => (gain === 'exponential' ? 2 ** grade - 1 : grade) / Math.log2(at + 2));
}

/** Each metric of one untied list, from the grades shown and all the grades there are. */
const ofList = {
  groupPrecision: (shown, _, { k }) => hits(shown) && hits(shown) / (k ?? shown.length),
  groupRecall: (shown, all) => hits(shown) / hits(all),
  hitRate: (shown) => Math.min(1, hits(shown)),
  mrr: (shown) => hits(shown) && 1 / (1 + shown.findIndex((grade) => grade > 0)),
  meanAveragePrecision: (shown, all) =>
    sum(shown, (grade, at) => (grade > 0 ? hits(shown.slice(0, at + 1)) / (at + 1) : 0)) / hits(all),
  ndcg: (shown, all, { k, gain }) => dcg(shown, gain) / dcg(all.toSorted((a, b) => b - a).slice(0, k), gain),
};
export const listMetrics = Object.keys(ofList);

function meanOverOrders(name, ranked, rows, options) {
  const all = rows.map(({ grade }) => grade);
  return mean(allOrders(ranked), (order) => ofList[name](order.slice(0, options.k), all, options));
}

function rowsByGroup(labels, scores, { groups, weights }) {
  const lists = new Map();
  labels.forEach((grade, row) => {
    const key = String(groups?.[row]);
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key).push({ grade, score: scores[row], weight: weights?.[row] ?? 1 });
  });
  return [...lists.values()];
}

export function perGroup(name, labels, scores, options) {
  const lists = rowsByGroup(labels, scores, options).filter((rows) => rows.some(({ grade }) => grade > 0));
  const retrieved = ({ score }) => score > -Infinity;
  return mean(lists, (rows) => meanOverOrders(name, rows.filter(retrieved), rows, options));
}

/** All rows as one list, in which −Infinity is a score like any other. */
export function topOfOneList(labels, scores, k) {
  const [rows] = rowsByGroup(labels, scores, {});
  return {
    precisionAtK: meanOverOrders('groupPrecision', rows, rows, { k }),
    recallAtK: meanOverOrders('groupRecall', rows, rows, { k }),
  };
}

export function groupAuc(labels, scores, { groupWeight = 'rows', ...options }) {
  const groups = rowsByGroup(labels, scores, options).map((rows) => {
    const [grades, values, weights] = ['grade', 'score', 'weight'].map((field) => rows.map((row) => row[field]));
    const size = { rows: sum(weights), equal: 1, positives: sum(weights, (weight, row) => weight * grades[row]) };
    return { auc: aucByPairs(grades, values, { weights }), size: size[groupWeight] };
  });
  const sizes = groups.map(({ auc, size }) => (Number.isNaN(auc) ? 0 : size));
  return mean(groups, ({ auc }) => auc, sizes);
}
