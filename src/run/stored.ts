// An evaluation as the bytes of a partial. Its header describes the job, the columns and the states.
import { SCHEMA_FLAGS, type TargetSchema } from '../columns/schema.js';
import { RanksumError } from '../errors.js';
import { DEFAULT_METRICS } from '../metrics/registry.js';
import { isPlainObject } from '../options/rules.js';
import { settingsFromJson, settingsToJson, withEffect } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { EvaluateOptions } from '../options/types.js';
import { decodeSources, decodeTallies } from '../partial/format/decode.js';
import { encodePartial } from '../partial/format/encode.js';
import { type ByteSource, type Frame, FrameReader, writeFrames } from '../partial/format/frames.js';
import { OLD_DEFAULT_METRICS, oldRules, statesOfVersion1 } from '../partial/format/old-options.js';
import { parseKept } from '../partial/format/specs.js';
import { Storage } from '../partial/storage.js';
import { copyTally, type Held } from '../partial/tally.js';
import type { Contents } from '../plan/compatible.js';
import { GATE_OPTIONS, upgradeGate } from '../plan/gate.js';
import { type Job, type Model, replaceOptions, type Target } from '../plan/job.js';
import { checkJob } from '../plan/metrics.js';
import type { Platform } from '../read/platform.js';
import { expectThat, isCount, isTexts } from '../state/checks.js';
import { specToJson } from '../state/kinds.js';
import type { Work } from '../work.js';
import { Evaluation, type Shard } from './evaluation.js';

function storedOptions({ settings, options }: Model): object {
  const isGiven = ([name, value]: [string, unknown]): boolean =>
    name in options || value !== OPTION_ROWS.get(name)?.default;
  return Object.fromEntries(Object.entries(settingsToJson(settings)).filter(isGiven));
}

/** An evaluation's bytes as of the first ones pulled, whatever happens to it afterwards. */
export function* encodeEvaluation(evaluation: Evaluation): Generator<Uint8Array> {
  const { job, plan, run, platform } = evaluation;
  const recipes = plan?.targets.map(({ recipe }) => recipe) ?? [];
  const snapshots = evaluation.tallies.map((tally, index): Held => [copyTally(tally, recipes[index]), recipes[index]]);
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
    const header = {
      form: job.form,
      targets,
      columns: plan?.targets.map(({ schema }) => schema) ?? null,
      rules: plan ? recipes.map(({ meaning, crosses, folds, seed }) => ({ meaning, crosses, folds, seed })) : null,
      states: plan ? recipes.map(({ states }) => states.map(specToJson)) : null,
    };
    yield* writeFrames(encodePartial(header, sources, snapshots));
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

function readTarget(json: unknown): Target {
  const { name, baseline, side, defaults, heads } = Object(json);
  const isName = (text: unknown): boolean => text === undefined || typeof text === 'string';
  const isHead = (head?: Partial<Model>): boolean => isPlainObject(head?.options) && isName(head.name);
  expectThat(isName(name) && (defaults === undefined || isTexts(defaults)), HEADER);
  expectThat(Array.isArray(heads) && heads.length > 0 && heads.every(isHead), HEADER);
  expectThat(baseline === undefined || (isCount(baseline) && baseline < heads.length && heads.length > 1), HEADER);
  return { name, baseline, side, defaults, models: heads.map((head) => readModel(head.name, head.options, baseline)) };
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
  if (!hasWholeSides(targets) || targets.some(({ name }) => (name !== undefined) !== (form === 'plan'))) return false;
  if (form === 'comparison' && targets[0]?.side) return targets.length === 2 && targets[0].models.length === 1;
  if (form === 'plan')
    return targets.length > 0 && targets.every(({ models }) => models.every(({ name }) => name !== undefined));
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

function readJob({ form, targets, options, columns }: Frame['head'], version: number): [Job, unknown] {
  if (version === 1) {
    expectThat(isPlainObject(options), HEADER);
    const { scores, predicted, ...rest } = Object(columns);
    const schema = { repeats: false, units: false, items: false, ...rest, scores: [scores], predicted: [predicted] };
    const targets = [{ models: [readModel(undefined, options as object)] }];
    return [{ form: 'report', shared: {}, targets }, columns === null ? null : [schema]];
  }
  expectThat((form === 'report' || form === 'comparison' || form === 'plan') && Array.isArray(targets), HEADER);
  const job: Job = { form, shared: {}, targets: targets.map(readTarget) };
  expectThat(hasItsForm(job) && job.targets.every(areAlike), HEADER);
  return [job, columns];
}

function readHeader(frames: FrameReader): Contents {
  const { head } = frames.read('header');
  try {
    const [job, schemas] = readJob(head, frames.version);
    for (const target of job.targets) target.defaults ??= OLD_DEFAULT_METRICS[target.models[0].settings.task];
    checkJob(job);
    if (schemas === null) return { job };
    expectThat(Array.isArray(schemas) && schemas.length === job.targets.length, HEADER);
    const filled = job.targets.map(({ models }, index) => {
      const [schema, settings] = [schemas[index], models.map((model) => model.settings)];
      expectThat(isSchema(schema, models.length), HEADER);
      const states = frames.version === 1 ? statesOfVersion1(settings[0], schema) : Object(head.states)[index];
      const rules = frames.version < 3 ? oldRules(settings[0], schema, states?.[0]?.folds) : Object(head.rules)[index];
      return { schema, recipe: parseKept(rules, states, settings, schema) };
    });
    return { job, filled };
  } catch (error) {
    // The stored options and columns were valid when they were written, and their checksum holds.
    if (!(error instanceof RanksumError) || error.code === 'INVALID_PARTIAL') throw error;
    const reason = `the partial's options cannot be used, perhaps as a newer ranksum wrote it: ${error.wording}`;
    throw new RanksumError('INVALID_PARTIAL', reason);
  }
}

function openPartial(frames: FrameReader): Shard {
  const { job, filled } = readHeader(frames);
  if (!filled) frames.end();
  return {
    job,
    filled,
    sources: filled ? decodeSources(frames, job.targets.length) : [],
    readTallies: (recipes, onGrowth) => decodeTallies(frames, recipes, onGrowth),
  };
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
    const partial = openPartial(frames);
    if (!evaluation) {
      partial.asked = replaceOptions(partial.job, options);
      checkJob(partial.asked);
      evaluation = new Evaluation(partial.asked, withEffect(options, 'run'), platform);
    }
    yield* evaluation.mergeShard(partial);
    return evaluation;
  } catch (error) {
    evaluation?.dispose();
    throw error;
  }
}
