/** Such as `512MB`, `2g` or `1.5 KiB`. It has no flags, so that the plan's schema can use it too. */
export const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgtKMGT])(?:[iI]?[bB])?|[bB])?$/;

/** Gives the bytes, counting in 1,024s, or nothing for text that is no size. */
export function readSize(text: string): number | undefined {
  const [, amount, prefix] = SIZE.exec(text) ?? [];
  if (amount === undefined) return undefined;
  return Math.floor(Number(amount) * 1024 ** (prefix ? 1 + 'kmgt'.indexOf(prefix.toLowerCase()) : 0));
}
