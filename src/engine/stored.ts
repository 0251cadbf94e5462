// An evaluation as the bytes of a partial. Its header describes the job, the columns and the states.
import { SHAPE_FLAGS, type Shape } from '../columns/shape.js';
import { damaged, RanksumError } from '../errors.js';
import { isPlainObject } from '../options/rules.js';
import { type Settings, settingsFromJson, settingsOf, settingsToJson, withEffect } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { EvaluateOptions } from '../options/types.js';
import { decodeTallies } from '../partial/format/decode.js';
import { encodeTally } from '../partial/format/encode.js';
import { type ByteSource, type Frame, FrameReader, FrameWriter } from '../partial/format/frames.js';
import { decodeVersion1 } from '../partial/format/version-1.js';
import { Storage } from '../partial/storage.js';
import { copyTally, type Tally } from '../partial/tally.js';
import { expectThat, isCount, isTexts } from '../state/checks.js';
import { specToJson } from '../state/kinds.js';
import type { Work } from '../work.js';
import { checkSameMeaning } from './compatible.js';
import { Evaluation } from './evaluation.js';
import { GATE_OPTIONS, upgradeGate } from './gate.js';
import { type Job, jobOf, mapSettings, type Target } from './job.js';
import { type Layout, layoutOf } from './layout.js';
import type { Platform } from './platform.js';
import { checkJob } from './requests.js';

function statesOf(layout: Layout | undefined): unknown {
  return layout?.agendas.map(({ recipe }) => recipe.states.map(specToJson)) ?? null;
}

/** An evaluation's bytes as of the first ones pulled, whatever happens to it afterwards. */
export function* encodeEvaluation(evaluation: Evaluation): Generator<Uint8Array> {
  const { job, layout, run, platform } = evaluation;
  const recipes = layout?.agendas.map(({ recipe }) => recipe) ?? [];
  const snapshots = evaluation.tallies.map((tally, index) => copyTally(tally, recipes[index]));
  const targets = job.targets.map(({ name, baseline, heads }) => ({
    name,
    baseline,
    heads: heads.map((head) => ({ name: head.name, options: settingsToJson(head.settings) })),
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
      columns: layout?.shapes ?? null,
      states: statesOf(layout),
    });
    for (const [index, tally] of snapshots.entries())
      for (const { head, arrays } of encodeTally(tally, recipes[index])) yield out.frame(head, arrays);
    yield out.frame({ kind: 'end' });
  } finally {
    storage.dispose();
  }
}

function isShape(value: unknown, models: number): value is Shape {
  const shape = Object(value);
  const areFlags = (flags: unknown, count: number): boolean =>
    Array.isArray(flags) && flags.length === count && flags.every((flag) => typeof flag === 'boolean');
  const flags = SHAPE_FLAGS.map((name) => shape[name]);
  const hasNames = isTexts(shape.by) && new Set(shape.by).size === shape.by.length;
  return (
    hasNames && areFlags(shape.scores, models) && areFlags(shape.predicted, models) && areFlags(flags, flags.length)
  );
}

const HEADER = 'its header is';

function targetOf(json: unknown): Target {
  const { name, baseline, heads } = Object(json);
  expectThat(Array.isArray(heads) && heads.length > 0 && heads.every((head) => isPlainObject(head?.options)), HEADER);
  expectThat(
    [name, ...heads.map((head) => head.name)].every((text) => text === undefined || typeof text === 'string'),
    HEADER,
  );
  expectThat(baseline === undefined || (isCount(baseline) && baseline < heads.length && heads.length > 1), HEADER);
  const readSettings = (options: object): Settings => {
    const settings = settingsFromJson(options);
    for (const list of GATE_OPTIONS)
      if (baseline !== undefined && settings[list]) settings[list] = settings[list].map(upgradeGate);
    return settings;
  };
  return { name, baseline, heads: heads.map((head) => ({ name: head.name, settings: readSettings(head.options) })) };
}

