import type { Data } from 'apache-arrow/data';
import type { MetadataVersion } from 'apache-arrow/enum';
import type { RecordBatch } from 'apache-arrow/ipc/metadata/message';
import type { DataType } from 'apache-arrow/type';
import type { Vector } from 'apache-arrow/vector';
import { VectorLoader } from 'apache-arrow/visitor/vectorloader';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import { truncated } from '../file-error.js';
import { type Decompress, decompressorOf } from './codecs.js';

const NO_BYTES = new Uint8Array(0);
/** A compressed buffer begins with its plain length, or with −1 where compression did not pay. */
const LENGTH_BYTES = 8;

export interface LoadContext {
  dictionaries: Map<number, Vector>;
  version: MetadataVersion;
}

/** The library's reader would fetch and decompress every column. This one passes over those not asked for. */
class SelectiveLoader extends VectorLoader {
  isWanted = true;

  constructor(
    private readonly body: Extent,
    { nodes, buffers, variadicBufferCounts }: RecordBatch,
    { dictionaries, version }: LoadContext,
    private readonly decompress: Decompress | undefined,
  ) {
    super(NO_BYTES, nodes, buffers, dictionaries, version, variadicBufferCounts);
  }

  protected override readData(_type: DataType, { offset, length } = this.nextBufferRange()): Uint8Array {
    if (!this.isWanted || length === 0) return NO_BYTES;
    const stored = bytesOf(sliceOf(this.body, offset, length));
    const bytes = this.decompress === undefined ? stored : unpack(stored, this.decompress);
    // Typed arrays need aligned bytes.
    return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  }
}

function unpack(stored: Buffer, decompress: Decompress): Uint8Array {
  const length = Number(stored.readBigInt64LE());
  if (length === 0) return NO_BYTES;
  if (length === -1) return stored.subarray(LENGTH_BYTES);
  const bytes = decompress(stored.subarray(LENGTH_BYTES));
  if (bytes.length !== length) throw truncated('a compressed buffer has the wrong length');
  return bytes;
}

/** The columns of a batch. Those not in `wanted` have no values. */
export async function loadColumns(
  { header, body }: { header: RecordBatch; body: Extent },
  types: DataType[],
  wanted: number[],
  context: LoadContext,
): Promise<Data[]> {
  const decompress = header.compression ? await decompressorOf(header.compression.type) : undefined;
  const loader = new SelectiveLoader(body, header, context, decompress);
  return types.slice(0, Math.max(-1, ...wanted) + 1).map((type, field) => {
    loader.isWanted = wanted.includes(field);
    return loader.visit(type);
  });
}
