/** A user's text in quotes, which stays as it is, or one of the ways in which a message names an option. */
const MENTION =
  /"[^"]*"|\p{Cc}[^\p{Cc}]*\p{Cc}|\bthe (\w+) option\b|\bthe option (\w+)|\bmode '(\w+)'|\b([a-z]+(?:[A-Z][a-z]+)+)\b/gu;

/** The library's message, with its options spelled as the flags in `flags`, which is keyed by option. */
export function withFlagNames(reason: string, flags: ReadonlyMap<string, string | undefined>): string {
  return reason.replace(MENTION, (mention, before, after, mode, camelCase) =>
    mode ? `--mode ${mode}` : (flags.get(before ?? after ?? camelCase) ?? mention),
  );
}