function hasItsForm({ form, targets }: Job): boolean {
  if (form === 'plan') {
    const areNamed = ({ name, heads }: Target): boolean => [{ name }, ...heads].every((own) => own.name !== undefined);
    return targets.length > 0 && targets.every(areNamed);
  }
  const [models, baseline] = form === 'report' ? [1, undefined] : [2, 0];
  return targets.length === 1 && targets[0].heads.length === models && targets[0].baseline === baseline;
}

/** Whether a target's heads differ only in what a model may set. All that reads them relies on it. */
function areAlike({ heads }: Target): boolean {
  const shared = heads.map(({ settings }) =>
    JSON.stringify(Object.entries(settingsToJson(settings)).filter(([name]) => !OPTION_ROWS.get(name)?.ofModel)),
  );
  return new Set(shared).size === 1;
}

function jobOfHeader({ form, targets, options, columns }: Frame['head'], version: number): [Job, unknown] {
  if (version === 1) {
    expectThat(isPlainObject(options), HEADER);
    const { scores, predicted, ...rest } = Object(columns);
    const shape = { repeats: false, units: false, items: false, ...rest, scores: [scores], predicted: [predicted] };
    return [jobOf(settingsFromJson(options)), columns === null ? null : [shape]];
  }
  expectThat((form === 'report' || form === 'comparison' || form === 'plan') && Array.isArray(targets), HEADER);
  const job: Job = { form, targets: targets.map(targetOf) };
  expectThat(hasItsForm(job) && job.targets.every(areAlike), HEADER);
  return [job, columns];
}

function readHeader(frames: FrameReader): { job: Job; layout?: Layout } {
  const { head } = frames.read();
  expectThat(head.kind === 'header', HEADER);
  try {
    const [job, shapes] = jobOfHeader(head, frames.version);
    checkJob(job);
    if (shapes === null) return { job };
    const fits = Array.isArray(shapes) && shapes.length === job.targets.length;
    expectThat(fits && shapes.every((shape, index) => isShape(shape, job.targets[index].heads.length)), HEADER);
    const layout = layoutOf(job, shapes);
    if (frames.version > 1 && JSON.stringify(head.states) !== JSON.stringify(statesOf(layout)))
      throw new RanksumError('INVALID_OPTION', 'its states are not those that its options make');
    return { job, layout };
  } catch (error) {
    // The stored options and columns were valid when they were written, and their checksum holds.
    if (!(error instanceof RanksumError) || error.code === 'INVALID_PARTIAL') throw error;
    const reason = `the partial's options cannot be used, perhaps as a newer ranksum wrote it: ${error.wording}`;
    throw new RanksumError('INVALID_PARTIAL', reason);
  }
}

/** `asked` has the partial's questions: those stored, unless the caller has replaced them. */
function* readBody(
  frames: FrameReader,
  job: Job,
  layout: Layout | undefined,
  evaluation: Evaluation,
  asked: Job,
): Work {
  if (layout) {
    const stage = evaluation.stageFor(job, layout);
    const recipes = stage.layout.agendas.map(({ recipe }) => recipe);
    const onGrowth = (tallies: Tally[]): Work => evaluation.storage.enforce(stage.held(evaluation.tallies, tallies));
    yield* stage.add(yield* (frames.version === 1 ? decodeVersion1 : decodeTallies)(frames, recipes, onGrowth));
    evaluation.commitFrom(asked, stage);
  } else {
    checkSameMeaning(evaluation.job, job);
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
    const { job, layout } = readHeader(frames);
    if (!evaluation) {
      const given = withEffect(options, 'meaning', 'state', 'question');
      evaluation = new Evaluation(
        mapSettings(job, (stored) => settingsOf({ ...stored, ...given })),
        withEffect(options, 'run'),
        platform,
      );
      checkJob(evaluation.job);
    }
    yield* readBody(frames, job, layout, evaluation, into ? job : evaluation.job);
    return evaluation;
  } catch (error) {
    evaluation?.dispose();
    throw error;
  }
}
