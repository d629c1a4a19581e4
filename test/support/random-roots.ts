import mapValues from 'lodash/mapValues';
import merge from 'lodash/merge';
import partition from 'lodash/partition';
import times from 'lodash/times';
import type { Files } from './project';

/**
 * What an expression gives. A `list`, a `set` and a `map` hold strings, a `maybe` is a string or null, and a `number` is
 * small and whole. An `object` has a `name`, a `size` and a list of `tags`: `objects` lists them, and `named` maps them.
 */
type Sort = 'string' | 'maybe' | 'number' | 'bool' | 'list' | 'set' | 'map' | 'object' | 'objects' | 'named';

/** HCL with holes. `<list>` is any list, and `<bool s>` a bool that may read the loop variable `s`. */
type Form = string;
/** The ways to read one declaration. */
type Reads = readonly (readonly [Sort, Form])[];

const LOOP_VARIABLES: Record<string, Reads> = {
  s: [['string', 's']],
  k: [['string', 'k']],
  i: [['number', 'i']],
  o: membersOf('object', 'o'),
};

const CONSTANTS: Record<Sort, readonly string[]> = {
  string: ['"a"', '"b"', '"c"', '"a,b"', '""'],
  maybe: ['null', '"a"'],
  number: ['0', '1', '1', '2'],
  bool: ['true', 'false'],
  list: ['[]', '["a"]', '["a", "b"]', '["b", "b", ""]'],
  set: ['["a"]', '["a", "c"]'],
  map: ['{}', '{ a = "x" }', '{ a = "b", b = "" }'],
  object: ['{ name = "a", size = 1, tags = ["a"] }', '{ name = "b", size = 2, tags = ["b", "c"] }'],
  objects: [
    '[]',
    '[{ name = "a", size = 0, tags = ["a"] }]',
    '[{ name = "b", size = 1, tags = ["c"] }, { name = "c", size = 2, tags = ["a"] }]',
  ],
  named: ['{}', '{ a = { name = "c", size = 2, tags = ["a", "b"] } }'],
};
const SORTS = Object.keys(CONSTANTS) as Sort[];
const COMMON_SORTS: Sort[] = [...SORTS, 'list', 'list', 'map', 'string', 'bool'];

