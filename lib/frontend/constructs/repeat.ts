import { Construct, Dependable, type IDependable } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import {
  bound,
  conditional,
  forExpr,
  index,
  instanceCount,
  instances,
  literal,
  loopOver,
} from '../../expr/syntax/build';
import type { Expr, Repetition } from '../../expr/syntax/node';
import { LIMITS } from '../../expr/values/limits';
import type { RepeatRecord } from '../../program/program';
import { checkedScope, nameIn, place, runCallback } from './placement';
import { checkOptions, fixedFlag, reporterFor, type Report } from './problems';
import { NOT_A_VALUE, toExpr } from './tokens/input';
import { optionalOf, tokenOf } from './tokens/token';
import type { Input, Late, Optional, Resolved, Token, Untyped } from './tokens/types';

export interface RepeatOptions {
  /** The most instances allowed, in each instance of the enclosing repeat. More stop the deploy before any is made. */
  readonly max?: number;
}

export interface ForEachOptions<Item, Position = string> extends RepeatOptions {
  /** The key of an item, which becomes part of its address. Best made from something known before apply. */
  readonly key?: (item: Token<Item>, position: Token<Position>) => Input<string | number>;
}

export interface WhenOptions {
  /**
   * With true, its blocks have OpenTofu's `lifecycle.enabled` in place of a `count`, and so their addresses have no
   * `[0]`. It must not be inside another repeat.
   */
  readonly enabled?: boolean;
}

/** What a repeat returns. In `dependsOn` it stands for everything that the repeat builds. */
export interface Repeated extends IDependable {
  /** How many instances there are. It is known as early as the repeat's own count. */
  readonly length: Token<number>;
}

export interface Counted<Built> extends Repeated {
  /** A list with a value from each instance. */
  map<Value>(pick: (built: Built, index: Token<number>) => Value): Token<Resolved<Value>[]>;
}

export interface Keyed<Built> extends Repeated {
  /** A map with a value from each instance, by its key. `values()` makes it a list. */
  map<Value>(pick: (built: Built, key: Token<string>) => Value): Token<Record<string, Resolved<Value>>>;
}

export interface Conditional<Built> extends Repeated {
  /** A value from the instance, or null if there is none. `orElse(x)` gives another default. */
  map<Value>(pick: (built: Built) => Value): Optional<Resolved<Value>>;
  /** A value from the instance. It is an error if there is none, as `[0]` is in HCL. */
  get<Value>(pick: (built: Built) => Value): Token<Resolved<Value>>;
  /** A list with a value from the instance, or an empty one. */
  toList<Value>(pick: (built: Built) => Value): Token<Resolved<Value>[]>;
}

/** The type of the items of a list or a set, or of the values of a map. */
export type RepeatItem<Collection> =
  Resolved<Collection> extends infer Plain
    ? 0 extends 1 & Plain
      ? Untyped
      : Plain extends readonly (infer Item)[] | ReadonlySet<infer Item>
        ? Item
        : Plain extends object
          ? Plain[keyof Plain]
          : unknown
    : never;

export type PositionOf<Collection> =
  Resolved<Collection> extends readonly unknown[]
    ? number
    : Resolved<Collection> extends ReadonlySet<infer Item>
      ? Item
      : string;

/** Rejects a token of a string, a number or a bool, which as an object would pass for a map. */
export type OnlyCollections<Collection> =
  Collection extends Late<string | number | boolean> ? (0 extends 1 & Resolved<Collection> ? unknown : never) : unknown;

/** `n` copies of whatever `build` makes on the scope that it is given. It runs once, with a token for the index. */
export function count<Built>(
  scope: Construct,
  id: string,
  n: Input<number>,
  build: (scope: Construct, index: Token<number>) => Built,
  options: RepeatOptions = {},
): Counted<Built> {
  const { repeat, construct } = declare('count', scope, id, options, (site) => toExpr(n, site, 'the count'));
  return new Handle(construct, repeat, build, [bound(repeat, 'key')]) as Counted<Built>;
}

/** One copy for each entry of a map, or for each item of a list or a set, keyed by `key(item)` or by the item itself. */
export function forEach<Collection extends object, Built>(
  scope: Construct,
  id: string,
  collection: Collection & OnlyCollections<Collection>,
  build: (scope: Construct, value: Token<RepeatItem<Collection>>, key: Token<string>) => Built,
  options: ForEachOptions<RepeatItem<Collection>, PositionOf<Collection>> = {},
): Keyed<Built> {
  const { repeat, construct } = declare('forEach', scope, id, options, (site) => {
    const items = toExpr(collection, site, 'the collection');
    if (options.key === undefined) return items;
    if (typeof options.key !== 'function') {
      refuse('The option "key" must be a function.', "Write it as { key: (item) => item.get('name') }.");
    }
    const loop = loopOver(items);
    const value = bound(loop, 'value');
    const key = toExpr(options.key(tokenOf(value), tokenOf(bound(loop, 'key'))), site, 'the key');
    return forExpr(loop, { key, value }, site);
  });
  return new Handle(construct, repeat, build, [bound(repeat, 'value'), bound(repeat, 'key')]) as Keyed<Built>;
}

