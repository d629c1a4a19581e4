import { Construct, count, Fn, forEach, Output, TerraformData, token, Variable, when } from 'stagecraft';
import type { Token } from 'stagecraft';

type Sort = 'text' | 'number' | 'flag' | 'list' | 'map';

/** An expression. A `read` names what an earlier or enclosing step offers, such as `r3.list`. */
export type Term = { constant: unknown } | { read: string } | { operation: keyof typeof OPERATIONS; operands: Term[] };

export interface VariableStep {
  kind: 'variable';
  id: string;
  sort: Sort;
  default: unknown;
  /** What the deploy passes instead of the default. */
  value?: unknown;
}

export interface ResourceStep {
  kind: 'resource';
  id: string;
  input: { text: Term; list: Term };
  /** Ids differ from run to run, so they are kept out of everything that decides an address. */
  triggersReplace?: Term;
}

export interface RepeatStep {
  kind: 'count' | 'forEach' | 'when';
  id: string;
  source: Term;
  /** For a `forEach`. A keyed list is keyed by position and item, so it may hold an item twice. */
  over?: 'map' | 'list' | 'set' | 'keyed list';
  max?: number;
  body: Step[];
  /** The text that `map()` takes from each instance. */
  pick: Term;
}

export interface OutputStep {
  kind: 'output';
  id: string;
  value: Term;
}

export type Step = VariableStep | ResourceStep | RepeatStep | OutputStep;

/** Plain data. Ids are unique in a program, and a stack may read what an earlier stack offers. */
export interface RandomProgram {
  name: string;
  stacks: Step[][];
}

type Any = Token<any>;

/** None can fail, and no list that a repeat reads has over five items, so every program deploys. */
const OPERATIONS = {
  template: (a: Any, b: Any) => `${a}-${b}`,
  lookalikeTemplate: (a: Any) => `\${x}$${a}%{`,
  upper: (text: Any) => text.toUpperCase(),
  replace: (text: Any) => text.replace('/', '_'),
  join: (list: Any) => list.join('+'),
  itemAt: (list: Any, at: Any) => Fn.element(list.concat(['last']), at),
  lookup: (map: Any, key: Any) => map.get(key, 'missing'),
  choose: (flag: Any, a: Any, b: Any) => flag.ifElse(a, b),
  length: (value: Any) => value.length,
  wrappedSum: (a: Any, b: Any) => a.plus(b).modulo(4),
  atMost: (size: Any, limit: Any) => Fn.min(size, limit),
  isEven: (size: Any) => size.modulo(2).equals(0),
  greaterThan: (a: Any, b: Any) => a.greaterThan(b),
  includes: (collection: Any, text: Any) => collection.includes(text),
  not: (flag: Any) => flag.not(),
  and: (a: Any, b: Any) => a.and(b),
  or: (a: Any, b: Any) => a.or(b),
  pair: (a: Any, b: Any) => [a, b],
  suffixed: (list: Any, suffix: Any) => list.map((item: Any) => `${item}.${suffix}`),
  without: (list: Any, text: Any) => list.filter((item: Any) => item.notEquals(text)),
  sort: (list: Any) => list.sort(),
  firstItems: (list: Any, size: Any) => list.slice(0, size),
  keys: (map: Any) => map.keys(),
  values: (map: Any) => map.values(),
  toMap: (list: Any, value: Any) =>
    list.distinct().toMap(
      (item: Any) => item,
      (item: Any) => `${item}=${value}`,
    ),
  record: (a: Any, b: Any) => ({ one: a, 'two/2': b }),
  assumeLength: (list: Any, length: number) => list.assume({ length }),
  assumeNoCommas: (list: Any) => list.assume({ excludes: ',' }),
  rejoin: (list: Any) => list.join(',').split(','),
};

