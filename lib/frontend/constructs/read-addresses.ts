import { formatAddress, moduleOf, parsePath, parseReference, splitKey, type Address } from '../../address/address';
import { isIdentifier, toIdentifier } from '../../address/names';
import type { Naming } from '../../program/program';
import { providerNameOf } from './arguments';

/** Takes `network:` off the front of an address or a path. */
export function splitStack(text: string): { stack: string | undefined; rest: string } {
  const [, stack, rest = text] = /^([^:/["]+):(.*)$/s.exec(text) ?? [];
  return { stack, rest };
}

/** Reads an address, or a construct path below the stack for a resource of `type`. Either may end in a key. */
export function readFormerAddress(text: string, type: string): Address | undefined {
  const { resource: name, key } = splitKey(text);
  if (name === '') return undefined;
  const parts = name.split('.');
  const isInModule = moduleOf(name) !== '' && parseReference(name)?.address.resource === name;
  // A provider's types all hold "_", which tells `aws_vpc.main` from a construct named `example.com`.
  const isAddress =
    isInModule || (parts.length === 2 && parts.every(isIdentifier) && /_|^module$/.test(parts[0] ?? ''));
  if (!isAddress && /[[\]]/.test(name)) return undefined;
  return { resource: isAddress ? name : `${type}.${toIdentifier(name)}`, key };
}

/** `rootBlockDevice[0].volumeSize` by the provider's names. The keys of a map, as in `tags.Name`, stay as written. */
export function readAttributePath(text: string, naming: Naming): string | undefined {
  const steps = parsePath(text);
  if (!steps || steps.some(({ step, isName }) => isName && /[^\p{ID_Continue}-]/u.test(String(step)))) return undefined;
  let fields: Naming['blocks'] | undefined = naming.blocks;
  let path = '';
  for (const { step } of steps) {
    if (typeof step === 'string' && fields) {
      const name = providerNameOf(step, naming);
      path += path ? `.${name}` : name;
      fields = fields.get(name);
    } else {
      path = formatAddress({ resource: path, key: step });
    }
  }
  return path;
}
