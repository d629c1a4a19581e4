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

const PLAIN_IDENTIFIER = /^[A-Za-z_][\w-]*$/;
/** Letters of the scripts that both engines have always accepted in a name. */
const NOT_IN_IDENTIFIER = /[^\p{ID_Continue}-]|[^\0-\uFFFF]|\p{Cf}/gu;
const IDENTIFIER_START = /^[\p{ID_Start}_]/u;

/** A construct path as a name in the configuration. These names are in users' state: never change this mapping. */
export function toIdentifier(path: string): string {
  const joined = path.replaceAll('/', '_');
  if (PLAIN_IDENTIFIER.test(joined)) return joined;
  const name = joined.normalize().replace(NOT_IN_IDENTIFIER, '_');
  return IDENTIFIER_START.test(name) ? name : `_${name}`;
}

export function isIdentifier(name: unknown): name is string {
  return typeof name === 'string' && toIdentifier(name) === name;
}