/** The operations that give each sort, with the sorts of their operands. */
const FORMS: Record<Sort, [keyof typeof OPERATIONS, ...Sort[]][]> = {
  text: [
    ['template', 'text', 'text'],
    ['template', 'text', 'number'],
    ['lookalikeTemplate', 'text'],
    ['upper', 'text'],
    ['replace', 'text'],
    ['join', 'list'],
    ['itemAt', 'list', 'number'],
    ['lookup', 'map', 'text'],
    ['choose', 'flag', 'text', 'text'],
  ],
  number: [
    ['length', 'list'],
    ['length', 'list'],
    ['length', 'map'],
    ['wrappedSum', 'number', 'number'],
    ['choose', 'flag', 'number', 'number'],
  ],
  flag: [
    ['isEven', 'number'],
    ['isEven', 'number'],
    ['greaterThan', 'number', 'number'],
    ['includes', 'list', 'text'],
    ['not', 'flag'],
    ['and', 'flag', 'flag'],
    ['or', 'flag', 'flag'],
  ],
  list: [
    ['pair', 'text', 'text'],
    ['suffixed', 'list', 'text'],
    ['without', 'list', 'text'],
    ['sort', 'list'],
    ['keys', 'map'],
    ['values', 'map'],
    ['choose', 'flag', 'list', 'list'],
  ],
  map: [
    ['toMap', 'list', 'text'],
    ['record', 'text', 'text'],
  ],
};

const WORDS = [
  'a',
  'b',
  'web',
  'db',
  '10',
  '9',
  'a/b',
  'a%2Fb',
  '50%',
  'two words',
  'é',
  '"q"',
  'back\\slash',
  '${x}',
  'a.b[0]',
  '',
];
const TYPES = { text: 'string', number: 'number', flag: 'bool', list: 'list(string)', map: 'map(string)' };
const SORTS = Object.keys(TYPES) as Sort[];
const MOST_ITEMS = 5;
const DEEPEST = 3;

interface Offer {
  name: string;
  sort: Sort | 'id';
  /** For a list of fixed words, about which a claim can be true. */
  length?: number;
}

const apply = (operation: keyof typeof OPERATIONS, ...operands: Term[]): Term => ({ operation, operands });

class Generator {
  #state: number;
  #ids = 0;

  constructor(seed: number) {
    this.#state = seed;
  }

