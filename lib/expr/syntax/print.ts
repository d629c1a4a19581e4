import type { Binder, Call, Expr, For, Instances, Literal, ObjectExpr, Raw, Reference, Repetition } from './node';
import { catchesErrors, findShared, SMALLEST_SHARED, type Sharing } from './sharing';
import { escapeQuoted, quote } from './quote';

/** How the current item of a loop or a repeat is written. A repeat's value may be left to `Names.valueOf`. */
export interface Binding {
  readonly key: string;
  readonly value?: string;
  /** Of the innermost level of nested repeats: the key that joins them all, where that is at hand. */
  readonly joinedKey?: string;
}

export type Bindings = ReadonlyMap<Binder, Binding>;

/** How the things outside an expression are written. Each result must be safe to index without parentheses. */
export interface Names {
  reference(node: Reference, bindings: Bindings): string;
  /** A list of the repeat's indexes or keys, in the current instance of its parent. */
  keysOf(repeat: Repetition, bindings: Bindings): string;
  countOf(repeat: Repetition, bindings: Bindings): string;
  /** The value of the current instance of a `forEach`. */
  valueOf(repeat: Repetition, bindings: Bindings): string;
  /** Whether the node is written once elsewhere, and then how to read it. */
  isShared(expr: Expr): boolean;
  shared(expr: Expr): string;
}

function unnamed(): never {
  throw new Error('This expression reads something that has no name here.');
}

const NO_NAMES: Names = {
  reference: unnamed,
  keysOf: unnamed,
  countOf: unnamed,
  valueOf: unnamed,
  isShared: () => false,
  shared: unnamed,
};

export const NO_BINDINGS: Bindings = new Map();
const NO_LETS: ReadonlyMap<Expr, string> = new Map();
const IDENTIFIER = /^[A-Za-z_]\w*$/;
/** A comment or a heredoc would swallow the closing parenthesis. */
const ENDS_AT_NEWLINE = /#|\/\/|<</;

/** The HCL text of an expression that stands alone. */
export function printExpr(expr: Expr, names: Pick<Partial<Names>, 'reference'> = {}): string {
  return new Printer({ ...NO_NAMES, ...names }).print(expr);
}

/** Writes expressions as HCL, in one place of the configuration. A part that is used twice is written once. */
export class Printer {
  constructor(
    private readonly names: Names,
    readonly bindings: Bindings = NO_BINDINGS,
    private readonly lets = NO_LETS,
    /** Numbers the variables, so that an inner one never hides an outer one. */
    private readonly level = 0,
  ) {}

  print(expr: Expr): string {
    return this.nameOf(expr) ?? this.define(expr);
  }

  /** The node's own text, even if it has a name. `[for v in [x] : body][0]` is the engine's only let-binding. */
  define(expr: Expr): string {
    if (expr.size <= SMALLEST_SHARED) return this.write(expr);
    const shared = this.sharedIn(expr);
    if (shared.size === 0) return this.write(expr);
    const lets = new Map(this.lets);
    let level = this.level;
    let opening = '';
    for (const [node, sharing] of shared) {
      const text = new Printer(this.names, this.bindings, lets, level).write(node);
      const name = `t${++level}`;
      opening += `[for ${name} in [${sharing === 'eager' ? text : defer(text)}] : `;
      lets.set(node, sharing === 'eager' ? name : `${name}[0]`);
    }
    return opening + new Printer(this.names, this.bindings, lets, level).write(expr) + '][0]'.repeat(shared.size);
  }

  /** A printer for the inside of a loop, whose variables `bind` names from a number that is not in use. */
  inside(binder: Binder, bind: (level: number) => Binding): Printer {
    const level = this.level + 1;
    // A repeat may be bound again inside itself, which changes what an earlier name would stand for.
    const lets = this.bindings.has(binder)
      ? new Map([...this.lets].filter(([node]) => !node.free.includes(binder)))
      : this.lets;
    return new Printer(this.names, new Map(this.bindings).set(binder, bind(level)), lets, level);
  }

