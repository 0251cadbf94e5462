// An evaluation as the bytes of a partial. Its header describes the job, the columns and the states.
import { SCHEMA_FLAGS, type TargetSchema } from '../columns/schema.js';
import { damaged, RanksumError } from '../errors.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { isPlainObject } from '../options/rules.js';
import { settingsFromJson, settingsToJson, withEffect } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { EvaluateOptions } from '../options/types.js';
import { addFact, ROWS_WITHOUT_FACTS } from '../partial/facts.js';
import { decodeTallies } from '../partial/format/decode.js';
import { encodeTally } from '../partial/format/encode.js';
import { type ByteSource, type Frame, FrameReader, FrameWriter } from '../partial/format/frames.js';
import { OLD_DEFAULT_METRICS, oldRules, statesOfVersion1 } from '../partial/format/old-options.js';
import { decodeSources, encodeSources } from '../partial/format/sources.js';
import { parseKept } from '../partial/format/specs.js';
import { narrowTally } from '../partial/narrow.js';
import type { Kept } from '../partial/recipe.js';
import { type Held, Storage } from '../partial/storage.js';
import { copyTally, rowsRead, type Tally } from '../partial/tally.js';
import { GATE_OPTIONS, upgradeGate } from '../plan/gate.js';
import { type Job, type Model, replaceOptions, type Target } from '../plan/job.js';
import { checkJob } from '../plan/metrics.js';
import { listSchemas } from '../plan/plan.js';
import type { Platform } from '../read/platform.js';
import { expectThat, isCount, isTexts } from '../state/checks.js';
import { specToJson } from '../state/kinds.js';
import type { Work } from '../work.js';
import { Evaluation } from './evaluation.js';

function storedOptions({ settings, options }: Model): object {
  const isGiven = ([name, value]: [string, unknown]): boolean =>
    name in options || value !== OPTION_ROWS.get(name)?.default;
  return Object.fromEntries(Object.entries(settingsToJson(settings)).filter(isGiven));
}

/** An evaluation's bytes as of the first ones pulled, whatever happens to it afterwards. */
export function* encodeEvaluation(evaluation: Evaluation): Generator<Uint8Array> {
  const { job, plan, run, platform } = evaluation;
  const recipes = plan?.targets.map(({ recipe }) => recipe) ?? [];
  const snapshots = evaluation.tallies.map((tally, index) => copyTally(tally, recipes[index]));
  const sources = evaluation.listSources();
  const targets = job.targets.map(({ name, baseline, side, defaults, models }) => ({
    name,
    baseline,
    side,
    defaults: defaults ?? DEFAULT_METRICS[models[0].settings.task],
    // The format calls a model on a target a head.
    heads: models.map((model) => ({ name: model.name, options: storedOptions(model) })),
  }));
  // This keeps the spill files open, even if the evaluation is disposed of.
  const storage = new Storage(run, platform.room());
  storage.share(evaluation.storage);
  try {
    const out = new FrameWriter();
    yield out.opening;
    yield out.frame({
      kind: 'header',
      form: job.form,
      targets,
      columns: plan ? listSchemas(plan) : null,
      rules: plan ? recipes.map(({ meaning, crosses, folds, seed }) => ({ meaning, crosses, folds, seed })) : null,
      states: plan ? recipes.map(({ states }) => states.map(specToJson)) : null,
    });
    for (const head of encodeSources(sources)) yield out.frame(head);
    for (const [index, tally] of snapshots.entries())
      for (const { head, arrays } of encodeTally(tally, recipes[index])) yield out.frame(head, arrays);
    yield out.frame({ kind: 'end' });
  } finally {
    storage.dispose();
  }
}

