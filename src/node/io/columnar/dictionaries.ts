// A long row group or an Arrow file is read in many splits, which all point into the same dictionaries. So a thread keeps
// each for its next split, but only weakly: nothing is held once a job has ended.
let named = 0;
const decoded = new Map<string, WeakRef<object>>();
const collected = new FinalizationRegistry<string>((name) => decoded.get(name)?.deref() ?? decoded.delete(name));

/** A number that no other dictionary or row group has. Only the thread that plans asks for one. */
export function newDictionaryId(): number {
  return named++;
}

export function decodeOnce<Entries extends object>(name: string, decode: () => Entries): Entries {
  const known = decoded.get(name)?.deref();
  if (known) return known as Entries;
  const entries = decode();
  decoded.set(name, new WeakRef(entries));
  collected.register(entries, name);
  return entries;
}
