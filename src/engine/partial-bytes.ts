import type { Shape } from '../columns/shape.js';
import { damaged, RanksumError } from '../errors.js';
import { type Settings, settingsFromJson, settingsToJson } from '../options/settings.js';
import type { EvaluateOptions } from '../options/types.js';
import { decodePartial } from '../partial/format/decode.js';
import { encodePartial } from '../partial/format/encode.js';
import { type ByteSource, FrameReader, FrameWriter } from '../partial/format/frames.js';
import { addPartial, emptyPartial } from '../partial/partial.js';
import { Storage } from '../partial/storage.js';
import type { Work } from '../work.js';
import { Evaluation } from './evaluation.js';
import { requestsOf } from './spec.js';

/** An evaluation's bytes as of the first one pulled, whatever happens to it afterwards. */
export function* encodeEvaluation(evaluation: Evaluation): Generator<Uint8Array> {
  const { contents, settings, run } = evaluation;
  const ready: Uint8Array[] = [];
  const out = new FrameWriter((bytes) => ready.push(bytes));
  out.write({ kind: 'header', options: settingsToJson(settings), columns: contents?.shape ?? null });
  if (contents) {
    const { needs, partial } = contents;
    // Keys are only ever appended, so a count fixes the list.
    const snapshot = emptyPartial(needs, partial);
    addPartial(snapshot, partial, needs);
    snapshot.groupKeys = { ...partial.groupKeys };
    const storage = new Storage(run);
    storage.share(evaluation.storage);
    try {
      for (const _ of encodePartial(out, snapshot, needs, storage.keep))
        if (ready.length > 0) yield Buffer.concat(ready.splice(0));
    } finally {
      storage.dispose();
    }
  }
  out.write({ kind: 'end' });
  yield Buffer.concat(ready);
}

function isShape(value: unknown): value is Shape {
  const { by, scores, predicted, weights, groups, labelMatrix } = Object(value);
  const flags = [scores, predicted, weights, groups, labelMatrix];
  return (
    Array.isArray(by) &&
    by.every((name) => typeof name === 'string') &&
    new Set(by).size === by.length &&
    flags.every((flag) => typeof flag === 'boolean')
  );
}

/** The stored options and columns were valid when they were written, and their checksum holds. */
function fromHeader<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RanksumError) || error.code === 'INVALID_PARTIAL') throw error;
    const reason = `the partial's options cannot be used, perhaps as a newer ranksum wrote it: ${error.reason}`;
    throw new RanksumError('INVALID_PARTIAL', reason);
  }
}

function readHeader(frames: FrameReader): { settings: Settings; shape: Shape | null } {
  const { kind, options, columns } = frames.read().head;
  if (kind !== 'header' || typeof options !== 'object' || options === null || !(columns === null || isShape(columns))) {
    throw damaged('its header is invalid');
  }
  const settings = fromHeader(() => settingsFromJson(options as Record<string, unknown>));
  fromHeader(() => requestsOf(settings, columns ?? undefined));
  return { settings, shape: columns };
}

function* readBody(frames: FrameReader, shape: Shape | null, evaluation: Evaluation): Work {
  if (shape) {
    const contents = fromHeader(() => evaluation.contentsFor(shape, 'INVALID_PARTIAL'));
    const staged = yield* decodePartial(frames, contents.needs, evaluation.storage, contents.partial);
    yield* evaluation.limitRuns(contents, staged);
    yield* evaluation.commit(contents, staged);
  } else if (frames.read().head.kind !== 'end') {
    throw damaged('it has contents but no columns');
  }
  if (frames.remaining > 0) throw damaged(`${frames.remaining} bytes follow its end`);
}

/**
 * Adds a stored partial to an evaluation, or makes one for it. After a failure the evaluation is disposed of.
 * Any report options that are given must be those stored.
 */
export function* decodeEvaluation(source: ByteSource, options: EvaluateOptions, into?: Evaluation): Work<Evaluation> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  let evaluation = into;
  try {
    const frames = new FrameReader(source);
    const { settings, shape } = readHeader(frames);
    evaluation ??= new Evaluation({ ...settings, ...Object.fromEntries(given) });
    evaluation.checkSettings(settings);
    yield* readBody(frames, shape, evaluation);
    return evaluation;
  } catch (error) {
    evaluation?.dispose();
    throw error;
  }
}

export function sourceOf(bytes: Uint8Array): ByteSource {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return { size: buffer.length, read: (position, length) => buffer.subarray(position, position + length) };
}
