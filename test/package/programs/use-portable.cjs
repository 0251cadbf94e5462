// Reaches every kernel of the portable entries, and returns plain data.
module.exports = async (core, regularization, report) => {
  const labels = Uint8Array.of(0, 1, 0, 1);
  const scores = Float32Array.of(0.1, 0.35, 0.4, 0.8);
  const rows = Array.from({ length: 400 }, (_, row) => ({
    user: `ü${row % 40}`,
    country: row % 40 < 20 ? 'DE' : 'JP',
    clicked: String(Number(row % 3 === 0)),
    old: (row % 7) / 7 + 0.01,
    next: row % 3 === 0 ? 0.9 - (row % 11) / 20 : 0.1 + (row % 13) / 20,
  }));
  const shared = { label: 'clicked', unit: 'user', by: ['country'], require: ['rocAuc.low>0'] };
  const plan = { targets: { click: { ...shared, baseline: 'old', models: { old: 'old', next: 'next' } } } };
  const stored = new core.Evaluator().update({ labels, scores }).serialize();
  const thrownBy = async (call) => call();
  const refusals = [() => core.rocAuc([0], [1, 2]), () => regularization.l1Penalty(Float32Array.of(NaN))];
  const checked = await core.check(rows, plan);
  return {
    rocAuc: core.rocAuc(labels, scores),
    groupAuc: core.groupAuc(labels, scores, { groups: ['a', 'a', 'b', 'b'] }),
    mae: core.mae([1, 2], [2, 5]),
    penalty: regularization.l1Penalty(Float64Array.of(1, -2)),
    stored: core.Evaluator.deserialize(stored).compute().metrics.rocAuc,
    // It has a warning to give, where there may be no `process` to emit it.
    suspect: core.recall([0, 0, 0, 1], [1, 2, 3, 9], { groups: [1, 1, 2, 2], threshold: 0.5 }),
    rows: (await core.evaluate(rows, { label: 'clicked', score: 'next', group: 'user' })).rows,
    better: (await core.compare(rows, { ...shared, baseline: 'old', candidate: 'next' })).passed,
    passed: checked.passed,
    written: [report.toText, report.toMarkdown, report.toHtml, report.toCsv].map((write) =>
      write(checked).includes('country=JP'),
    ),
    refused: await Promise.all(
      refusals.map((call) => thrownBy(call).catch((error) => error instanceof core.RanksumError)),
    ),
  };
};