  isNamed(expr: Expr): boolean {
    return this.lets.has(expr) || this.names.isShared(expr);
  }

  /** Whether a large list or object occurs in it more than once. */
  repeatsData(expr: Expr): boolean {
    return [...this.sharedIn(expr).keys()].some((node) => node.kind === 'tuple' || node.kind === 'object');
  }

  private sharedIn(expr: Expr): Map<Expr, Sharing> {
    return findShared({
      roots: [expr],
      certain: [expr],
      isNamed: (node) => node !== expr && this.isNamed(node),
      canMove: (node) => node !== expr && node.free.every((binder) => this.bindings.has(binder)),
    });
  }

  private nameOf(expr: Expr): string | undefined {
    return this.lets.get(expr) ?? (this.names.isShared(expr) ? this.names.shared(expr) : undefined);
  }

  /** A child that is evaluated whenever its parent is, and whose shared parts are therefore named already. */
  private child(expr: Expr): string {
    return this.nameOf(expr) ?? this.write(expr);
  }

  private operand(expr: Expr): string {
    const text = this.child(expr);
    return isCompound(expr) && !this.isNamed(expr) ? `(${text})` : text;
  }

  private write(expr: Expr): string {
    switch (expr.kind) {
      case 'literal':
        return printLiteral(expr.value);
      case 'template':
        return this.template(expr.parts);
      case 'tuple':
        return `[${expr.items.map((item) => this.child(item)).join(', ')}]`;
      case 'object':
        return this.object(expr);
      case 'index':
        return this.index(expr.collection, expr.key);
      case 'operation': {
        const operands = expr.operands.map((operand) => this.operand(operand));
        if (operands.length === 2) return operands.join(` ${expr.operator} `);
        return (expr.operator === 'negate' ? '-' : '!') + operands.join('');
      }
      case 'conditional':
        return `${this.operand(expr.condition)} ? ${this.branch(expr.whenTrue)} : ${this.branch(expr.whenFalse)}`;
      case 'call':
        return this.call(expr);
      case 'for':
        return isWrittenAsSplat(expr) ? this.splat(expr) : this.loop(expr);
      case 'bound':
        return this.bound(expr.binder, expr.part);
      case 'reference':
        return this.names.reference(expr, this.bindings);
      case 'instances':
        return this.instances(expr);
      case 'instanceCount':
        return this.names.countOf(expr.repeat, this.bindings);
      case 'assume':
        return this.operand(expr.subject);
      case 'raw':
        return this.raw(expr);
      case 'invalid':
        throw new Error(`An invalid expression reached the printer: ${expr.diagnostic.message}`);
    }
  }

  private branch(expr: Expr): string {
    return isCompound(expr) ? `(${this.print(expr)})` : this.print(expr);
  }

  private template(parts: readonly Expr[]): string {
    const pieces = templatePieces(parts);
    const [only] = pieces;
    // A template that is a single interpolation would keep the value's type.
    if (pieces.length === 1 && typeof only === 'object') return `tostring(${this.child(only)})`;
    return `"${pieces.map((piece) => (typeof piece === 'string' ? escapeQuoted(piece) : `\${${this.child(piece)}}`)).join('')}"`;
  }

  private object({ keys, values }: ObjectExpr): string {
    const entries = values.map((value, at) => {
      const key = keys[at] ?? '';
      return `${typeof key === 'string' ? quote(key) : `(${this.child(key)})`} = ${this.child(value)}`;
    });
    return `{${entries.join(', ')}}`;
  }

  private index(collection: Expr, key: Expr): string {
    const subject = collection.kind === 'literal' ? `(${this.child(collection)})` : this.operand(collection);
    const isName = key.kind === 'literal' && typeof key.value === 'string' && IDENTIFIER.test(key.value);
    return isName ? `${subject}.${key.value}` : `${subject}[${this.child(key)}]`;
  }