  stack(offers: Offer[]): Step[] {
    const before = offers.length;
    const steps: Step[] = this.#chance(0.6) ? [this.#variable(offers)] : [];
    if (before === 0 || this.#chance(0.4)) steps.push(this.#producer(offers));
    steps.push(this.#repeat(offers, 1));
    if (this.#chance(0.4)) steps.push(this.#repeat(offers, DEEPEST));
    const value = apply(
      'pair',
      { read: this.#oneOf(offers.slice(before)).name },
      this.#term(this.#oneOf(SORTS), offers),
    );
    return [...steps, { kind: 'output', id: this.#id('o'), value }];
  }

  #variable(offers: Offer[]): VariableStep {
    const [id, sort] = [this.#id('v'), this.#oneOf(SORTS)];
    offers.push({ name: id, sort });
    const passed = this.#chance(0.5) ? { value: this.#constant(sort) } : {};
    return { kind: 'variable', id, sort, default: this.#constant(sort), ...passed };
  }

  #producer(offers: Offer[]): ResourceStep {
    const list = this.#words();
    return this.#resource(offers, { constant: list }, list.length);
  }

  #resource(offers: Offer[], list = this.#term('list', offers), length?: number): ResourceStep {
    const id = this.#id('r');
    const step: ResourceStep = { kind: 'resource', id, input: { text: this.#term('text', offers, 2), list } };
    const ids = offers.filter((offer) => offer.sort === 'id');
    if (ids.length > 0 && this.#chance(0.5)) {
      step.triggersReplace = apply('template', { constant: 'id' }, { read: this.#oneOf(ids).name });
    }
    offers.push(
      { name: `${id}.id`, sort: 'id' },
      { name: `${id}.text`, sort: 'text' },
      { name: `${id}.list`, sort: 'list', length },
    );
    return step;
  }

  #repeat(offers: Offer[], depth: number): RepeatStep {
    const kind = this.#oneOf(['count', 'forEach', 'when'] as const);
    const id = this.#id(kind[0]!);
    const over = kind === 'forEach' ? this.#oneOf(['map', 'list', 'set', 'keyed list'] as const) : undefined;
    const source = this.#source(kind, over, offers, depth);
    const max = kind !== 'when' && this.#chance(0.15) ? MOST_ITEMS : undefined;

    const inside = [...offers];
    if (kind === 'count') inside.push({ name: `${id}.index`, sort: 'number' });
    if (kind === 'forEach') inside.push({ name: `${id}.key`, sort: 'text' }, { name: `${id}.item`, sort: 'text' });
    const nests = depth < DEEPEST && this.#chance(0.7);
    const body: Step[] = !nests || this.#chance(0.6) ? [this.#resource(inside)] : [];
    if (nests) body.push(this.#repeat(inside, depth + 1));
    if (this.#chance(0.2)) body.push(this.#resource(inside));
    const pick = this.#term('text', inside.slice(offers.length));

    offers.push({ name: `${id}.length`, sort: 'number' });
    offers.push({ name: `${id}.map`, sort: ({ count: 'list', forEach: 'map', when: 'text' } as const)[kind] });
    return { kind, id, source, body, pick, ...(over && { over }), ...(max && { max }) };
  }

  #source(kind: RepeatStep['kind'], over: RepeatStep['over'], offers: Offer[], depth: number): Term {
    if (kind === 'when') {
      const indexes = offers.filter((offer) => offer.name.endsWith('.index'));
      if (indexes.length > 0 && this.#chance(0.5)) return apply('isEven', { read: this.#oneOf(indexes).name });
      return this.#term('flag', offers, 2);
    }
    if (over === 'map') return this.#term('map', offers);
    // Sizes multiply, so the inner ones are mostly kept small.
    const limit = depth > 1 && this.#chance(0.6) ? { constant: 2 } : undefined;
    const claimed = this.#claimed(offers);
    if (kind === 'count') {
      const size = claimed ? apply('length', claimed) : this.#term('number', offers);
      return limit ? apply('atMost', size, limit) : size;
    }
    const list = claimed ?? this.#term('list', offers);
    return limit ? apply('firstItems', list, limit) : list;
  }

  #claimed(offers: Offer[]): Term | undefined {
    const fixed = offers.filter((offer) => offer.length !== undefined);
    if (fixed.length === 0 || !this.#chance(0.2)) return undefined;
    const { name, length } = this.#oneOf(fixed);
    const list = apply('assumeLength', { read: name }, { constant: length });
    return this.#chance(0.3) ? apply('rejoin', apply('assumeNoCommas', list)) : list;
  }

  #term(sort: Sort, offers: Offer[], depth = 1): Term {
    const fitting = offers.filter((offer) => offer.sort === sort);
    if (this.#chance(0.1)) return { constant: this.#constant(sort) };
    // The latest offers are preferred, since they make chains.
    if (fitting.length > 0 && (depth <= 0 || this.#chance(0.5))) {
      return { read: this.#oneOf(this.#chance(0.6) ? fitting.slice(-2) : fitting).name };
    }
    if (depth < 0) return { constant: this.#constant(sort) };
    const [operation, ...sorts] = this.#oneOf(FORMS[sort]);
    return apply(operation, ...sorts.map((operand) => this.#term(operand, offers, depth - 1)));
  }

  #constant(sort: Sort): unknown {
    if (sort === 'text') return this.#oneOf(WORDS);
    if (sort === 'number') return this.#below(4);
    if (sort === 'flag') return this.#chance(0.7);
    const words = this.#words();
    return sort === 'list' ? words : Object.fromEntries(words.map((word) => [word, this.#oneOf(WORDS)]));
  }

  #words() {
    return Array.from({ length: this.#below(MOST_ITEMS + 1) }, () => this.#oneOf(WORDS));
  }

  #id(prefix: string) {
    return `${prefix}${this.#ids++}`;
  }

  #oneOf<T>(choices: readonly T[]): T {
    return choices[this.#below(choices.length)]!;
  }

  #chance(probability: number) {
    return this.#below(100) < probability * 100;
  }

  /** SplitMix32, whose neighbouring seeds give unrelated runs. */
  #below(limit: number) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  }
}

/** A program of two stacks. Its name holds the seed, and starts each of its addresses. */
export function randomProgram(seed: number): RandomProgram {
  const generator = new Generator(seed);
  const offers: Offer[] = [];
  return { name: `p${seed}`, stacks: [generator.stack(offers), generator.stack(offers)] };
}

/** The values that a deploy passes to each stack, by the name of the variable. */
export function variablesOf({ name, stacks }: RandomProgram): Record<string, unknown>[] {
  const passed = (step: Step) =>
    step.kind === 'variable' && 'value' in step ? [[`${name}_${step.id}`, step.value]] : [];
  return stacks.map((steps) => Object.fromEntries(steps.flatMap(passed)));
}

type Offered = Map<string, unknown>;

/** Builds each of the program's stacks on the scope at the same position. Many programs can share those scopes. */
export function buildProgram(program: RandomProgram, scopes: readonly Construct[]) {
  const offered: Offered = new Map();
  program.stacks.forEach((steps, at) => buildSteps(new Construct(scopes[at]!, program.name), steps, offered));
}

function inputOf(term: Term, offered: Offered): any {
  if ('constant' in term) return term.constant;
  if ('read' in term) return offered.get(term.read);
  const [first, ...rest] = term.operands.map((operand) => inputOf(operand, offered));
  if (term.operation === 'assumeLength') return OPERATIONS.assumeLength(token(first), rest[0]);
  return (OPERATIONS[term.operation] as (...operands: unknown[]) => unknown)(
    token(first),
    ...rest.map((one) => token(one)),
  );
}

function buildSteps(scope: Construct, steps: Step[], offered: Offered) {
  for (const step of steps) {
    if (step.kind === 'variable') {
      offered.set(
        step.id,
        new Variable(scope, step.id, { type: TYPES[step.sort], default: step.default as any }).value,
      );
    } else if (step.kind === 'output') {
      new Output(scope, step.id, { value: inputOf(step.value, offered) });
    } else if (step.kind === 'resource') {
      buildResource(scope, step, offered);
    } else {
      buildRepeat(scope, step, offered);
    }
  }
  return offered;
}

function buildResource(scope: Construct, { id, input, triggersReplace }: ResourceStep, offered: Offered) {
  const resource = new TerraformData<any>(scope, id, {
    // The engine knows the length of a tuple before it is applied, but not that of a list.
    input: { text: inputOf(input.text, offered), list: Fn.tolist(inputOf(input.list, offered)) },
    triggersReplace: triggersReplace && inputOf(triggersReplace, offered),
  });
  const output = resource.output as Any;
  offered.set(`${id}.id`, resource.id).set(`${id}.text`, output.get('text')).set(`${id}.list`, output.get('list'));
}

function buildRepeat(scope: Construct, step: RepeatStep, offered: Offered) {
  const { id, max, over } = step;
  const source: Any = token(inputOf(step.source, offered));
  const body = (inner: Construct, own: Record<string, unknown> = {}) => {
    const named = Object.entries(own).map(([name, value]) => [`${id}.${name}`, value] as const);
    return buildSteps(inner, step.body, new Map([...offered, ...named]));
  };
  const pick = (inside: Offered) => inputOf(step.pick, inside);

  if (step.kind === 'when') {
    const repeat = when(scope, id, source, (inner) => body(inner));
    offered.set(`${id}.length`, repeat.length).set(`${id}.map`, repeat.map(pick).orElse('absent'));
    return;
  }
  const items: any = over === 'set' ? source.toSet() : over === 'list' ? source.distinct() : source;
  const key = over === 'keyed list' ? (item: unknown, position: unknown) => `${position}/${item}` : undefined;
  const repeat =
    step.kind === 'count'
      ? count(scope, id, source, (inner, index) => body(inner, { index }), { max })
      : forEach(scope, id, items, (inner, item, key) => body(inner, { item, key }), { max, key });
  offered.set(`${id}.length`, repeat.length).set(`${id}.map`, repeat.map(pick));
}
