import fc from 'fast-check';
import * as build from '../../lib/expr/syntax/build';
import type { Expr, Operator } from '../../lib/expr/syntax/node';
import { fn } from './scalar-calls';

/** What an expression is meant to be. Now and then it is something else, so that errors are compared too. */
export type Sort = 'string' | 'number' | 'bool' | 'strings' | 'numbers' | 'list' | 'lists' | 'set' | 'map' | 'any';

/** The sorts with the most forms come up more often. */
const SORTS: Sort[] = [
  'string',
  'string',
  'string',
  'number',
  'number',
  'bool',
  'bool',
  'list',
  'strings',
  'numbers',
  'list',
  'lists',
  'set',
  'map',
];

/** Arguments that are only worth trying with particular values. */
const CHOICES: Record<string, unknown[]> = {
  small: [0, 1, 1, 2, 2, 3, -1],
  key: ['a', 'b', 'c'],
  separator: [',', ',', '-', '', 'ab'],
  format: ['%v', '<%s>', '%v-%[1]v', '%5.2f', '%q'],
  pattern: ['[a-z]+', '(.)(.)?', '(?P<x>.)', ''],
  json: ['1', '[1,"a",null]', '{"a":{"b":[true]}}', 'null', '{'],
  csv: ['a,b\n1,2\n3,4', 'a', ''],
  base64: ['YWJj', '', '!'],
  digits: ['10', '-7', 'ff'],
  base: [10, 16],
  cidr: ['10.0.0.0/16', '192.168.1.0/24', 'fd00::/56'],
  namespace: ['dns', 'url'],
};

/** Each is some functions or operators, then their arguments. A trailing `*` repeats an argument up to twice. */
const FORMS: Record<Exclude<Sort, 'any'>, string[]> = {
  string: [
    'upper,lower,title,strrev,chomp,trimspace,urlencode,base64encode string',
    'md5,sha1,sha256,sha512,base64sha256,base64sha512 string',
    'trim,trimprefix,trimsuffix string string',
    'substr string small small',
    'indent base string',
    'join separator strings',
    'format format any',
    'replace string separator string',
    'regex pattern string',
    'jsonencode,tostring any',
    'base64decode base64',
    'uuidv5 namespace string',
    'cidrhost cidr number',
    'cidrnetmask cidr',
    'cidrsubnet cidr small small',
    'template string string*',
    'template string number bool',
    'coalesce string string*',
    'element,[] strings small',
  ],
  number: [
    '+,-,*,/,% number number',
    '+,-,*,/ number small',
    'negate,abs,ceil,floor,signum,tonumber number',
    'min,max number number*',
    'pow,log small small',
    'sum numbers',
    'parseint digits base',
    'length list',
    'length set',
    'length map',
    'length strings',
    'length string',
    'index strings string',
    'index numbers number',
    'element,[] numbers number',
  ],
  bool: [
    '==,!= any any',
    '==,!= list list',
    '==,!= string string',
    '<,<=,>,>=,==,!= number number',
    '!,tobool bool',
    'startswith,endswith,strcontains string string',
    'contains list any',
    'contains set string',
    'can any',
    'alltrue,anytrue bools',
  ],
  strings: [
    'split separator string',
    'compact,sort,distinct,reverse,tolist strings',
    'keys map',
    'concat strings strings*',
    'formatlist format list',
    'regexall pattern string',
    'cidrsubnets cidr small*',
  ],
  numbers: ['range small', 'range small number', 'distinct,reverse,tolist numbers', 'concat numbers numbers*'],
  list: [
    'concat,coalescelist list list*',
    'flatten lists',
    'flatten,distinct,reverse,tolist list',
    'tolist,reverse,flatten set',
    'slice list small small',
    'values map',
    'matchkeys list list list',
    'matchkeys pair pair strings',
    'concat... lists',
    'csvdecode csv',
  ],
  lists: ['chunklist list small', 'setproduct list list', 'setproduct set list list*', 'tolist,toset lists'],
  set: [
    'toset list',
    'toset strings',
    'setunion,setintersection set set*',
    'setsubtract set set',
    'setunion list list',
  ],
  map: ['merge map map*', 'merge... maps', 'tomap map', 'zipmap strings list', 'zipmap pair pair', 'transpose groups'],
};

const ANY_FORMS = [
  'lookup map key any',
  'lookup,[] map key',
  'lookup,[] map string',
  'element,[] list small',
  'one list',
  'one set',
  'coalesce any any*',
  'jsondecode json',
  'sensitive,nonsensitive,ephemeralasnull any',
];

