const CONTROL_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out the characters that a terminal would obey, so that a user's text stays text. */
export function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same, for text whose line breaks are meant. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}
