// Decoders for the pages of Parquet and the buffers of Arrow. Every block of memory that they are given is followed by
// 128 spare bytes, so they may read and write whole vectors past an end. None trusts a length that it finds in the data.
export { joinTexts, undoDeltas, undoStreamSplit, sumOfLengths } from './encodings';
export { lz4, xxHash32 } from './lz4';
export { countEqual, largest, passRun, readRuns } from './runs';
export { zstd } from '../zstd/frames';
export { snappy } from './snappy';
export { readTexts, spellUuids } from './texts';
export { countItems, entriesOfRows, narrowLevels, offsetsOfItems, picksOfItems, picksOfLevels } from './levels';
export { skipValue } from './thrift';
