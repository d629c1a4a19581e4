import { CallSite } from '../../../diagnostics/call-site';
import { refuse } from '../../../diagnostics/diagnostic';
import { call } from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import { exprOf, isToken } from './brand';
import { toExpr } from './input';
import { COLLECTION_METHODS } from './methods/collection';
import { COMMON_METHODS, optional } from './methods/common';
import { LIST_METHODS } from './methods/list';
import { MAP_METHODS } from './methods/map';
import { Step, type Method } from './methods/step';
import { BOOLEAN_METHODS, NUMBER_METHODS, STRING_METHODS } from './methods/primitive';
import { TokenObject, tokenOf } from './token-object';
import type { Optional, Resolved, Token } from './types';

export { exprOf, isToken, tokenOf };

/** Lifts any input to a token, so that its methods can be used: `token(['a', 'b']).at(index)`. */
export function token<I>(input: I): Token<Resolved<I>> {
  return (isToken(input) ? input : tokenOf(toExpr(input, new CallSite(token)))) as Token<Resolved<I>>;
}

/** The item of a list of at most one, or null. */
export function optionalOf<T>(list: Expr): Optional<T> {
  return tokenOf<T | null>(optional(call('one', [list]), list));
}

const METHODS: Record<string, Method> = {
  ...COMMON_METHODS,
  ...STRING_METHODS,
  ...NUMBER_METHODS,
  ...BOOLEAN_METHODS,
  ...COLLECTION_METHODS,
  ...LIST_METHODS,
  ...MAP_METHODS,
};

for (const [name, method] of Object.entries(METHODS)) install(name, method);

Object.defineProperty(TokenObject.prototype, 'length', {
  get: function length(this: Token<unknown>): Token<number> {
    return tokenOf(call('length', [exprOf(this)], new CallSite(length)));
  },
});

function install(name: string, method: Method): void {
  // Dropping an argument, such as the comparator of sort(), would give a wrong value in silence.
  const most = method.variadic ? Infinity : method.length - 1;
  function invoke(this: unknown, ...args: unknown[]): Token<unknown> {
    if (!isToken(this)) {
      refuse(`.${name}() was called apart from its token.`, `Wrap it in a function: (x) => value.${name}(x).`);
    }
    if (args.length > most) {
      refuse(
        `A token's .${name}() takes ${most === 0 ? 'no arguments' : `at most ${most}`}, but was given ${args.length}.`,
        'Remove the extra arguments: the engine has no equivalent for them.',
      );
    }
    return tokenOf(method(new Step(name, exprOf(this), new CallSite(invoke)), ...args));
  }
  Object.defineProperty(TokenObject.prototype, name, { value: invoke });
}