  private call(call: Call): string {
    const last = call.args.length - 1;
    const args = call.args.map((arg, at) => {
      if (catchesErrors(call)) return this.print(arg);
      return call.spread && at === last ? this.operand(arg) : this.child(arg);
    });
    return `${call.name}(${args.join(', ')}${call.spread ? '...' : ''})`;
  }

  private loop({ loop, key, value, condition, grouped }: For): string {
    const inner = this.inside(loop, (level) => ({ key: `k${level}`, value: `v${level}` }));
    const result = key ? `${inner.print(key)} => ${inner.print(value)}${grouped ? ' ...' : ''}` : inner.print(value);
    const body = condition ? `${result} if ${inner.print(condition)}` : result;
    const keyName = body.includes(`k${inner.level}`) ? `k${inner.level}, ` : '';
    const collection = this.operand(loop.collection) + (loop.isSplat ? '[*]' : '');
    const text = `for ${keyName}v${inner.level} in ${collection} : ${body}`;
    return key ? `{${text}}` : `[${text}]`;
  }

  private splat({ loop, value }: For): string {
    const subject = this.operand(loop.collection);
    const steps = this.inside(loop, () => ({ key: '', value: '' })).write(value);
    return `${loop.collection.kind === 'literal' ? `(${subject})` : subject}[*]${steps}`;
  }

  private instances({ repeat, body }: Instances): string {
    const inner = this.inside(repeat, (level) => ({ key: `k${level}` }));
    const head = `for k${inner.level} in ${this.names.keysOf(repeat, this.bindings)} :`;
    if (repeat.kind !== 'forEach') return `[${head} ${inner.print(body)}]`;
    return `{${head} k${inner.level} => ${inner.print(body)}}`;
  }

  private bound(binder: Binder, part: 'key' | 'value'): string {
    const binding = this.bindings.get(binder) ?? unnamed();
    if (part === 'key' || binder.kind === 'count' || binder.kind === 'when') return binding.key;
    return binding.value ?? (binder.kind === 'loop' ? unnamed() : this.names.valueOf(binder, this.bindings));
  }

  private raw({ parts }: Raw): string {
    const text = parts.map((part) => (typeof part === 'string' ? part : this.branch(part))).join('');
    return `(${text}${parts.some((part) => typeof part === 'string' && ENDS_AT_NEWLINE.test(part)) ? '\n' : ''})`;
  }
}

/** Holds a value in a list, or nothing if computing it fails. */
export function defer(text: string): string {
  return `try([${text}], [])`;
}

/** A template's literal text, joined where it is adjacent, and its interpolations. */
export function templatePieces(parts: readonly Expr[]): (string | Expr)[] {
  const pieces: (string | Expr)[] = [];
  for (const part of parts) {
    const last = pieces.at(-1);
    if (part.kind !== 'literal' || typeof part.value !== 'string') pieces.push(part);
    else if (typeof last === 'string') pieces[pieces.length - 1] = last + part.value;
    else if (part.value !== '') pieces.push(part.value);
  }
  return pieces;
}

function printLiteral(value: Literal['value']): string {
  return typeof value === 'string' ? quote(value) : String(value);
}

function isCompound(expr: Expr): boolean {
  if (expr.kind === 'literal')
    return (typeof expr.value === 'number' || typeof expr.value === 'bigint') && expr.value < 0;
  return expr.kind === 'operation' || expr.kind === 'conditional' || (expr.kind === 'for' && isWrittenAsSplat(expr));
}

/** Whether all that it does is step into each item, as `[*].a[0][*].b` does. */
export function isWrittenAsSplat({ loop, value }: For): boolean {
  if (!loop.isSplat) return false;
  let step = value.kind === 'for' && isWrittenAsSplat(value) ? value.loop.collection : value;
  if (step !== value && (value as For).value.free.includes(loop)) return false;
  while (step.kind === 'index' && !step.key.free.includes(loop)) step = step.collection;
  return step.kind === 'bound' && step.binder === loop && step.part === 'value';
}
