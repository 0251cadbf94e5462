// apache-arrow trusts the length of every list in its metadata, and loops or allocates for billions of items where one
// is damaged. An item takes a byte at least, so the lengths are summed against the bytes before it sees them.
import { DictionaryBatch } from 'apache-arrow/fb/dictionary-batch';
import type { Field } from 'apache-arrow/fb/field';
import { Footer as StoredFooter } from 'apache-arrow/fb/footer';
import { Message as StoredMessage } from 'apache-arrow/fb/message';
import { MessageHeader } from 'apache-arrow/fb/message-header';
import { RecordBatch } from 'apache-arrow/fb/record-batch';
import { Schema } from 'apache-arrow/fb/schema';
import { Footer } from 'apache-arrow/ipc/metadata/file';
import { Message } from 'apache-arrow/ipc/metadata/message';
import { ByteBuffer } from 'flatbuffers';
import { truncated } from '../file-error.js';

/** ByteBuffer reads 0 outside its bytes, which would make a list of batches that is out of reach an empty one. */
class BoundedBuffer extends ByteBuffer {
  override readInt32(offset: number): number {
    if (offset < 0 || offset + 4 > this.capacity()) throw truncated('its Arrow metadata points past its own end');
    return super.readInt32(offset);
  }
}

type Spend = (...lengths: number[]) => void;

function budgetOf(bytes: Uint8Array): Spend {
  let left = bytes.length;
  return (...lengths) => {
    for (const length of lengths) left -= Math.abs(length);
    if (left < 0) throw truncated('its Arrow metadata lists more than it holds');
  };
}

function checkField(field: Field | null, spend: Spend): void {
  if (!field) return;
  spend(field.childrenLength(), field.customMetadataLength());
  for (let index = 0; index < field.childrenLength(); index++) checkField(field.children(index), spend);
}

function checkSchema(schema: Schema | null, spend: Spend): void {
  if (!schema) return;
  spend(schema.fieldsLength(), schema.customMetadataLength());
  for (let index = 0; index < schema.fieldsLength(); index++) checkField(schema.fields(index), spend);
}

function checkBatch(batch: RecordBatch | null | undefined, spend: Spend): void {
  if (batch) spend(batch.nodesLength(), batch.buffersLength(), batch.variadicBufferCountsLength());
}

export function decodeMessage(bytes: Uint8Array): Message {
  const spend = budgetOf(bytes);
  const message = StoredMessage.getRootAsMessage(new BoundedBuffer(bytes));
  spend(message.customMetadataLength());
  const type = message.headerType();
  if (type === MessageHeader.Schema) checkSchema(message.header(new Schema()), spend);
  if (type === MessageHeader.RecordBatch) checkBatch(message.header(new RecordBatch()), spend);
  if (type === MessageHeader.DictionaryBatch) checkBatch(message.header(new DictionaryBatch())?.data(), spend);
  return Message.decode(bytes);
}

export function decodeFooter(bytes: Uint8Array): Footer {
  const spend = budgetOf(bytes);
  const footer = StoredFooter.getRootAsFooter(new BoundedBuffer(bytes));
  spend(footer.dictionariesLength(), footer.recordBatchesLength());
  checkSchema(footer.schema(), spend);
  return Footer.decode(bytes);
}
