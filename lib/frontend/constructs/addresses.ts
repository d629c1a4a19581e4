import { quote } from '../../expr/syntax/quote';
import { providerNameOf, type Naming } from './arguments';
import { isIdentifier, toIdentifier } from './names';

/** A resource in state, or one instance of it. */
export interface Address {
  readonly resource: string;
  readonly key: string | number | undefined;
}

const NAME = String.raw`[\p{ID_Continue}-]+`;
export const KEY = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const KEYED = new RegExp(`^(.+?)(${KEY})?$`, 'su');
const IN_MODULE = new RegExp(`^(?:module\\.${NAME}(?:${KEY})?\\.)+${NAME}\\.${NAME}$`, 'u');
const ATTRIBUTE_PATH = new RegExp(`^${NAME}(?:\\.${NAME}|${KEY})*$`, 'u');
const STEP = new RegExp(`${KEY}|${NAME}`, 'gu');

export function formatAddress({ resource, key }: Address): string {
  return key === undefined ? resource : `${resource}[${typeof key === 'number' ? key : quote(key)}]`;
}

/** Reads an address, or a construct path below the stack for a resource of `type`. Either may end in a key. */
export function parseAddress(text: string, type: string): Address | undefined {
  const [, name, keyText] = KEYED.exec(text) ?? [];
  const key = keyText === undefined ? undefined : parseKey(keyText);
  if (name === undefined || key === null) return undefined;
  const parts = name.split('.');
  // A provider's types all hold "_", which tells `aws_vpc.main` from a construct named `example.com`.
  const isAddress =
    IN_MODULE.test(name) || (parts.length === 2 && parts.every(isIdentifier) && /_|^module$/.test(parts[0] ?? ''));
  if (!isAddress && /[[\]]/.test(name)) return undefined;
  return { resource: isAddress ? name : `${type}.${toIdentifier(name)}`, key };
}

/** `rootBlockDevice[0].volumeSize` by the provider's names. The keys of a map, as in `tags.Name`, stay as written. */
export function parseAttributePath(text: string, naming: Naming): string | undefined {
  if (!ATTRIBUTE_PATH.test(text)) return undefined;
  let fields: Naming['blocks'] | undefined = naming.blocks;
  let path = '';
  for (const [step] of text.matchAll(STEP)) {
    const key = step.startsWith('[') ? parseKey(step) : step;
    if (key === null) return undefined;
    if (typeof key === 'string' && fields) {
      const name = providerNameOf(key, naming);
      path += path ? `.${name}` : name;
      fields = fields.get(name);
    } else {
      path = formatAddress({ resource: path, key });
    }
  }
  return path;
}

export function parseKey(bracketed: string): string | number | null {
  try {
    return JSON.parse(bracketed.slice(1, -1).replace(/([$%])\1\{/g, '$1{')) as string | number;
  } catch {
    return null;
  }
}
