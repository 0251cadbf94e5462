/** A whole string, so that nothing inside one is matched, or a bare word or number. */
const TOKEN = /"(?:[^"\\]+|\\.)*"?|[\w.+-]+/g;
/** JSON.parse rounds long integers, and refuses the Infinity that Python writes. */
const NEEDS_QUOTES = /^(-?Infinity|-?[1-9]\d{15,})$/;
const MAY_NEED_RESPELLING = /NaN|Infinity|(?<![.\d])\d{16}/;

function respell(token: string): string {
  if (token === 'NaN') return 'null';
  return NEEDS_QUOTES.test(token) ? `"${token}"` : token;
}

/** Like JSON.parse, but NaN is null, and Infinity and long integers are their texts. */
export function parseJson(text: string): unknown {
  return JSON.parse(MAY_NEED_RESPELLING.test(text) ? text.replace(TOKEN, respell) : text);
}
