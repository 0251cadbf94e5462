// The arrays of a fixed size. They lie above the kernel's constants, and the caller lays out the rest from `FREE` on.

/** A scan stops at the first block of 64 bytes that brings it to this many records. */
export const MAX_RECORDS: usize = 32768 - 128;
const WORDS: usize = 4 * 32768;

/** For each record, the address of its last entry in the list of separators. */
export const RECORD_ENDS: usize = 65536;
/** For each record, the lines of the text up to its end. */
export const RECORD_LINES: usize = RECORD_ENDS + WORDS;
/** For each row, the address of its first entry in the list of separators. */
export const ROWS: usize = RECORD_LINES + WORDS;
/** For each row, the lines of the text above it. */
export const ROW_LINES: usize = ROWS + WORDS;
/** A column's values, or the offsets of its texts: up to 8 bytes for each row. */
export const VALUES: usize = ROW_LINES + WORDS;
export const FREE: usize = VALUES + 2 * WORDS;
