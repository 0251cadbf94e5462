// JSON as it is really written, for JSON Lines and for the JSON columns of Parquet and Arrow.

/** A whole string, so that nothing inside one is matched, or a bare word or number. */
const TOKEN = /"(?:[^"\\]+|\\.)*"?|[\w.+-]+/g;
/** JSON.parse rounds long integers, and refuses the Infinity that Python writes. */
const NEEDS_QUOTES = /^(-?Infinity|-?[1-9]\d{15,})$/;
const MAY_NEED_RESPELLING = /NaN|Infinity|(?<![.\d])\d{16}/;

function respell(token: string): string {
  if (token === 'NaN') return 'null';
  return NEEDS_QUOTES.test(token) ? `"${token}"` : token;
}

/** A long integer and Infinity become text, and NaN becomes null. Undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(MAY_NEED_RESPELLING.test(text) ? text.replace(TOKEN, respell) : text);
  } catch {
    // The parser's own message quotes the text, which may hold fields that the job does not read.
    return undefined;
  }
}