function isSchema(value: unknown, models: number): value is TargetSchema {
  const schema = Object(value);
  const areFlags = (flags: unknown, count: number): boolean =>
    Array.isArray(flags) && flags.length === count && flags.every((flag) => typeof flag === 'boolean');
  const flags = SCHEMA_FLAGS.map((name) => schema[name]);
  const hasNames = isTexts(schema.by) && new Set(schema.by).size === schema.by.length;
  return (
    hasNames && areFlags(schema.scores, models) && areFlags(schema.predicted, models) && areFlags(flags, flags.length)
  );
}

const HEADER = 'its header is';

function readModel(name: string | undefined, json: object, baseline?: number): Model {
  const settings = settingsFromJson(json);
  for (const list of GATE_OPTIONS)
    if (baseline !== undefined && settings[list]) settings[list] = settings[list].map(upgradeGate);
  const given = Object.entries(settings).filter(([key]) => key in json);
  return { name, settings, options: Object.fromEntries(given) };
}

function targetOf(json: unknown): Target {
  const { name, baseline, side, defaults, heads: models } = Object(json);
  expectThat(defaults === undefined || isTexts(defaults), HEADER);
  expectThat(
    Array.isArray(models) && models.length > 0 && models.every((model) => isPlainObject(model?.options)),
    HEADER,
  );
  expectThat(
    [name, ...models.map((model) => model.name)].every((text) => text === undefined || typeof text === 'string'),
    HEADER,
  );
  expectThat(baseline === undefined || (isCount(baseline) && baseline < models.length && models.length > 1), HEADER);
  return {
    name,
    baseline,
    side,
    defaults,
    models: models.map((model) => readModel(model.name, model.options, baseline)),
  };
}

/** Whether each side stands beside the other one, and differs from it in nothing else. */
function hasWholeSides(targets: readonly Target[]): boolean {
  return targets.every((target, index) => {
    const { side } = target;
    if (side === undefined) return true;
    const [role, step] = side?.role === 'baseline' ? ['candidate', 1] : ['baseline', -1];
    const isOther = JSON.stringify(targets[index + step]) === JSON.stringify({ ...target, side: { ...side, role } });
    return isOther && isTexts(side.baseline) && isTexts(side.candidate) && target.baseline === undefined;
  });
}

function hasItsForm({ form, targets }: Job): boolean {
  if (!hasWholeSides(targets)) return false;
  if (form === 'comparison' && targets[0]?.side) return targets.length === 2 && targets[0].models.length === 1;
  if (form === 'plan') {
    const areNamed = ({ name, models }: Target): boolean =>
      [{ name }, ...models].every((own) => own.name !== undefined);
    return targets.length > 0 && targets.every(areNamed);
  }
  const [count, baseline] = form === 'report' ? [1, undefined] : [2, 0];
  return targets.length === 1 && targets[0].models.length === count && targets[0].baseline === baseline;
}

/** Whether a target's models differ only in what a model may set. All that reads them relies on it. */
function areAlike({ models }: Target): boolean {
  const shared = models.map(({ settings }) =>
    JSON.stringify(Object.entries(settingsToJson(settings)).filter(([name]) => !OPTION_ROWS.get(name)?.ofModel)),
  );
  return new Set(shared).size === 1;
}

function jobOfHeader({ form, targets, options, columns }: Frame['head'], version: number): [Job, unknown] {
  if (version === 1) {
    expectThat(isPlainObject(options), HEADER);
    const { scores, predicted, ...rest } = Object(columns);
    const schema = { repeats: false, units: false, items: false, ...rest, scores: [scores], predicted: [predicted] };
    return [
      { form: 'report', shared: {}, targets: [{ models: [readModel(undefined, options as object)] }] },
      columns === null ? null : [schema],
    ];
  }
  expectThat((form === 'report' || form === 'comparison' || form === 'plan') && Array.isArray(targets), HEADER);
  const job: Job = { form, shared: {}, targets: targets.map(targetOf) };
  expectThat(hasItsForm(job) && job.targets.every(areAlike), HEADER);
  return [job, columns];
}

/** Without rows, a partial has only its job. */
interface Header {
  job: Job;
  schemas?: TargetSchema[];
  kept: Kept[];
}

