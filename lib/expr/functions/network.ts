import { Undecidable } from '../values/evaluation-error';
import { BOOL, listOf, STRING } from '../values/type';
import type { Value } from '../values/value';
import { boolValue, failureAbout, listValue, stringValue, unknown } from '../values';
import { badArgument, bigIntegerAt, integerAt, numberParameter, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';

interface Network {
  readonly first: bigint;
  readonly prefixLength: number;
  readonly addressBits: number;
}

const IPV4_BITS = 32;
const IPV6_BITS = 128;
const MAX_SUBNETS_EXTENSION = 32;
/** The engine checks only the low bits of a number beyond this, so it may accept one that is out of range. */
const CHECKED_NUMBERS = 2n ** 63n;
const IPV4_PREFIX = /^\d+\.\d+\.\d+\.\d+\/\d+$/;
const IPV6_PREFIX = /^[\da-f]*:[\da-f:.]*\/\d+$/i;
const LEADING_ZEROS = /(?<![\da-f])0+(?=[\da-f])/gi;
const PREFIX = stringParameter('prefix');

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
const ipaddr = (): typeof import('ipaddr.js') => require('ipaddr.js') as typeof import('ipaddr.js');

export const networkFunctions: Record<string, FunctionSpec> = {
  cidrhost: { parameters: [PREFIX, numberParameter('host number')], returns: STRING, evaluate: host },
  cidrnetmask: { parameters: [PREFIX], returns: STRING, evaluate: netmask },
  cidrsubnet: {
    parameters: [PREFIX, numberParameter('number of new bits'), numberParameter('subnet number')],
    returns: STRING,
    evaluate: subnet,
  },
  cidrsubnets: {
    parameters: [PREFIX],
    variadic: numberParameter('number of new bits'),
    returns: listOf(STRING),
    evaluate: consecutiveSubnets,
    shape: (args) =>
      listValue(
        args.slice(1).map(() => unknown(STRING, { notNull: true })),
        STRING,
      ),
  },
};

export const openTofuNetworkFunctions: Record<string, FunctionSpec> = {
  cidrcontains: { parameters: [PREFIX, stringParameter('address or prefix')], returns: BOOL, evaluate: contains },
};

function contains(args: readonly Value[]): Value {
  const outer = networkOf(args);
  const text = textAt(args, 1);
  const inner = parseNetwork(text.includes('/') ? text : `${text}/${text.includes(':') ? IPV6_BITS : IPV4_BITS}`);
  if (!inner) throw badArgument(args, 1, 'It must be an IP address or a prefix in CIDR notation');
  if (inner.addressBits !== outer.addressBits)
    throw badArgument(args, 1, `It must be IPv${outer.addressBits === IPV4_BITS ? 4 : 6} like the first prefix`);
  refuseMappedIPv4(inner.first + sizeOf(inner) - 1n);
  return boolValue(inner.first >= outer.first && inner.first + sizeOf(inner) <= outer.first + sizeOf(outer));
}

function host(args: readonly Value[]): Value {
  const network = networkOf(args);
  const number = bigIntegerAt(args, 1, 'host number');
  const size = sizeOf(network);
  if (number >= -size && number < size) return stringValue(address(network, network.first + ((number + size) % size)));
  if (number >= CHECKED_NUMBERS || number <= -CHECKED_NUMBERS) throw new Undecidable();
  throw badArgument(args, 1, 'The host number must be below the number of addresses in the prefix');
}

function netmask(args: readonly Value[]): Value {
  const network = networkOf(args);
  if (network.addressBits !== IPV4_BITS) throw badArgument(args, 0, 'The prefix must be IPv4 to have a netmask');
  return stringValue(address(network, 2n ** BigInt(IPV4_BITS) - sizeOf(network)));
}

function subnet(args: readonly Value[]): Value {
  const network = networkOf(args);
  const newBits = integerAt(args, 1, 'number of new bits');
  const number = bigIntegerAt(args, 2, 'subnet number');
  // The engine does not check for these, and gives a prefix outside the network.
  if (newBits < 0 || number < 0n) throw new Undecidable();
  const extended = extend(network, args, 1);
  if (number < 2n ** BigInt(newBits)) return prefix({ ...extended, first: network.first + number * sizeOf(extended) });
  if (number >= CHECKED_NUMBERS) throw new Undecidable();
  const fix = 'Raise the number of new bits: n bits give the subnets 0 to 2^n - 1.';
  throw badArgument(args, 2, 'The subnet number must fit in the new bits', fix);
}

function consecutiveSubnets(args: readonly Value[]): Value {
  const network = networkOf(args);
  const subnets: Value[] = [];
  let free = network.first;
  for (let position = 1; position < args.length; position++) {
    const newBits = integerAt(args, position, 'number of new bits');
    // Newer versions of OpenTofu lift this limit for IPv6.
    if (newBits > MAX_SUBNETS_EXTENSION && network.addressBits === IPV6_BITS) throw new Undecidable();
    if (newBits < 1 || newBits > MAX_SUBNETS_EXTENSION) {
      throw badArgument(args, position, `The number of new bits must be from 1 to ${MAX_SUBNETS_EXTENSION}`);
    }
    const extended = extend(network, args, position);
    const size = sizeOf(extended);
    const first = ((free + size - 1n) / size) * size;
    free = first + size;
    // The engine steps back from the first subnet before it starts, which wraps round at address zero.
    if (network.first === 0n) throw new Undecidable();
    if (free > network.first + sizeOf(network)) {
      throw failureAbout(args[0]!, (shown) => `There is no room left in ${shown} for subnet ${position}.`, {
        argument: position,
        fix: 'Start from a larger network, make the subnets smaller with more new bits, or list the largest first.',
      });
    }
    subnets.push(prefix({ ...extended, first }));
  }
  return listValue(subnets, STRING);
}

function extend(network: Network, args: readonly Value[], position: number): Network {
  const prefixLength = network.prefixLength + integerAt(args, position, 'number of new bits');
  if (prefixLength <= network.addressBits) return { ...network, prefixLength };
  throw badArgument(args, position, `The number of new bits must keep the prefix within /${network.addressBits}`);
}

function networkOf(args: readonly Value[]): Network {
  const network = parseNetwork(textAt(args, 0));
  if (network) return network;
  throw badArgument(args, 0, 'The prefix must be in CIDR notation, such as "10.0.0.0/16"');
}

function parseNetwork(written: string): Network | undefined {
  // The engine reads "010" as ten, where ipaddr.js would read octal.
  const text = written.replace(LEADING_ZEROS, '');
  if (IPV6_PREFIX.test(text) && text.includes('.')) throw new Undecidable();
  if (!(IPV4_PREFIX.test(text) || IPV6_PREFIX.test(text)) || !ipaddr().isValidCIDR(text)) return undefined;
  const [parsed, prefixLength] = ipaddr().parseCIDR(text);
  const bytes = Buffer.from(parsed.toByteArray());
  const network = { first: BigInt(`0x${bytes.toString('hex')}`), prefixLength, addressBits: bytes.length * 8 };
  refuseMappedIPv4(network.first);
  return { ...network, first: network.first - (network.first % sizeOf(network)) };
}

/** The engine takes an address in ::ffff:0:0/96 for IPv4 in some steps and for IPv6 in others. */
function refuseMappedIPv4(value: bigint): void {
  if (value >> BigInt(IPV4_BITS) === 0xffffn) throw new Undecidable();
}

function address({ addressBits }: Network, value: bigint): string {
  refuseMappedIPv4(value);
  const bytes = Buffer.from(value.toString(16).padStart(addressBits / 4, '0'), 'hex');
  const parsed = ipaddr().fromByteArray([...bytes]);
  return 'toRFC5952String' in parsed ? parsed.toRFC5952String() : parsed.toString();
}

const prefix = (network: Network): Value => stringValue(`${address(network, network.first)}/${network.prefixLength}`);
const sizeOf = ({ addressBits, prefixLength }: Network): bigint => 2n ** BigInt(addressBits - prefixLength);