/** No value makes any of these fail, so that one plan can try hundreds. */
const FORMS: Record<Sort, readonly Form[]> = {
  string: [
    '"x-${<string>}"',
    '"${<string>}-${<number>}"',
    '"%{ if <bool> }${<string>}%{ else }b%{ endif }"',
    '"%{ for s in <list> }${<string s>};%{ endfor }"',
    '(<bool> ? <string> : <string>)',
    'lower(<string>)',
    'format("%s-%d", <string>, <number>)',
    'join(",", <list>)',
    'coalesce(<maybe>, <string>, "z")',
    'lookup(<map>, "a", <string>)',
    'lookup(<map>, <string>, "z")',
    'try(<map>["a"], <string>)',
    'try(<list>[1], <string>)',
    'element(concat(<list>, [<string>]), <number>)',
    '[<string>, <string>][<number> % 2]',
    '<object>.name',
  ],
  maybe: ['<string>', '(<bool> ? <string> : null)', 'try(<list>[0], null)', 'lookup(<map>, "b", null)'],
  number: [
    ...['list', 'list', 'list', 'set', 'map', 'objects', 'named'].map((sort) => `length(<${sort}>)`),
    '(<bool> ? 1 : 0)',
    '(<bool> ? <number> : <number>)',
    '(<number> + <number>)',
    '(length(<string>) % 3)',
    'min(<number>, <number>)',
    'max(<number>, 1)',
    'sum(concat([0], <objects>[*].size))',
    'try(<named>["a"].size, <number>)',
    'try(index(<list>, "a"), 0)',
    'lookup(<object>, "size", 0)',
    '<object>.size',
  ],
  bool: [
    '(<bool> && <bool>)',
    '(<bool> || <bool>)',
    '!<bool>',
    '(<bool> ? <bool> : <bool>)',
    '(<string> != "")',
    '(<string> == <string>)',
    '(<maybe> != null)',
    '(<list> != null)',
    '(<object> == null)',
    '(<number> > 0)',
    '(length(<list>) > 0)',
    'contains(<list>, <string>)',
    'contains(keys(<map>), "a")',
    'can(<map>["a"])',
    'can(<list>[0])',
    'startswith(<string>, "x")',
    'alltrue([for s in <list> : <bool s>])',
    'anytrue([<bool>, <bool>])',
  ],
  list: [
    '[<string>]',
    '[<string>, <string>]',
    '(<bool> ? <list> : <list>)',
    '(<bool> ? <list> : [])',
    '[for s in <list> : <string s>]',
    '[for s in <set> : <string s>]',
    '[for i, s in <list> : s if <bool i s>]',
    '[for k, s in <map> : <string k s> if <bool k s>]',
    '[for o in <objects> : <string o>]',
    '(<objects>[*].name)',
    '(<maybe>[*])',
    '<object>.tags',
    '(values(<named>)[*].name)',
    'flatten(<objects>[*].tags[*])',
    'flatten([<list>, <string>])',
    'flatten([for o in <named> : <list o>])',
    'flatten(values({ for s in <list> : <string s> => s... }))',
    'flatten(chunklist(tolist(<list>), 2))',
    'concat(<list>, <list>)',
    'compact([<maybe>, <string>])',
    'compact(<list>)',
    'distinct(<list>)',
    'sort(<list>)',
    'reverse(<list>)',
    'tolist(<set>)',
    'tolist(<list>)',
    'keys(<map>)',
    'keys(<named>)',
    'values(<map>)',
    'split(",", <string>)',
    'formatlist("%s-%s", <list>, <string>)',
    'coalescelist(<list>, <list>, ["z"])',
    'try(<named>["a"].tags, <list>)',
    'try(<list>, [])',
    'slice(concat(<list>, ["y", <string>]), 0, 2)',
    '[for pair in setproduct(concat(["p"], <list>), ["q", <string>]) : join("-", pair)]',
    '[for i in range(<number>) : <string i>]',
    'jsondecode(jsonencode(<list>))',
  ],
  set: [
    'toset(<list>)',
    'toset(<list>)',
    'toset([<string>])',
    'toset(keys(<map>))',
    '(<bool> ? <set> : toset(<list>))',
    'toset(<bool> ? <set> : [])',
    'setunion(<set>, ["a", <string>])',
    'setsubtract(setunion(<set>, ["a"]), [<string>])',
  ],
  map: [
    '{ a = <string> }',
    '{ a = <string>, b = <string> }',
    '{ (<string>) = <string> }',
    '(<bool> ? <map> : <map>)',
    '(<bool> ? <map> : {})',
    '{ for k, s in <map> : k => <string k s> }',
    '{ for k, s in <map> : k => s if <bool k s> }',
    '{ for i, s in <list> : "k${i}" => <string i s> }',
    '{ for s in <set> : s => <string s> }',
    '{ for k, o in <named> : k => <string k o> }',
    '{ for k, group in { for o in <objects> : o.name => <string o>... } : k => group[0] }',
    'merge(<map>, <map>)',
    'merge([for s in <list> : { (s) = <string s> }]...)',
    'tomap(<map>)',
    'zipmap(["a", <string>], [<string>, <string>])',
    'try(<map>, {})',
    'coalesce(tomap(<map>), {})',
  ],
  object: [
    ...times(3, () => '{ name = <string>, size = <number>, tags = <list> }'),
    '(<bool> ? <object> : <object>)',
    'merge(<object>, { name = <string> })',
    'merge(<object>, { tags = <list> })',
    'try(<objects>[0], <object>)',
    'one([<object>])',
    'lookup({ a = <object> }, <string>, <object>)',
  ],
  objects: [
    '[<object>]',
    '[<object>, <object>]',
    '(<object>[*])',
    '[for s in <list> : <object s>]',
    '[for o in <objects> : o if <bool o>]',
    'flatten([for o in <objects> : [for s in o.tags : <object o s>]])',
    'concat(<objects>, <objects>)',
    'values(<named>)',
  ],
  named: [
    '{ a = <object>, b = <object> }',
    '{ for k, s in <map> : k => <object k s> }',
    '{ for i, o in <objects> : "k${i}" => o }',
    '{ for k, o in <named> : k => o if <bool k o> }',
    'merge(<named>, { c = <object> })',
  ],
};