/** One copy of whatever `build` makes if the condition holds, and none if it does not. */
export function when<Built>(
  scope: Construct,
  id: string,
  condition: Input<boolean>,
  build: (scope: Construct) => Built,
  options: WhenOptions = {},
): Conditional<Built> {
  const { repeat, construct } = declare('when', scope, id, options, (site) =>
    conditional(toExpr(condition, site, 'the condition'), literal(1), literal(0), site),
  );
  return new Handle(construct, repeat, build, []) as Conditional<Built>;
}

function declare(
  kind: Repetition['kind'],
  scope: Construct,
  id: string,
  options: RepeatOptions & WhenOptions,
  sourceAt: (site: CallSite) => Expr,
): { repeat: RepeatRecord; construct: Construct } {
  const site = new CallSite();
  const construct = new Construct(checkedScope(scope, id), id);
  const report = reporterFor(construct, site);
  const { stack, repeat: parent } = place(construct, report);
  const chain = [...(parent?.chain ?? [])];
  if (chain.length >= LIMITS.repeatNesting) {
    refuse(`Repeats are nested more than ${LIMITS.repeatNesting} deep.`, 'Check for a construct that builds itself.');
  }
  const allowed = { forEach: ['key', 'max'], count: ['max'], when: ['enabled'] }[kind];
  const given = checkOptions(options, allowed, `the options of ${kind}`, report) ? options : {};
  const max = readMax(given, report);
  const isEnabled = fixedFlag(given.enabled, 'enabled', report) === true;
  if (isEnabled && parent)
    report(
      `This when() is inside "${parent.path}", and a block cannot have both enabled and a count.`,
      'Remove the option "enabled".',
    );
  const name = nameIn(stack, construct, undefined, report);
  const repeat = {
    kind,
    parent,
    chain,
    source: sourceAt(site),
    path: construct.node.path,
    stack,
    name,
    max,
    isEnabled: isEnabled && !parent,
    site,
    owner: undefined,
  };
  chain.push(repeat);
  return { repeat, construct };
}

function readMax({ max }: RepeatOptions, report: Report): number | undefined {
  if (max === undefined || (Number.isSafeInteger(max) && max >= 0)) return max;
  report('max must be a plain whole number, zero or more.', 'Give a fixed limit, such as { max: 10 }.');
  return undefined;
}

type Picker = (built: never, key: never) => unknown;

class Handle {
  readonly #repeat: RepeatRecord;
  readonly #built: unknown;
  #isMapping = false;

  constructor(
    construct: Construct,
    repeat: RepeatRecord,
    build: (scope: Construct, ...tokens: never[]) => unknown,
    given: readonly Expr[],
  ) {
    if (typeof build !== 'function') {
      refuse(
        `The fourth argument of ${repeat.kind} must be a function.`,
        'Write it as (scope) => new Thing(scope, ...).',
      );
    }
    this.#repeat = repeat;
    this.#built = runCallback(construct, repeat, () => build(construct, ...(given.map(tokenOf) as never[])));
    if (Object.prototype.toString.call(this.#built) === '[object Promise]') {
      refuse(`The callback of ${repeat.kind} is async.`, 'Await what it needs before the repeat, and remove "async".');
    }
    Dependable.implement(this, Dependable.of(construct));
  }

  get length(): Token<number> {
    return tokenOf(instanceCount(this.#repeat));
  }

  map(pick: Picker): unknown {
    const all = this.#gather(pick, new CallSite());
    return this.#repeat.kind === 'when' ? optionalOf(all) : tokenOf(all);
  }

  get(pick: Picker): unknown {
    const site = new CallSite();
    return tokenOf(index(this.#gather(pick, site), literal(0), site));
  }

  toList(pick: Picker): unknown {
    return tokenOf(this.#gather(pick, new CallSite()));
  }

  #gather(pick: Picker, site: CallSite): Expr {
    // Both calls would be given the same object, so the outer instance could not be told from the inner.
    if (this.#isMapping) {
      refuse(
        `map() of "${this.#repeat.path}" is called inside its own callback.`,
        'Call it once before, keep the result in a constant, and use that inside.',
      );
    }
    this.#isMapping = true;
    try {
      const picked = pick(this.#built as never, tokenOf(bound(this.#repeat, 'key')) as never);
      return instances(this.#repeat, toExpr(picked, site, 'the result of map()'), site);
    } finally {
      this.#isMapping = false;
    }
  }

  [NOT_A_VALUE](): { message: string; fix: string } {
    return {
      message: `What ${this.#repeat.kind}() returns is not a value.`,
      fix: 'Use its .length, or pick a value from each instance: .map((item) => item.id).',
    };
  }

  [Symbol.iterator](): never {
    return this[Symbol.toPrimitive]();
  }

  [Symbol.toPrimitive](): never {
    const { message, fix } = this[NOT_A_VALUE]();
    return refuse(message, fix);
  }
}
