import { types } from 'node:util';
import type { CallSite } from '../../../../diagnostics/call-site';
import { error } from '../../../../diagnostics/diagnostic';
import { bound, call, forExpr, invalid, loopOver, operation } from '../../../../expr/syntax/build';
import type { Expr, Loop, Operator } from '../../../../expr/syntax/node';
import { toExpr } from '../input';
import { tokenOf } from '../token-object';
import { kindOf } from './kind';

/** Makes a method's node. Its arguments are as the user gave them, and in plain JavaScript may be anything. */
export interface Method {
  (step: Step, ...args: unknown[]): Expr;
  readonly variadic?: true;
}

export type MethodTable<Methods> = Record<Exclude<keyof Methods, 'length' | 'isEmpty' | 'includes' | 'for'>, Method>;

export const variadic = (method: Method): Method => Object.assign(method, { variadic: true as const });

/** One call of a method on a token. */
export class Step {
  constructor(
    readonly name: string,
    readonly subject: Expr,
    readonly site: CallSite,
  ) {}

  input(value: unknown, parameter: string): Expr {
    return toExpr(value, this.site, `${this.name}(${parameter})`);
  }

  call(name: string, ...args: Expr[]): Expr {
    return call(name, args, this.site);
  }

  operation(operator: Operator, ...operands: Expr[]): Expr {
    return operation(operator, operands, this.site);
  }

  reject(message: string, fix: string): Expr {
    return invalid(error(this.site, message, fix));
  }

  /** The items of a list or a set, as a list. Unlike `tolist`, it converts none of them. */
  listOf(collection: Expr): Expr {
    if (kindOf(collection) === 'list') return collection;
    const loop = loopOver(collection);
    return forExpr(loop, { value: bound(loop, 'value') }, this.site);
  }

  /** What `callback` gives for the loop's value and key. */
  run(callback: unknown, loop: Loop): Expr {
    if (typeof callback !== 'function') {
      return this.reject(`.${this.name}() needs a function.`, `Write .${this.name}((item) => ...).`);
    }
    const item = tokenOf(bound(loop, 'value'));
    const result = (callback as (item: unknown, key: unknown) => unknown)(item, tokenOf(bound(loop, 'key')));
    if (result === undefined) {
      return this.reject(
        `The callback of .${this.name}() returned nothing.`,
        'Return a value. An object needs parentheses: (item) => ({ name: item }).',
      );
    }
    if (types.isPromise(result)) {
      return this.reject(
        `The callback of .${this.name}() returned a Promise.`,
        'Remove `async`: the callback runs once, at once. Await what it needs beforehand.',
      );
    }
    return this.input(result, '…');
  }

  /** As `run`, for a callback that must give a boolean. */
  test(callback: unknown, loop: Loop): Expr {
    const condition = this.run(callback, loop);
    const kind = kindOf(condition);
    if (kind === undefined || kind === 'bool') return condition;
    return this.reject(
      `The callback of .${this.name}() returned ${kind === 'null' ? kind : `a ${kind}`}, not a boolean.`,
      "Return a condition, such as item.notEquals('') or item.length.greaterThan(0). Nothing is truthy in the engine.",
    );
  }
}