/** Whether the engine takes these depends on their values. */
const DOUBTFUL: readonly (readonly [argument: string, value: Form])[] = [
  ['for_each', '<list>'],
  ['for_each', 'toset(sensitive(<list>))'],
  ['for_each', '{ a = sensitive(<string>) }'],
  ['for_each', '{ for s in <list> : <string s> => s }'],
  ['for_each', 'toset([<maybe>])'],
  ['for_each', 'toset(range(1 + <number>))'],
  ['count', '<number> - 2'],
  ['count', 'length(<list>[1]) % 3'],
  ['count', '<named>["a"].size'],
  ['count', 'length(one(<list>)[*])'],
];

const OBJECT = 'object({ name = string, size = optional(number, 1), tags = optional(list(string), ["t"]) })';
const PARTIAL = '{ name = <string>, size = <bool> ? null : <number> }';

/** The types of variables, and what a call may give to each. The first of each sort suits a root. */
const TYPES: Record<Sort, readonly (readonly [type: string, ...given: Form[]])[]> = {
  string: [['string', '<string>', '<number>']],
  maybe: [['string', '<maybe>']],
  number: [['number', '<number>', 'tostring(<number>)']],
  bool: [['bool', '<bool>']],
  list: [
    ['list(string)', '<list>', '<list>', '<set>'],
    ['list(any)', '<list>'],
  ],
  set: [['set(string)', '<list>', '<set>']],
  map: [
    ['map(string)', '<map>'],
    ['map(any)', '<map>'],
  ],
  object: [[OBJECT, '<object>', PARTIAL, '{ name = <string>, tags = <set>, extra = <string> }']],
  objects: [[`list(${OBJECT})`, '<objects>', `[for s in <list> : ${PARTIAL}]`]],
  named: [[`map(${OBJECT})`, '<named>', `{ a = ${PARTIAL}, b = <object> }`]],
};

interface Kind {
  readonly header: string;
  readonly args: Readonly<Record<string, Form>>;
  readonly attributes: Readonly<Record<string, Sort>>;
}

const builtIn = (sort: Sort): Kind => ({
  header: 'resource terraform_data',
  args: { input: `<${sort}>` },
  attributes: { id: 'string', input: sort, output: sort },
});

const PROVIDED: readonly Kind[] = [
  {
    header: 'resource random_id',
    args: { byte_length: '1 + <number>', prefix: '"p${<string>}"', keepers: 'merge(<map>, { z = "z" })' },
    attributes: { hex: 'string', prefix: 'string', byte_length: 'number', keepers: 'map' },
  },
  {
    header: 'resource random_shuffle',
    args: { input: 'concat(["a"], <list>)', seed: '"1"' },
    attributes: { input: 'list', result: 'list', seed: 'string' },
  },
];

const DATA_SOURCES: readonly Kind[] = [
  ...['', '${substr(<string>, 0, 0)}'].map((nothing): Kind => ({
    header: 'data local_file',
    args: { filename: `"\${path.root}/names.txt${nothing}"` },
    attributes: { content: 'string', filename: 'string' },
  })),
  ...['{}', '{ extra = <string> }'].map((defaults): Kind => ({
    header: 'data terraform_remote_state',
    args: { backend: '"local"', config: '{ path = "other.json" }', defaults },
    attributes: { 'outputs.size': 'number', 'outputs.names': 'list' },
  })),
];

const OTHER_STATE = {
  version: 4,
  outputs: { size: { value: 2, type: 'number' }, names: { value: ['a', 'c'], type: ['list', 'string'] } },
};

const LISTS: Partial<Record<Sort, Sort>> = { string: 'list', object: 'objects' };
const MAPS: Partial<Record<Sort, Sort>> = { string: 'map', object: 'named' };

/** `toggle` is a count of 0 or 1. */
type Repetition = 'single' | 'count' | 'toggle' | 'for_each' | 'enabled';

