const KEY = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const KEYS = new RegExp(KEY, 'g');
const LAST_KEY = new RegExp(`${KEY}$`);

/** The pattern of an instance's address, modules and keys included. */
export const ADDRESS = String.raw`(?:[^\s.[\]]+(?:${KEY})?\.)+[^\s.[\]]+(?:${KEY})?`;

/** The block that an instance belongs to, in every instance of its modules. */
export const withoutKeys = (address: string): string => address.replace(KEYS, '');

/** The block that an instance belongs to, in its own instance of its modules. */
export const withoutLastKey = (address: string): string => address.replace(LAST_KEY, '');

/** Whether it is that very address, an instance of that block, or inside that module. */
export const isWithin = (address: string, outer: string): boolean =>
  address.startsWith(outer) && ['', '.', '['].includes(address.charAt(outer.length));

/** Such as `module.a.module.b.`, with no keys. Empty in the root. */
export const moduleOf = (address: string): string => /^(?:module\.[^.]+\.)*/.exec(withoutKeys(address))?.[0] ?? '';

/** Each key in an address, as the engine spells it, with the resource or the module call that it is a key of. */
export function keysIn(address: string): { block: string; key: string }[] {
  return [...address.matchAll(KEYS)].map(({ 0: key, index }) => ({
    block: withoutKeys(address.slice(0, index)),
    key: key.slice(1, -1),
  }));
}

/** The module call under whose different keys two instances lie, if there is one. */
export function partingOf(one: string, other: string): string | undefined {
  const others = keysIn(withoutLastKey(other));
  return keysIn(withoutLastKey(one)).find(({ block, key }, at) => others[at]?.block === block && others[at].key !== key)
    ?.block;
}

/** The root's own block for an instance: for one in a module, the root's call, since a manifest names only that. */
export const rootBlockOf = (address: string): string => /^module\.[^.[]+/.exec(address)?.[0] ?? withoutKeys(address);

/** `aws_vpc.main` of `aws_vpc.main.cidr_block`, in a root module. */
export function blockOfAttribute(label: string): string {
  return label.split('.', label.startsWith('data.') ? 3 : 2).join('.');
}
