// Keeps users' text inert in HTML and in Markdown.

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

// A backslash keeps Markdown's syntax inert, but GitHub still turns @name, #12, :smile: and addresses into
// mentions and links. Only a code span stops them all (GitHub Flavored Markdown, "Code spans").

/** A word, a number or a flag, with the punctuation of a sentence about it. */
const PLAIN = /^\(?(?:[±=-]|[+-]{0,2}(?:\p{L}|\d[.,]\d|\de-\d|\d|['-]\p{L})+%?)\)?[.,:;]?$/u;
const LONGEST_PLAIN = 24;

/** Printable text as a code span. */
export function code(text: string): string {
  if (text === '') return '';
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? ' ' : '';
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** Printable sentences that may quote users' text. Any word that could be more than a word becomes a code span. */
export function prose(text: string): string {
  return text.trim().replace(/\S+/g, (word, at) => {
    const startsList = at === 0 && /^(-+|\d+[.)])$/.test(word);
    if (word.length <= LONGEST_PLAIN && PLAIN.test(word) && !startsList) return word;
    const [, body, punctuation] = /^(.+?)([.,:;]?)$/.exec(word) ?? [];
    return `${code(body)}${punctuation}`;
  });
}

/** A pipe ends a table's cell even in a code span. Parsers differ on one after a backslash, so that one is spelled out. */
export function inCell(markdown: string): string {
  return markdown.replace(/\\?\|/g, (pipe) => (pipe === '|' ? '\\|' : '\\\\u007c'));
}