function membersOf(sort: Sort, text: string): Reads {
  const members: Reads = [
    ['string', `${text}.name`],
    ['number', `${text}.size`],
    ['list', `${text}.tags`],
  ];
  return [[sort, text], ...(sort === 'object' ? members : [])];
}

/** The ways in which people read one attribute or output. */
function readsOf(address: string, repetition: Repetition, attribute: string, sort: Sort): Reads {
  if (repetition === 'single') return membersOf(sort, `${address}.${attribute}`);
  const isKeyed = repetition === 'for_each';
  const one = `${address}${isKeyed ? '["a"]' : repetition === 'enabled' ? '' : '[0]'}.${attribute}`;
  const all = `${isKeyed ? `values(${address})` : address}[*].${attribute}`;
  const isThere = isKeyed ? `contains(keys(${address}), "a")` : `length(${address}[*]) > 0`;
  const reads: (readonly [Sort | false | undefined, Form])[] = [
    [sort, `try(${one}, <${sort}>)`],
    [!sort.startsWith('objects') && sort !== 'named' && sort, `(${isThere} ? ${one} : <${sort}>)`],
    [LISTS[sort], `(${all})`],
    [sort === 'list' && sort, `flatten(${all})`],
    [sort === 'map' && sort, `merge(${all}...)`],
    [sort === 'string' && repetition === 'toggle' && 'maybe', `one(${all})`],
    [repetition !== 'enabled' && MAPS[sort], `{ for key, one in ${address} : key => one.${attribute} }`],
    [isKeyed && 'list', `keys(${address})`],
    repetition === 'enabled' ? ['bool', `(${address} != null)`] : ['number', `length(${address})`],
  ];
  return reads.flatMap(([result, form]) => (result ? [[result, form] as const] : []));
}

/** What the expressions and the `depends_on` of one module may name so far. */
interface Scope {
  readonly folder: string;
  readonly reads: Reads[];
  readonly addresses: string[];
  /** The blocks with a `for_each`, which another may repeat over. */
  readonly keyed: string[];
  readonly isRepeated: boolean;
}

interface Block {
  readonly folder: string;
  readonly labels: readonly string[];
  readonly args: Readonly<Record<string, string>>;
  /** Nested blocks and arguments that are no expressions, which keep it out of a JSON file. */
  readonly rest: readonly string[];
  readonly file: 'main.tf' | 'override.tf' | 'main.tf.json';
  /** The block that it is or belongs to. */
  readonly owner: string;
}

export interface RootOptions {
  /** How many trees of modules the root calls. None reads another, so one's failure hides nothing in the rest. */
  readonly trees: number;
  /** OpenTofu's `lifecycle.enabled`. */
  readonly hasEnabled: boolean;
  /** Adds counts that the engine may refuse. Nothing reads them. */
  readonly hasDoubtful?: boolean;
}

/** A resource that each module has once, by which to count the module's instances. */
export const ANCHOR = 'terraform_data.anchor';

/** A resource that the engine plans only if it got past the block with this name. */
export const witnessOf = (name: string): string => `terraform_data.after_${name}`;

/** A root with nested modules. Each block's name is a word and a number, and no two are the same. */
export class RandomRoot {
  /** Two sets of values for the variables, besides those in `terraform.tfvars`. */
  readonly vars: readonly [Record<string, string>, Record<string, string>] = [{}, {}];
  readonly doubtful = new Set<string>();
  private readonly blocks: Block[] = [];
  private readonly tfvars: string[] = [];
  private state: number;
  private serial = 0;

  constructor(
    seed: number,
    private readonly options: RootOptions,
  ) {
    this.state = Math.imul(seed, 0x9e3779b1);
    const root: Scope = { folder: '.', reads: [], addresses: [], keyed: [], isRepeated: false };
    for (const sort of [...SORTS, 'bool', 'list'] as const) this.rootVariable(root, sort);
    times(options.trees, () => this.call({ ...root, reads: [...root.reads], addresses: [], keyed: [] }, 2, 'single'));
    this.body(root, 0);
  }