const EVERY_FORM = [...Object.values(FORMS).flat(), ...ANY_FORMS].flatMap((form) => {
  const [names, ...parameters] = form.split(' ');
  return names.split(',').map((name) => [name, ...parameters].join(' '));
});

/** Makes one random expression. `late` may put an unknown in place of a leaf. */
export class RandomExpressions {
  private readonly variables: { node: Expr; sort: Sort }[] = [];

  constructor(
    private readonly stream: Iterator<number>,
    private readonly late?: (sort: Sort, random: RandomExpressions) => Expr,
  ) {}

  static streams(seed: number, count: number) {
    return fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: count });
  }

  below = (limit: number): number => this.stream.next().value % limit;
  pick = <T>(choices: readonly T[]): T => choices[this.below(choices.length)];
  some = <T>(make: () => T, most = 3): T[] => Array.from({ length: this.below(most + 1) }, make);

  expression(wanted: Sort, depth: number): Expr {
    if (wanted === 'any' && depth > 0 && this.below(6) === 0) return this.form(this.pick(ANY_FORMS), depth - 1);
    if (this.below(wanted === 'any' ? 10 : 50) === 0) return this.nothing();
    const sort = wanted === 'any' || this.below(50) === 0 ? this.pick(SORTS) : wanted;
    const roll = this.below(20);
    if (depth <= 0 || roll < 3) return this.leaf(sort, depth);
    const inner = (innerSort: Sort = sort) => this.expression(innerSort, depth - 1);
    if (roll < 5) return build.conditional(inner('bool'), inner(), inner(this.below(4) === 0 ? 'any' : sort));
    if (roll < 6) return fn('try', inner(), inner());
    if (roll < 9 && ['strings', 'numbers', 'list', 'lists', 'map'].includes(sort)) return this.loop(sort, depth - 1);
    if (roll < 12 && sort === 'list') return inner(this.pick(['strings', 'numbers', 'lists']));
    return this.form(this.pick(FORMS[sort as keyof typeof FORMS]), depth - 1);
  }

  /** A literal of the sort, whose members may be any expressions. */
  literal(sort: Sort, depth = 0): Expr {
    const member = (memberSort: Sort) => this.expression(memberSort, depth - 1);
    const members = (memberSort: Sort) => build.tuple(this.some(() => member(memberSort)));
    const mixed = (): Sort =>
      this.pick(depth < -1 ? ['string', 'number'] : ['string', 'string', 'number', 'bool', 'map', 'list', 'any']);
    switch (sort) {
      case 'string':
        return build.literal(this.pick(['', 'a', 'a', 'b', 'c', 'a,b', '1', '2', '10', 'true', 'B é', '😀', '\uff5e']));
      case 'number':
        return build.literal(this.pick([0, 1, 1, 2, 2, 3, 10, -1, 0.5, 1e10]));
      case 'bool':
        return build.literal(this.below(2) === 0);
      case 'strings':
        return members('string');
      case 'numbers':
        return members('number');
      case 'list':
        return this.below(4) === 0 ? fn('tolist', members(mixed())) : members(mixed());
      case 'lists':
        return members(this.pick(['strings', 'list', 'set']));
      case 'set':
        return fn('toset', members(mixed()));
      case 'map': {
        const keys = [...new Set(this.some(() => this.pick(['a', 'b', 'c'])))];
        const memberSort = mixed();
        const computed = keys.map((key) => (this.below(8) === 0 ? member('string') : key));
        const object = build.object(
          computed,
          keys.map(() => member(memberSort)),
        );
        return this.below(4) === 0 ? fn('tomap', object) : object;
      }
      default:
        return this.literal(this.pick(SORTS), depth);
    }
  }

  /** A step that brings values of assorted types to one type, where the engine's rules are least regular. */
  unification(): Expr {
    const base = this.below(2) === 0 ? 'tuple' : 'object';
    const assorted = (depth: number): Expr => {
      if (this.late && this.below(5) === 0) return this.late(this.pick(SORTS), this);
      if (this.below(10) === 0) return this.below(3) === 0 ? fn('upper', null) : this.nothing();
      if (depth === 0) return this.literal(this.pick(['string', 'number', 'number', 'bool']));
      const members = this.some(() => assorted(this.below(8) === 0 ? 0 : depth - 1), 2);
      if ((depth === 2 && this.below(8) > 0 ? base : this.pick([base, base, 'tuple', 'object'])) === 'tuple') {
        return this.below(2) === 0 ? build.tuple(members) : fn(this.pick(['tolist', 'toset']), members);
      }
      const object = build.object(
        this.pick([
          ['a', 'b'],
          ['b', 'c'],
        ]).slice(0, members.length),
        members,
      );
      return this.below(3) === 0 ? fn('tomap', object) : object;
    };
    const depth = 1 + this.below(2);
    const [first, second] = [assorted(depth), assorted(depth)];
    const name = this.pick(
      '? ? ? ? tolist toset tomap concat coalesce lookup merge setunion setproduct flatten'.split(' '),
    );
    if (name === '?') return build.conditional(this.leaf('bool', 0), first, second);
    if (name === 'tomap') return fn(name, { a: first, b: second });
    if (name === 'lookup') return fn(name, fn('tomap', { a: first }), this.pick(['a', 'b']), second);
    const args = this.below(4) === 0 ? [first, second, assorted(depth)] : [first, second];
    return name.startsWith('to') || name === 'flatten' ? fn(name, args) : fn(name, ...args);
  }

  /** The expression for the test case with this number. */
  numbered(number: number, deepest: number): Expr {
    if (number % 5 === 0) return this.unification();
    // Each form takes its turn at the top, so that no seed misses a function.
    if (number % 5 === 1) return this.form(EVERY_FORM[Math.floor(number / 5) % EVERY_FORM.length], 1);
    return this.expression('any', 1 + (number % deepest));
  }

  private nothing() {
    return this.below(2) === 0 ? build.literal(null) : fn(this.pick(['tostring', 'tonumber', 'tolist', 'tomap']), null);
  }

  private leaf(sort: Sort, depth: number): Expr {
    const variables = this.variables.filter((variable) => variable.sort === sort || this.below(8) === 0);
    if (variables.length > 0 && this.below(3) > 0) return this.pick(variables).node;
    return this.late && this.below(3) === 0 ? this.late(sort, this) : this.literal(sort, depth);
  }

  private loop(sort: Sort, depth: number): Expr {
    const over = this.pick<Sort>(['strings', 'numbers', 'list', 'set', 'map']);
    const loop = build.loopOver(this.expression(over, depth));
    const itemOf = (collection: Sort): Sort =>
      (({ strings: 'string', numbers: 'number', lists: 'list' })[collection as string] as Sort) ?? 'any';
    this.variables.push(
      { node: build.bound(loop, 'key'), sort: over === 'map' || over === 'set' ? 'string' : 'number' },
      { node: build.bound(loop, 'value'), sort: over === 'numbers' ? 'number' : 'string' },
    );
    const result = build.forExpr(loop, {
      key: sort === 'map' ? this.expression('string', depth - 1) : undefined,
      value: this.expression(itemOf(sort), depth),
      condition: this.below(3) === 0 ? this.expression('bool', depth) : undefined,
      grouped: sort === 'map' && this.below(3) === 0,
    });
    this.variables.splice(-2);
    return result;
  }

  private form(form: string, depth: number): Expr {
    const [names, ...parameters] = form.split(' ');
    const name = this.pick(names.split(','));
    const args = parameters.flatMap((parameter) => {
      const argument = () => this.argument(parameter.replace('*', ''), depth);
      return parameter.endsWith('*') ? this.some(argument, 2) : [argument()];
    });
    if (name === 'template') return build.template(args);
    if (name === '[]') return build.index(args[0], args[1]);
    if (name === 'negate' || !/^[a-z]/.test(name)) return build.operation(name as Operator, args);
    return build.call(name.replace('...', ''), args, undefined, name.endsWith('...'));
  }

  private argument(name: string, depth: number): Expr {
    const inner = (sort: Sort) => this.expression(sort, depth - 1);
    if (name === 'small' && this.below(5) === 0 && this.late) return this.leaf('number', 0);
    if (name in CHOICES) return build.literal(this.pick(CHOICES[name]) as string);
    if (name === 'pair') return build.tuple([inner('string'), inner('string')]);
    if (name === 'groups') return build.object(['a', 'b'], [inner('strings'), inner('strings')]);
    if (name === 'bools' || name === 'maps') return build.tuple(this.some(() => inner(name.slice(0, -1) as Sort)));
    return this.expression(name as Sort, depth);
  }
}
