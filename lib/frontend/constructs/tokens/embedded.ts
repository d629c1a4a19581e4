import type { Expr } from '../../../expr/syntax/node';

// A token in a string is a marker in which every other unit is a lone low surrogate. No valid text has one, so a
// user's text is never taken for a marker, and any piece of a marker gives itself away.
const OPEN = '\udf8a';
const JOINT = '\udf8b';
const CLOSE = '\udf8c';
/** Each digit of a marker's number is followed by its own surrogate, so changing digits cannot name another token. */
const DIGIT_ZERO = 0xdf80;
const MARKER_SURROGATE = /[\udf80-\udf8c]/u;

/** Still there when the surrogates have been dropped, replaced or escaped. */
const SIGNATURE = 'qzjxvkwq';
const UPPER_SIGNATURE = SIGNATURE.toUpperCase();
/** From one letter of the signature to the next, with a joint that was dropped, replaced, or escaped as in JSON. */
const STRIDES = [1, 2, 7];
/** What people change the case of, replace, or split on. Doing so must break the marker rather than miss it. */
const TRIPWIRES = 'T-_.,:/ ';
const PREFIX = OPEN + (SIGNATURE + TRIPWIRES).split('').join(JOINT) + JOINT;

/** The start of a marker after `Buffer.from(text).toString('base64')`, at each of the three alignments. */
const BASE64_REMAINS = [0, 1, 2].map((skipped) =>
  Buffer.from(PREFIX)
    .subarray(skipped, skipped + 24)
    .toString('base64'),
);

interface Registry {
  readonly markers: Map<Expr, string>;
  readonly exprs: Map<string, Expr>;
}

/** Shared by all copies of this package, which would otherwise give one number to two tokens. */
const registry: Registry = ((globalThis as Record<symbol, Registry | undefined>)[Symbol.for('stagecraft.embedded')] ??=
  {
    markers: new Map(),
    exprs: new Map(),
  });

/** The text that stands for `expr` in a string. */
export function markerOf(expr: Expr): string {
  let marker = registry.markers.get(expr);
  if (marker === undefined) {
    let serial = '';
    for (const digit of String(registry.exprs.size)) serial += digit + String.fromCharCode(DIGIT_ZERO + Number(digit));
    marker = PREFIX + serial + CLOSE;
    registry.markers.set(expr, marker);
    registry.exprs.set(serial, expr);
  }
  return marker;
}

/** Valid Unicode with no trace of a token. */
export function isPlainText(text: string): boolean {
  return text.isWellFormed() && !hasSignature(text);
}

/** Whether the string holds a token, or what is left of one. */
export function embedsToken(text: string): boolean {
  return (!text.isWellFormed() && MARKER_SURROGATE.test(text)) || hasSignature(text);
}

/** The intact tokens of a string and the text between them, in which any damaged marker stays. */
export function splitEmbedded(text: string): (string | Expr)[] {
  const parts: (string | Expr)[] = [];
  let done = 0;
  for (let start = text.indexOf(PREFIX); start !== -1; start = text.indexOf(PREFIX, done)) {
    const end = text.indexOf(CLOSE, start);
    const expr = end === -1 ? undefined : registry.exprs.get(text.slice(start + PREFIX.length, end));
    if (!expr) break;
    if (start > done) parts.push(text.slice(done, start));
    parts.push(expr);
    done = end + 1;
  }
  if (done < text.length) parts.push(text.slice(done));
  return parts;
}

function hasSignature(text: string): boolean {
  return (
    text.length >= SIGNATURE.length && (spells(text, SIGNATURE) || spells(text, UPPER_SIGNATURE) || isEncoded(text))
  );
}

/** Whether the text is the base64 of a string that held a token. */
export function isEncoded(text: string): boolean {
  return text.length > PREFIX.length && BASE64_REMAINS.some((remains) => text.includes(remains));
}

function spells(text: string, word: string): boolean {
  const first = word.charAt(0);
  for (let start = text.indexOf(first); start !== -1; start = text.indexOf(first, start + 1)) {
    for (const stride of STRIDES) {
      let letters = 1;
      while (letters < word.length && text[start + letters * stride] === word[letters]) letters++;
      if (letters === word.length) return true;
    }
  }
  return false;
}