  files(without: ReadonlySet<string> = new Set()): Files {
    const files: Record<string, string> = {
      'names.txt': 'a,b',
      'other.json': JSON.stringify(OTHER_STATE),
      'terraform.tfvars': this.tfvars.join(''),
    };
    const [json, native] = partition(this.blocks, ({ file }) => file === 'main.tf.json');
    for (const block of native) {
      const name = `${block.folder}/${block.file}`;
      files[name] = (files[name] ?? '') + (without.has(block.owner) ? '' : nativeText(block));
    }
    for (const { folder } of json) {
      const kept = json.filter((block) => block.folder === folder && !without.has(block.owner));
      files[`${folder}/main.tf.json`] ??= JSON.stringify(merge({}, ...kept.map(jsonOf)), undefined, 1);
    }
    return files;
  }

  /** Mulberry32. */
  private below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % limit;
  }

  private oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  private name(word: string): string {
    return `${word}${++this.serial}`;
  }

  private fill(form: Form, reads: readonly Reads[], depth: number): string {
    return form.replace(/<([a-z]+)((?: [a-z])*)>/g, (_, sort: Sort, variables: string) => {
      const bound = variables.split(' ').flatMap((name) => (name ? [LOOP_VARIABLES[name]!] : []));
      // The body of a loop mostly reads the loop's variables.
      return this.expression(sort, [...reads, ...times(4, () => bound).flat()], depth);
    });
  }

  private expression(sort: Sort, reads: readonly Reads[], depth: number): string {
    if (depth > 0 && !this.oneIn(4)) return this.fill(this.pick(FORMS[sort]), reads, depth - 1);
    const fitting = reads.map((all) => all.filter(([one]) => one === sort)).filter((forms) => forms.length > 0);
    if (depth >= 0 && fitting.length > 0 && !this.oneIn(8)) {
      // Variables come first, and what is declared later is more often late.
      const forms = fitting[Math.max(this.below(fitting.length), this.below(fitting.length))]!;
      return this.fill(this.pick(forms)[1], reads, depth - 1);
    }
    const constant = this.pick(CONSTANTS[sort]);
    return sort === 'set' ? `toset(${constant})` : constant;
  }

  private add({ folder }: Scope, labels: string[], args: Block['args'], rest: string[] = [], owner = labels.at(-1)!) {
    const block: Block = { folder, labels, args, rest, owner, file: 'main.tf' };
    const [first] = Object.keys(args);
    if (first && first !== 'source' && this.oneIn(10)) {
      this.blocks.push({ ...block, args: { ...args, [first]: 'null' } });
      this.blocks.push({ ...block, args: { [first]: args[first]! }, rest: [], file: 'override.tf' });
    } else {
      const fitsJson = rest.length === 0 && !('source' in args);
      this.blocks.push(fitsJson && this.oneIn(8) ? { ...block, file: 'main.tf.json' } : block);
    }
  }

  private rootVariable(root: Scope, sort: Sort): void {
    const name = this.name('v');
    const constant = (): string => this.pick(CONSTANTS[sort]);
    this.add(root, ['variable', name], {}, [`type = ${TYPES[sort][0]![0]}`, `default = ${constant()}`]);
    if (this.oneIn(3)) this.tfvars.push(`${name} = ${constant()}\n`);
    const [usual, other] = this.vars;
    const text = (): string => (sort === 'string' || sort === 'maybe' ? this.pick(['a', 'x,y', '']) : constant());
    if (this.oneIn(3)) usual[name] = text();
    other[name] = text();
    root.reads.push(membersOf(sort, `var.${name}`));
  }

  /** Declares a variable in a module, and gives the argument for it, if the call is to have one. */
  private variable(inner: Scope, reads: readonly Reads[]): Record<string, string> {
    const [name, sort] = [this.name('v'), this.pick(COMMON_SORTS)];
    const [type, ...forms] = this.oneIn(4) ? ['any', `<${sort}>`] : this.pick(TYPES[sort]);
    const hasDefault = (type !== 'any' || sort !== 'set') && this.oneIn(2);
    const refusesNull = hasDefault && sort !== 'maybe' && this.oneIn(2);
    this.add(inner, ['variable', name], {}, [
      `type = ${type}`,
      ...(hasDefault ? [`default = ${this.pick(CONSTANTS[sort])}`] : []),
      ...(refusesNull ? ['nullable = false'] : []),
    ]);
    inner.reads.push(membersOf(sort, `var.${name}`));
    if (hasDefault && this.oneIn(5)) return {};
    const form = this.pick(forms);
    return { [name]: this.fill(refusesNull && this.oneIn(2) ? `<bool> ? null : ${form}` : form, reads, this.below(2)) };
  }

  private body(scope: Scope, nesting: number): void {
    this.add(scope, ['resource', ...ANCHOR.split('.')], {});
    this.resource(scope, builtIn(this.pick(COMMON_SORTS)), this.pick(['single', 'count']));
    const steps = [
      () => this.local(scope),
      () => this.local(scope),
      () => this.resource(scope, this.oneIn(4) ? this.pick(PROVIDED) : builtIn(this.pick(COMMON_SORTS))),
      () => this.resource(scope, this.pick(DATA_SOURCES)),
    ];
    times(nesting === 2 ? 3 : 2, () => this.pick(steps)());
    times(nesting === 1 ? this.below(2) : nesting, () => this.call(scope, nesting - 1, this.repetition()));
    times(2, () => this.pick(steps)());
    times(nesting === 2 ? 12 : 6, () => this.probe(scope));
    if (this.options.hasDoubtful && !scope.isRepeated) times(8, () => this.doubtfulProbe(scope));
  }

  private local(scope: Scope): void {
    const [name, sort] = [this.name('l'), this.pick(COMMON_SORTS)];
    if (sort === 'string' && this.oneIn(2)) {
      const lines = this.fill('%{ for s in <list> ~}\n  ${<string s>},\n  %{ endfor ~}', scope.reads, 1);
      this.add(scope, ['locals'], {}, [`${name} = <<-EOT\n  ${lines}\n  EOT`], name);
    } else {
      this.add(scope, ['locals'], { [name]: this.expression(sort, scope.reads, 2) }, [], name);
    }
    scope.reads.push(membersOf(sort, `local.${name}`));
  }

  private repetition(): Repetition {
    const toggle = this.options.hasEnabled ? 'enabled' : 'toggle';
    return this.pick(['single', 'single', 'single', 'count', 'toggle', 'for_each', 'for_each', toggle] as const);
  }

  /** The arguments that repeat a block, and all that its other arguments may then read. */
  private repeat(scope: Scope, repetition: Repetition) {
    const fill = (form: Form): string => this.fill(form, scope.reads, this.below(2));
    const args: Record<string, string> = {};
    const own: Reads[] = [];
    if (repetition === 'count' || repetition === 'toggle') {
      args.count = fill(repetition === 'count' ? this.pick(['2', 'min(<number>, 2)']) : '<bool> ? 1 : 0');
      own.push([['number', 'count.index']]);
    } else if (repetition === 'for_each') {
      const [form, sort] = this.pick<[Form, Sort]>([
        ['<set>', 'string'],
        ['<map>', 'string'],
        ['<named>', 'object'],
        ['{ a = <list>, b = <list> }', 'list'],
      ]);
      args.for_each = fill(form);
      own.push([['string', 'each.key']], membersOf(sort, 'each.value'));
    }
    const lifecycle = repetition === 'enabled' ? [`enabled = ${fill('<bool>')}`] : [];
    return { args, lifecycle, reads: [...scope.reads, ...own, ...own] };
  }

  private dependsOn({ addresses }: Scope, odds: number): string[] {
    return addresses.length > 0 && this.oneIn(odds) ? [`depends_on = [${this.pick(addresses)}]`] : [];
  }

  private resource(scope: Scope, { header, args: forms, attributes }: Kind, repetition = this.repetition()): void {
    const [mode = '', type = ''] = header.split(' ');
    const name = this.name(mode === 'data' ? 'd' : 'r');
    const address = `${mode === 'data' ? 'data.' : ''}${type}.${name}`;
    const { args, lifecycle, reads } = this.repeat(scope, repetition);
    if (mode === 'data' && this.oneIn(5)) {
      const condition = this.fill('"${path.module}${<string>}" != "never"', reads, 0);
      const kind = this.pick(['precondition', 'postcondition']);
      lifecycle.push(`${kind} {\n      condition = ${condition}\n      error_message = "No."\n    }`);
    }
    const values = mapValues(forms, (form) => this.fill(form, reads, this.below(2)));
    const rest = [...this.dependsOn(scope, mode === 'data' ? 3 : 8), ...lifecycleOf(lifecycle)];
    this.add(scope, [mode, type, name], { ...args, ...values }, rest);
    this.declare(scope, address, repetition, attributes);
  }

  private call(scope: Scope, nesting: number, repetition: Repetition): void {
    const name = this.name('m');
    const { args, lifecycle, reads } = this.repeat(scope, repetition);
    const isRepeated = scope.isRepeated || repetition !== 'single';
    const inner: Scope = { folder: `${scope.folder}/${name}`, reads: [], addresses: [], keyed: [], isRepeated };
    times(5, () => Object.assign(args, this.variable(inner, reads)));
    this.body(inner, nesting);
    const outputs = times(nesting < 2 ? 3 : 0, () => [this.name('o'), this.pick(COMMON_SORTS)] as const);
    for (const [output, sort] of outputs) {
      const value = this.expression(sort, inner.reads, this.below(2));
      this.add(inner, ['output', output], { value }, this.dependsOn(inner, 8));
    }
    const rest = [...this.dependsOn(scope, 5), ...lifecycleOf(lifecycle)];
    this.add(scope, ['module', name], { source: `"./${name}"`, ...args }, rest);
    this.declare(scope, `module.${name}`, repetition, Object.fromEntries(outputs));
    if (outputs.length === 0 || !this.oneIn(3)) return;
    const whole = this.name('l');
    this.add(scope, ['locals'], { [whole]: `module.${name}` }, [], whole);
    scope.reads.push(outputs.flatMap(([output, sort]) => readsOf(`local.${whole}`, repetition, output, sort)));
  }

  private declare(scope: Scope, address: string, repetition: Repetition, attributes: Kind['attributes']): void {
    for (const [attribute, sort] of Object.entries(attributes))
      scope.reads.push(readsOf(address, repetition, attribute, sort));
    scope.addresses.push(address);
    if (repetition === 'for_each') scope.keyed.push(address);
    this.witness(scope, address);
  }

  private witness(scope: Scope, address: string): void {
    const name = address.split('.').at(-1)!;
    this.add(scope, ['resource', ...witnessOf(name).split('.')], {}, [`depends_on = [${address}]`], name);
  }

  /** A count that nothing reads, so that its failure hides no other in its module. */
  private probe(scope: Scope): void {
    const [argument, form] = this.pick([
      ...['min(<number>, 4)', '<bool> ? 1 : 0', 'length(<list>)', '<number>'].map((one) => ['count', one] as const),
      ...['<set>', '<map>', '<named>'].map((one) => ['for_each', one] as const),
      ...scope.keyed.slice(-1).map((one) => ['for_each', one] as const),
    ]);
    this.counted(scope, argument, this.fill(form, scope.reads, this.pick([0, 1, 1, 2, 2, 3])));
  }

  private doubtfulProbe(scope: Scope): void {
    const [argument, form] = this.pick(DOUBTFUL);
    this.doubtful.add(this.counted(scope, argument, this.fill(form, scope.reads, this.below(2))));
  }

  private counted(scope: Scope, argument: string, value: string): string {
    const name = this.name('c');
    this.add(scope, ['resource', 'terraform_data', name], { [argument]: value });
    this.witness(scope, `terraform_data.${name}`);
    return name;
  }
}

const lifecycleOf = (lines: readonly string[]): string[] =>
  lines.length > 0 ? [`lifecycle {\n    ${lines.join('\n    ')}\n  }`] : [];

function nativeText({ labels: [type, ...labels], args, rest }: Block): string {
  const lines = [...Object.entries(args).map(([name, value]) => `${name} = ${value}`), ...rest];
  return `${[type, ...labels.map((label) => `"${label}"`)].join(' ')} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}

function jsonOf({ labels, args }: Block): object {
  const body = mapValues(args, (value) => `\${${value}}`);
  return labels.reduceRight<object>((inner, label) => ({ [label]: inner }), body);
}
