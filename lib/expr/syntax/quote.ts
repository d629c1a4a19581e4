const ESCAPES: Readonly<Record<string, string>> = {
  '\\': '\\\\',
  '"': '\\"',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '${': '$${',
  '%{': '%%{',
};

/**
 * A combining mark would join the letter of an escape before it, since the engine normalises a JSON string before it
 * parses the expression inside.
 */
const NEEDS_ESCAPE = /[$%]\{|[\\"\p{Cc}\p{Cf}\p{M}\u2028\u2029]/gu;
const INTERPOLATION = /[$%]\{/g;
const FINAL_SIGN = /[$%]$/;

/** A lone carriage return disables what follows it, and a leading byte order mark is dropped. */
const UNSAFE_IN_BARE_TEMPLATE = /[\r\uFEFF]|[$%]$/;

/** One piece of a quoted template, where a final `$` or `%` would join the interpolation that follows. */
export function escapeQuoted(text: string): string {
  return escapeText(text).replace(FINAL_SIGN, codePointEscape);
}

export function quote(text: string): string {
  return `"${escapeText(text)}"`;
}

/** Literal text as it must be written in a JSON string, which the engine reads as a template. */
export function escapeBare(text: string): string {
  if (UNSAFE_IN_BARE_TEMPLATE.test(text)) return `\${${quote(text)}}`;
  return text.includes('{') ? text.replace(INTERPOLATION, (found) => ESCAPES[found] ?? found) : text;
}

function escapeText(text: string): string {
  return text.replace(NEEDS_ESCAPE, (found) => ESCAPES[found] ?? codePointEscape(found));
}

function codePointEscape(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return digits.length > 4 ? `\\U${digits.padStart(8, '0')}` : `\\u${digits.padStart(4, '0')}`;
}
