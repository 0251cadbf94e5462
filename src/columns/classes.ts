import { isBigIntArray } from '../arrays.js';
import { option, type Place, RanksumError } from '../errors.js';
import { findRange, gather } from '../kernel/passes.js';
import { distinctKeys } from './distinct.js';
import { asLabel, isNumeric, keyText } from './keys.js';
import { ADVICE_ON_LISTS, admitLabel, describeStranger, readLabel, type SeenLabels } from './labels.js';
import { rowNumbers, type Vector } from './vector.js';

export const MAX_CLASSES = 65536;
export const MAX_CONFUSION_CLASSES = 4096;

/** The class of every prediction that is none of the given classes, where those count as misses. */
export const UNKNOWN_CLASS = '\0unknown';

export interface ClassRules {
  /** The only classes there are, in column order. */
  classes?: readonly string[];
  /** Whether there may only be two, one of them `positive`. */
  twoClasses: boolean;
  positive?: string;
  unknownPredictions?: 'error' | 'wrong';
}

export function checkClassCount(count: number, confusion: boolean): void {
  const limit = confusion ? MAX_CONFUSION_CLASSES : MAX_CLASSES;
  if (count <= limit) return;
  const where = confusion ? ' in a confusion matrix' : '';
  throw new RanksumError('LIMIT_EXCEEDED', `more than ${limit} classes${where}: are these labels ids or scores?`);
}

export function notAClass(name: string, classes: readonly string[], place: Place): RanksumError {
  const ofMiss = `: to count it as a miss, set ${option('unknownPredictions', 'wrong')}`;
  const ofList = name.startsWith('[') ? `: ${ADVICE_ON_LISTS}` : '';
  const remedy = place.column === 'predicted' ? ofMiss : ofList;
  return new RanksumError('INVALID_LABEL', describeStranger(name, classes) + remedy, place);
}

/** Up to this many classes that are numbers may be listed although no row has them. */
const MOST_NUMBERED = 1024;

/** Whole numbers of up to 32 bits as words, in which a negative one is large. */
function asWords(labels: Vector): Uint32Array | undefined {
  const values = labels.store.kind === 'numbers' && rowNumbers(labels);
  if (!values || isBigIntArray(values) || values[Symbol.toStringTag].startsWith('Float')) return undefined;
  const { buffer, byteOffset, length } = values;
  return values.BYTES_PER_ELEMENT === 4 ? new Uint32Array(buffer, byteOffset, length) : new Uint32Array(values);
}

/** Gives a batch's true and predicted labels codes in one list of classes. */
export class ClassCoder {
  readonly names: string[];
  readonly #codes: Map<string, number>;
  readonly #rules: ClassRules;
  readonly #seen: SeenLabels;

  constructor(rules: ClassRules, seen: SeenLabels) {
    this.#rules = rules;
    this.#seen = seen;
    this.names = [...(rules.classes ?? [])];
    this.#codes = new Map(this.names.map((name, code) => [name, code]));
    if (rules.unknownPredictions === 'wrong') this.names.push(UNKNOWN_CLASS);
  }

  /** Where the classes are 0, 1, 2 and so on, such labels are their own codes. */
  #ownCodes(values: Vector, column: string): Uint32Array | undefined {
    const { classes, twoClasses, positive } = this.#rules;
    const words = this.#codes.size === 0 || this.names[0] === '0' ? asWords(values) : undefined;
    if (!words) return undefined;
    const { lowest, highest } = findRange(words);
    // Of two classes, only one that a row has may be admitted.
    if (twoClasses && (lowest > 0 || highest > 1 || (positive ?? '1') !== '1')) return undefined;
    if (!twoClasses && highest >= (classes?.length ?? MOST_NUMBERED)) return undefined;
    if (this.names.slice(0, highest + 1).some((name, code) => name !== String(code))) return undefined;
    for (let code = this.names.length; code <= highest; code++)
      this.#admit(String(code), twoClasses ? words.indexOf(code) : 0, column);
    return words;
  }

  /** The codes may be the column itself. */
  encode(values: Vector, column: 'labels' | 'predicted'): Uint32Array {
    const own = this.#ownCodes(values, column);
    if (own) return own;
    const unknown = column === 'predicted' ? this.names.indexOf(UNKNOWN_CLASS) : -1;
    // True and false are two more spellings than there are classes.
    const { codes, texts } = distinctKeys(values, column, unknown < 0 ? MAX_CLASSES + 2 : Infinity);
    let row = 0;
    const classes = Uint32Array.from(texts, (text, code) => {
      if (unknown >= 0) return text === null ? unknown : (this.#codes.get(asLabel(text)) ?? unknown);
      // Texts come in the order of their first rows, so the search goes on from the last one.
      row = codes.indexOf(code, row);
      const key = keyText(text, { row, column });
      const name = column === 'labels' ? readLabel(key, this.#seen) : asLabel(key);
      return this.#codes.get(name) ?? this.#admit(name, row, column);
    });
    return gather(classes, codes, 1, codes);
  }

  #admit(name: string, row: number, column: string): number {
    const { classes, twoClasses, positive } = this.#rules;
    const place = { row, column };
    if (column === 'predicted' && isNumeric(name) && !Number.isInteger(Number(name))) {
      const reason = `the prediction ${name} is not a class: give it as a score, with ${option('threshold')}`;
      throw new RanksumError('INVALID_LABEL', reason, place);
    }
    if (classes) throw notAClass(name, classes, place);
    if (twoClasses) admitLabel(name, this.#seen, positive, place);
    checkClassCount(this.names.push(name), false);
    this.#codes.set(name, this.names.length - 1);
    return this.names.length - 1;
  }
}
