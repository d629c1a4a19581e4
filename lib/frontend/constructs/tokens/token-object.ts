import { refuse } from '../../../diagnostics/diagnostic';
import type { Expr } from '../../../expr/syntax/node';
import { EXPR } from './brand';
import { markerOf } from './embedded';
import type { Token } from './types';

const NOT_YET = 'A token has no value while the program runs';

/** What `await`, test runners and utility libraries read of any object to see what it is. */
const PROBES = new Set([
  'then',
  'asymmetricMatch',
  'nodeType',
  'tagName',
  'hasAttribute',
  'callee',
  'inspect',
  '_isMockFunction',
  '__esModule',
]);

/** The target behind every token. Its computing methods are installed by `token.ts`. */
export class TokenObject {
  readonly [EXPR]: Expr;

  constructor(expr: Expr) {
    this[EXPR] = expr;
  }

  toString(): string {
    return markerOf(this[EXPR]);
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return markerOf(this[EXPR]);
    if (hint === 'number') {
      refuse(
        `${NOT_YET}, so JavaScript cannot calculate with it or compare it.`,
        'Use its methods: .plus(), .minus(), .times(), .dividedBy(), .greaterThan(), .lessThan(), .toNumber(). ' +
          'To loop up to it, use count().',
      );
    }
    refuse(
      `${NOT_YET}, so + and == cannot be used on it.`,
      'Use .plus() to add, a template literal such as `${name}-suffix` to join text, and .equals() to compare.',
    );
  }

  [Symbol.iterator](): never {
    refuse(
      `${NOT_YET}, so it cannot be iterated, spread or destructured.`,
      'Use .map(), .concat() or .at() for values, and forEach() or count() to build a construct for each item.',
    );
  }

  toJSON(): never {
    refuse(`${NOT_YET}, so JSON.stringify cannot encode it.`, 'Use Fn.jsonencode(value) on the whole value.');
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return describe(this[EXPR]);
  }

  // Jest prints an object by its toJSON or its keys, which both throw here, unless it has these two members.
  get $$typeof(): symbol {
    return Symbol.for('jest.asymmetricMatcher');
  }

  toAsymmetricMatcher(): string {
    return describe(this[EXPR]);
  }
}

// Only a proxy around the token itself can refuse Object.keys and spread. It costs far less than the call site that
// each method records.
const TRAPS: ProxyHandler<TokenObject> = {
  get(target, key): unknown {
    const member: unknown = (target as unknown as Record<string | symbol, unknown>)[key];
    if (member === undefined) refuseUnlessProbe(key);
    return member;
  },
  has(target, key): boolean {
    if (key in target) return true;
    if (isProbe(key)) return false;
    refuse(`${NOT_YET}, so \`in\` cannot look into it.`, `Use .has(${JSON.stringify(key)}).`);
  },
  ownKeys(): never {
    refuse(
      `${NOT_YET}, so its entries cannot be listed, spread or copied.`,
      'Use .merge() or Fn.merge(a, b) to combine maps, and .keys(), .values() or .entries() to read one.',
    );
  },
  set: refuseChange,
  defineProperty: refuseChange,
  deleteProperty: refuseChange,
};

export function tokenOf<T>(expr: Expr): Token<T> {
  return new Proxy(new TokenObject(expr), TRAPS) as unknown as Token<T>;
}

export function isProbe(key: string | symbol): boolean {
  return typeof key === 'symbol' || PROBES.has(key) || key.startsWith('@@');
}

function refuseUnlessProbe(key: string | symbol): void {
  if (isProbe(key)) return;
  const name = String(key);
  if (/^-?\d+$/.test(name)) refuse(`${NOT_YET}, so [${name}] cannot read an item of it.`, `Use .at(${name}).`);
  if (!name.isWellFormed()) refuse(`${NOT_YET}, so [ ] cannot read from it.`, 'Use .at(index) or .get(key).');
  refuse(
    `A token has no property or method \`${name}\`.`,
    name === 'forEach'
      ? 'Use .map() for values, and forEach(scope, id, collection, build) to build a construct for each item.'
      : `To read a field of its value, use .get(${JSON.stringify(name)}). The engine's functions are on Fn.`,
  );
}

function refuseChange(): never {
  refuse('A token cannot be changed.', 'Make a new value from it, with .merge({ key: value }), .concat() or .map().');
}

function describe(expr: Expr): string {
  const what = expr.kind === 'reference' ? expr.attribute || expr.target.kind : expr.site?.source;
  return what ? `[Token ${what}]` : '[Token]';
}
