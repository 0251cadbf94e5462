// Checking options and planning take longer than scoring a hundred rows, so what follows from the last few sets is kept.

const MOST_KEPT = 8;

function isPrimitive(value: unknown): boolean {
  return Object(value) !== value;
}

function isSameValue(kept: unknown, given: unknown): boolean {
  if (!Array.isArray(kept) || !Array.isArray(given)) return Object.is(kept, given);
  return kept.length === given.length && kept.every((item, at) => Object.is(item, given[at]));
}

/** `make`, but called only once for options that come again. The `columns` among them are left out. */
export function keepRecent<Value>(
  make: (options: object) => Value,
  columns: readonly string[] = [],
): (options: object) => Value {
  let recent: { names: string[]; values: unknown[]; made: Value }[] = [];
  return (options) => {
    const names = Object.keys(options).filter((name) => !columns.includes(name));
    const given = names.map((name) => Reflect.get(options, name));
    const isMatch = ({ names: own, values }: (typeof recent)[number]): boolean =>
      own.length === names.length && own.every((name, at) => name === names[at] && isSameValue(values[at], given[at]));
    const known = recent.find(isMatch);
    if (known) return known.made;
    // The caller may change a list before the next call, so it is copied. Options with other objects are never kept.
    const values = given.map((value) => (Array.isArray(value) ? [...value] : value));
    const made = make(Object.fromEntries(names.map((name, at) => [name, values[at]])));
    if (values.flat().every(isPrimitive)) recent = [{ names, values, made }, ...recent.slice(0, MOST_KEPT - 1)];
    return made;
  };
}