function readKept(head: Frame['head'], version: number, { models }: Target, index: number, schema: TargetSchema): Kept {
  const settings = models.map((own) => own.settings);
  const states = version === 1 ? statesOfVersion1(settings[0], schema) : Object(head.states)[index];
  const rules = version < 3 ? oldRules(settings[0], schema, states?.[0]?.folds) : Object(head.rules)[index];
  return parseKept(rules, states, settings, schema);
}

function readHeader(frames: FrameReader): Header {
  const { head } = frames.read();
  expectThat(head.kind === 'header', HEADER);
  try {
    const [job, schemas] = jobOfHeader(head, frames.version);
    for (const target of job.targets) target.defaults ??= OLD_DEFAULT_METRICS[target.models[0].settings.task];
    checkJob(job);
    if (schemas === null) return { job, kept: [] };
    const fits = Array.isArray(schemas) && schemas.length === job.targets.length;
    expectThat(fits && schemas.every((schema, index) => isSchema(schema, job.targets[index].models.length)), HEADER);
    const kept = job.targets.map((target, index) => readKept(head, frames.version, target, index, schemas[index]));
    return { job, schemas, kept };
  } catch (error) {
    // The stored options and columns were valid when they were written, and their checksum holds.
    if (!(error instanceof RanksumError) || error.code === 'INVALID_PARTIAL') throw error;
    const reason = `the partial's options cannot be used, perhaps as a newer ranksum wrote it: ${error.wording}`;
    throw new RanksumError('INVALID_PARTIAL', reason);
  }
}

/** `asked` has the partial's questions: those stored, unless the caller has replaced them. */
function* readBody(frames: FrameReader, { job, schemas, kept }: Header, evaluation: Evaluation, asked: Job): Work {
  if (schemas) {
    const sources = decodeSources(frames, job.targets.length);
    const transaction = evaluation.beginMerge(job, schemas, kept, sources);
    const ours = transaction.plan.targets.map(({ recipe }) => recipe);
    const theirs = ours.map((recipe, index) => ({ ...recipe, states: kept[index].states }));
    const onGrowth = (tallies: Tally[]): Work =>
      evaluation.storage.enforce([
        ...transaction.held(evaluation.tallies),
        ...tallies.map((tally, index): Held => [tally, theirs[index]]),
      ]);
    const tallies = yield* decodeTallies(frames, theirs, onGrowth);
    if (frames.version < 3) for (const tally of tallies) addFact(tally.facts, ROWS_WITHOUT_FACTS, '', rowsRead(tally));
    yield* transaction.add(tallies.map((tally, index) => narrowTally(tally, theirs[index].states, ours[index].states)));
    evaluation.commitFrom(asked, transaction, sources);
  } else {
    evaluation.mergeEmpty(job);
    if (frames.read().head.kind !== 'end') throw damaged('it has contents but no columns');
  }
  if (frames.remaining > 0) throw damaged(`${frames.remaining} bytes follow its end`);
}

/**
 * Adds a stored partial to an evaluation, or makes one for it. After a failure the evaluation is disposed of.
 * `options` have been checked. Any report options among them replace those stored, and must need the same states.
 */
export function* decodeEvaluation(
  source: ByteSource,
  options: EvaluateOptions,
  platform: Platform,
  into?: Evaluation,
): Work<Evaluation> {
  let evaluation = into;
  try {
    const frames = new FrameReader(source);
    const header = readHeader(frames);
    if (!evaluation) {
      const job = replaceOptions(header.job, withEffect(options, 'meaning', 'state', 'question'));
      evaluation = new Evaluation(job, withEffect(options, 'run'), platform);
      checkJob(job);
    }
    yield* readBody(frames, header, evaluation, into ? header.job : evaluation.job);
    return evaluation;
  } catch (error) {
    evaluation?.dispose();
    throw error;
  }
}
