const providerNames = new Map<string, string>();

/** Members of every resource. An attribute or argument of the same name takes the suffix `Attribute`. */
const CLASHING = /^(node|with|toString|attr|constructor)Attribute$/;

/** `ipv6CidrBlock` is `ipv6_cidr_block`. A name that is already the provider's stays as it is. */
export function toProviderName(name: string): string {
  let mapped = providerNames.get(name);
  if (mapped === undefined) {
    mapped = name.replace(CLASHING, '$1').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    providerNames.set(name, mapped);
  }
  return mapped;
}

/** The reverse of `toProviderName`. An underscore that no letter follows stays, so that nothing is lost. */
export function toMemberName(name: string): string {
  const member = name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const spelled = CLASHING.test(`${member}Attribute`) ? `${member}Attribute` : member;
  return toProviderName(spelled) === name ? spelled : name;
}

const PLAIN_IDENTIFIER = /^[A-Za-z_][\w-]*$/;
/** Fixed ranges, since Node and each engine follow different versions of Unicode. */
const LETTERS = [
  'A-Za-z\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u024F\\u1E00-\\u1EFF', // Latin
  '\\u0388-\\u038A\\u038E-\\u03A1\\u03A3-\\u03CE\\u0400-\\u0481\\u048A-\\u04FF', // Greek, Cyrillic
  '\\u05D0-\\u05EA\\u0621-\\u064A\\u0905-\\u0939\\u0E01-\\u0E30', // Hebrew, Arabic, Devanagari, Thai
  '\\u3041-\\u3096\\u30A1-\\u30FA\\u30FC\\u4E00-\\u9FA5\\uAC00-\\uD7A3', // Kana, Han, Hangul
].join('');
const NOT_IN_IDENTIFIER = new RegExp(`[^${LETTERS}0-9_-]`, 'gu');
const IDENTIFIER_START = /^[^\d-]/;

/** A construct path as a name in the configuration. These names are in users' state: never change this mapping. */
export function toIdentifier(path: string): string {
  if (PLAIN_IDENTIFIER.test(path)) return path;
  const joined = path.replaceAll('/', '_');
  if (PLAIN_IDENTIFIER.test(joined)) return joined;
  const name = joined.normalize().replace(NOT_IN_IDENTIFIER, '_');
  return IDENTIFIER_START.test(name) ? name : `_${name}`;
}

export function isIdentifier(name: unknown): name is string {
  return typeof name === 'string' && toIdentifier(name) === name;
}
