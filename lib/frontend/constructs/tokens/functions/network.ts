import type { Input, Token } from '../types';
import { atLeast, type Arities } from './arity';

export interface NetworkFunctions {
  /** The address with this number in a network. A negative one counts from the end. */
  cidrhost(prefix: Input<string>, host: Input<number>): Token<string>;
  /** The dotted mask of an IPv4 network. */
  cidrnetmask(prefix: Input<string>): Token<string>;
  /** The subnet with this number, among those whose prefix is `newBits` longer. */
  cidrsubnet(prefix: Input<string>, newBits: Input<number>, subnet: Input<number>): Token<string>;
  /** Consecutive subnets, each with a prefix longer by its `newBits`. */
  cidrsubnets(prefix: Input<string>, ...newBits: Input<number>[]): Token<string[]>;
}

export const NETWORK_ARITIES: Arities<NetworkFunctions> = {
  cidrhost: 2,
  cidrnetmask: 1,
  cidrsubnet: 3,
  cidrsubnets: atLeast(1),
};
