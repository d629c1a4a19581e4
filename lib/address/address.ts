import { quote } from '../expr/syntax/quote';

export type Key = string | number;

/** A block or a module call in the state, or one instance of it. */
export interface Address {
  /** Such as `aws_vpc.main`, `data.aws_ami.a`, `module.a` or `module.a["x"].aws_vpc.main`. */
  readonly resource: string;
  readonly key: Key | undefined;
}

const NAME = String.raw`[^\s.[\]:]+`;
const KEY = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const KEYS = new RegExp(KEY, 'g');
const LAST_KEY = new RegExp(`${KEY}$`);
const STEPS = new RegExp(`${KEY}|${NAME}`, 'g');
const PATH = new RegExp(`^${NAME}(?:\\.${NAME}|${KEY})*$`);
const CALL = `module\\.${NAME}(?:${KEY})?\\.`;
const FIRST_CALL = new RegExp(`^${CALL}`);
const BLOCK = new RegExp(`^(?:${CALL}(?=${NAME}\\.))*(?:(?:data|ephemeral|action)\\.)?${NAME}\\.${NAME}`);
const RESOURCE_KEYWORD = new RegExp(`^((?:${CALL})*)resource\\.(?=${NAME}\\.${NAME})`);
/** It matches quoted keys too, so that the spaces inside them are passed over. */
const SPACED_PUNCTUATION = /"(?:[^"\\]|\\.)*"|\s*([.[\]])\s*/g;
const HAS_SEVERAL_SPELLINGS = /[^ -~]|\\[uU]|\[0\d/;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)|\$\$\{|%%\{/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** The pattern of an instance's address, modules and keys included, for finding one in the engine's text. */
export const ADDRESS = `(?:${NAME}(?:${KEY})?\\.)+${NAME}(?:${KEY})?`;

export function formatAddress({ resource, key }: Address): string {
  return key === undefined ? resource : `${resource}[${typeof key === 'number' ? key : quote(key)}]`;
}

/**
 * With its keys as `formatAddress` writes them. The engine escapes other characters than that does, and users escape
 * any, so addresses from two sources must pass through this before they are compared.
 */
export function respell(address: string): string {
  if (!HAS_SEVERAL_SPELLINGS.test(address)) return address;
  const normalised = (key: Key): Key => (typeof key === 'string' ? key.normalize() : key);
  return address.replace(KEYS, (key) => formatAddress({ resource: '', key: normalised(parseKey(key)) }));
}

/** As `respell`, for a flag. There the engine also accepts spaces between the steps, and `resource.` before a type. */
export function respellTyped(typed: string): string {
  const compact = typed.trim().replace(SPACED_PUNCTUATION, (quoted, punctuation?: string) => punctuation ?? quoted);
  return respell(compact.replace(RESOURCE_KEYWORD, '$1'));
}

/** Takes the last key off any text, which need not be an address. */
export function splitKey(text: string): Address {
  const key = LAST_KEY.exec(text)?.[0];
  return { resource: text.slice(0, text.length - (key?.length ?? 0)), key: key === undefined ? key : parseKey(key) };
}

/** Reads `aws_subnet.a["x"].tags.Name` as an address and the steps into its instance. */
export function parseReference(text: string): { address: Address; steps: Key[] } | undefined {
  const resource = PATH.test(text) ? BLOCK.exec(text)?.[0] : undefined;
  if (resource === undefined) return undefined;
  const steps = stepsIn(text.slice(resource.length));
  return { address: { resource, key: text.charAt(resource.length) === '[' ? steps.shift() : undefined }, steps };
}

/** Reads `rule[0].tags["my key"]`. A step that is written as a name is `isName`. */
export function parsePath(text: string): { step: Key; isName: boolean }[] | undefined {
  if (!PATH.test(text)) return undefined;
  return (text.match(STEPS) ?? []).map((step) => ({ step: parseStep(step), isName: !step.startsWith('[') }));
}

const stepsIn = (text: string): Key[] => (text.match(STEPS) ?? []).map(parseStep);
const parseStep = (step: string): Key => (step.startsWith('[') ? parseKey(step) : step);

function parseKey(bracketed: string): Key {
  if (!bracketed.startsWith('["')) return Number(bracketed.slice(1, -1));
  return bracketed.slice(2, -2).replace(ESCAPE, (escape) => {
    if (!escape.startsWith('\\')) return escape.slice(1);
    return escape.length > 2
      ? String.fromCodePoint(parseInt(escape.slice(2), 16))
      : (ESCAPES[escape.slice(1)] ?? escape.slice(1));
  });
}

/** The first module call in an instance's address, with its key, and the rest. Undefined for a block of the root. */
export function splitCall(address: string): { call: string; rest: string } | undefined {
  const call = FIRST_CALL.exec(address)?.[0];
  return call === undefined ? undefined : { call: call.slice(0, -1), rest: address.slice(call.length) };
}

/** The block that an instance belongs to, in every instance of its modules. */
export const withoutKeys = (address: string): string => address.replace(KEYS, '');

/** The block that an instance belongs to, in its own instance of its modules. */
export const withoutLastKey = (address: string): string => address.replace(LAST_KEY, '');

/** Whether it is that very address, an instance of that block, or inside that module. */
export const isWithin = (address: string, outer: string): boolean =>
  address.startsWith(outer) && ['', '.', '['].includes(address.charAt(outer.length));

/** Such as `module.a.module.b.`, with no keys. Empty in the root. */
export const moduleOf = (address: string): string => /^(?:module\.[^.]+\.)*/.exec(withoutKeys(address))?.[0] ?? '';

/** `module.a.aws_vpc` of `module.a.aws_vpc.main`. */
export const withoutName = (block: string): string => block.slice(0, block.lastIndexOf('.'));

/** Each key in an address, with the resource or the module call that it is a key of. */
export function keysIn(address: string): { block: string; key: Key }[] {
  return [...address.matchAll(KEYS)].map(({ 0: key, index }) => ({
    block: withoutKeys(address.slice(0, index)),
    key: parseKey(key),
  }));
}

/** The module call under whose different keys two instances lie, if there is one. */
export function partingOf(one: string, other: string): string | undefined {
  const others = keysIn(withoutLastKey(other));
  return keysIn(withoutLastKey(one)).find(({ block, key }, at) => others[at]?.block === block && others[at].key !== key)
    ?.block;
}

/** The root's own block for an instance: for one in a module, the root's call. */
export const rootBlockOf = (address: string): string => /^module\.[^.[]+/.exec(address)?.[0] ?? withoutKeys(address);

/** `aws_vpc.main` of `aws_vpc.main.cidr_block`, and `module.a` of `module.a.output`. */
export const blockOfAttribute = (label: string): string => BLOCK.exec(label)?.[0] ?? label;

/** The key of an instance in nested repeats. These keys are in users' state: never change the rule. */
export const joinKeys = (levels: readonly Key[]): string =>
  levels.map((level) => String(level).replaceAll('%', '%25').replaceAll('/', '%2F')).join('/');

export const splitKeys = (joined: string): string[] =>
  joined.split('/').map((level) => level.replaceAll('%2F', '/').replaceAll('%25', '%'));
