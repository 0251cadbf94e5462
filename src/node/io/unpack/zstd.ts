import { RanksumError } from '../../../errors.js';
import { bytesOf } from '../extent.js';
import type { ByteStream } from '../source.js';

const CHUNK_BYTES = 2 ** 16;

/** The contents of every Zstandard frame of a source. */
export async function* unzstd(stored: ByteStream): AsyncGenerator<Uint8Array> {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  // The decoder asks for input without waiting, at most once in a step, so one chunk is kept ready for it.
  let ready: Uint8Array | undefined;
  let idleSteps = 0;
  function* chunks(): Iterable<Uint8Array> {
    while (ready?.length) {
      const chunk = ready;
      ready = undefined;
      idleSteps = 0;
      yield chunk;
    }
  }

  const steps = decoder.decodeStreaming(chunks());
  for (;;) {
    ready ??= bytesOf(await stored.take((await stored.peek(CHUNK_BYTES)).length));
    let step: IteratorResult<Uint8Array>;
    try {
      step = steps.next();
    } catch (cause) {
      throw new RanksumError('INVALID_FILE', 'the ZSTD data is truncated or damaged', {}, { cause });
    }
    if (step.done) return;
    if (step.value.length > 0) yield step.value;
    // The decoder does not report damage, but stops moving. A sound step that gives nothing takes at least a byte.
    else if (++idleSteps > CHUNK_BYTES) {
      throw new RanksumError('INVALID_FILE', 'the ZSTD data is damaged, or was packed with a window above 128 MiB');
    }
  }
}
