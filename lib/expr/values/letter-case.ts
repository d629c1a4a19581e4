import { Undecidable } from './evaluation-error';

const ASCII = /^\p{ASCII}*$/u;
/** Paired after Unicode 15, so their case depends on the Go that built the engine and on the version of Node. */
const RECENTLY_PAIRED =
  /[\u019b\u0264\u1c89\u1c8a\ua7cb-\ua7cf\ua7d2-\ua7d5\ua7da-\ua7dc\u{10d50}-\u{10d85}\u{16ea0}-\u{16ed3}]/u;
/** The first character of a word. Outside ASCII only white space separates words. */
const INITIAL = /(?<=^|[^\w\P{ASCII}]|\p{White_Space})[^]/gu;
const GEORGIAN = /[\u10d0-\u10ff]/;
const DIGRAPHS = ['Ǆǅǆ', 'Ǉǈǉ', 'Ǌǋǌ', 'Ǳǲǳ'];

// The engine maps each character to one character, whatever its neighbours: "ß" has no upper case and "Σ" one lower.

export const upperCase = (text: string): string => (ASCII.test(text) ? text.toUpperCase() : mapLetters(text, upper));
export const lowerCase = (text: string): string => (ASCII.test(text) ? text.toLowerCase() : mapLetters(text, lower));
export const titleCase = (text: string): string => text.replace(INITIAL, (initial) => mapLetters(initial, title));

function mapLetters(text: string, change: (letter: string) => string): string {
  if (RECENTLY_PAIRED.test(text)) throw new Undecidable();
  return text.replace(/[^]/gu, change);
}

function upper(letter: string): string {
  const mapped = letter.toUpperCase();
  if (mapped.length === letter.length) return mapped;
  // Of the letters that JavaScript expands, only the Greek ones with an iota subscript have a capital of their own.
  if (!letter.normalize('NFD').endsWith('\u0345')) return letter;
  const capital = letter
    .normalize('NFD')
    .replace(/^./u, (base) => base.toUpperCase())
    .normalize('NFC');
  return capital.length === 1 ? capital : letter;
}

const lower = (letter: string): string => (letter === 'İ' ? 'i' : letter.toLowerCase());

function title(letter: string): string {
  if (GEORGIAN.test(letter)) return letter;
  return DIGRAPHS.find((forms) => forms.includes(letter))?.[1] ?? upper(letter);
}
