import { CallSite } from '../../../diagnostics/call-site';
import { refuse } from '../../../diagnostics/diagnostic';
import { call } from '../../../expr/syntax/build';
import type { Arity } from './functions/arity';
import { COLLECTION_ARITIES, type CollectionFunctions } from './functions/collection';
import { CONVERSION_ARITIES, type ConversionFunctions } from './functions/conversion';
import { CRYPTO_ARITIES, type CryptoFunctions } from './functions/crypto';
import { ENCODING_ARITIES, type EncodingFunctions } from './functions/encoding';
import { FILE_ARITIES, type FileFunctions } from './functions/file';
import { NETWORK_ARITIES, type NetworkFunctions } from './functions/network';
import { NUMERIC_ARITIES, type NumericFunctions } from './functions/numeric';
import { STRING_ARITIES, type StringFunctions } from './functions/string';
import { TIME_ARITIES, type TimeFunctions } from './functions/time';
import { toExpr } from './input';
import { projectPath, takesPath } from './project-path';
import { withSpread } from './spread';
import { tokenOf } from './token';
import { isProbe } from './token-object';
import type { Token } from './types';

export { PROJECT, projectPath } from './project-path';
export { raw } from './raw';

export interface Functions
  extends
    CollectionFunctions,
    ConversionFunctions,
    CryptoFunctions,
    EncodingFunctions,
    FileFunctions,
    NetworkFunctions,
    NumericFunctions,
    StringFunctions,
    TimeFunctions {}

const ARITIES: Record<keyof Functions, Arity> = {
  ...COLLECTION_ARITIES,
  ...CONVERSION_ARITIES,
  ...CRYPTO_ARITIES,
  ...ENCODING_ARITIES,
  ...FILE_ARITIES,
  ...NETWORK_ARITIES,
  ...NUMERIC_ARITIES,
  ...STRING_ARITIES,
  ...TIME_ARITIES,
};

/** Reached only by a name that `Fn` lacks. */
const UNKNOWN_NAMES = new Proxy(
  {},
  {
    get(target, name, receiver): unknown {
      if (name in target || isProbe(name) || name === 'toJSON' || name === '$$typeof')
        return Reflect.get(target, name, receiver);
      const engineName = String(name).toLowerCase().replaceAll('_', '');
      refuse(
        `Fn.${String(name)} is not a function that both OpenTofu and Terraform have.`,
        Object.hasOwn(ARITIES, engineName)
          ? `Write Fn.${engineName}.`
          : `For a provider's function, use providerFunction(). For a function of one engine, use raw\`${String(name)}(\${argument})\`.`,
      );
    },
  },
);

/** The functions that both engines have, with the engine's own names and order of arguments. */
export const Fn = Object.freeze(
  Object.setPrototypeOf(
    Object.fromEntries(Object.entries(ARITIES).map(([name, arity]) => [name, define(name, arity)])),
    UNKNOWN_NAMES,
  ),
) as Functions;

function define(name: string, arity: Arity): (...args: unknown[]) => Token<unknown> {
  const [least, most] = typeof arity === 'number' ? [arity, arity] : arity;
  return function invoke(...args) {
    // TypeScript lets an optional argument be given as undefined.
    while (most !== Infinity && args.length > least && args.length <= most && args.at(-1) === undefined) args.pop();
    const site = new CallSite(invoke);
    const { args: exprs, isSpread } = withSpread(
      args.map((arg, position) => toExpr(arg, site, `Fn.${name}(argument ${position + 1})`)),
    );
    if (!isSpread && (args.length < least || args.length > most)) {
      refuse(
        `Fn.${name} takes ${describeArity(least, most)}, but was given ${args.length}.`,
        `Pass the arguments of the engine's ${name}(), in its order.`,
      );
    }
    const [first] = exprs;
    const hasPath = takesPath(name) && first && !(isSpread && exprs.length === 1);
    return tokenOf(call(name, hasPath ? exprs.with(0, projectPath(first)) : exprs, site, isSpread));
  };
}

function describeArity(least: number, most: number): string {
  if (least !== most && most !== Infinity) return `${least} to ${most} arguments`;
  return `${least === most ? '' : 'at least '}${least} argument${least === 1 ? '' : 's'}`;
}
