import { spansOf, withSpans } from '../../../expr/parse/spans';
import * as build from '../../../expr/syntax/build';
import { has, Trait, UNBOUND, type Expr, type Index, type Loop, type Referent } from '../../../expr/syntax/node';
import { withChildren } from '../../../expr/syntax/rewrite';
import { postOrder } from '../../../expr/syntax/walk';
import { STRING } from '../../../expr/values/type';
import type { BlockRecord, Environment, LocalRecord, Module, RepeatRecord } from '../../../program/program';
import type { VariableRecord } from '../../../program/program';
import { declarationOf } from '../../../program/records';

/** What an expression may read besides the declarations of its module. */
export interface ExternalInputs {
  /** Whose `count.index` or `each` it may read. */
  readonly repeat?: RepeatRecord | undefined;
  /** The iterators of the `dynamic` blocks around it. */
  readonly iterators?: ReadonlyMap<string, Loop>;
}

type Named = BlockRecord | VariableRecord | LocalRecord;

const SELF: Referent = { kind: 'self', repeat: undefined };
const UNDECLARED: Referent = { kind: 'undeclared', repeat: undefined };
/** These need one more name than a resource does. */
const PREFIXES = new Set(['data', 'ephemeral', 'resource']);
const FROM_ENGINE = new Set(['path', 'terraform', 'tofu']);

const iterators = new WeakMap<Expr, Loop>();

/** What the name of an iterator stands for. */
function entryOf(loop: Loop): Expr {
  const entry = build.object(['key', 'value'], [build.bound(loop, 'key'), build.bound(loop, 'value')]);
  iterators.set(entry, loop);
  return entry;
}

/** Binds the names in the expressions of one module, in one call of it, to its records. */
export class Names {
  private readonly records = new Map<string, Named>();
  /** One node for each name, so that what it stands for is worked out once. */
  private readonly nodes = new Map<string, Expr>();
  private readonly environment: Environment;

  constructor(
    module: Module,
    private readonly prefix: string,
  ) {
    this.environment = { kind: 'environment', repeat: undefined, module };
  }

  declare(record: Named): void {
    this.records.set(record.address.slice(this.prefix.length), record);
  }

  /** By an address within the module, such as `var.zones`. */
  find(address: string): Named | undefined {
    return this.records.get(address);
  }

  bind(root: Expr, around: ExternalInputs = {}): Expr {
    const bound = new Map<Expr, Expr>();
    const loops = new Map<Loop, Loop>();
    const boundOf = (expr: Expr): Expr => bound.get(expr) ?? expr;
    const loopOf = (loop: Loop): Loop => {
      const rebuilt = loops.get(loop) ?? build.loopOver(boundOf(loop.collection), loop.isSplat, loop.names);
      loops.set(loop, rebuilt);
      return rebuilt;
    };
    for (const node of postOrder([root], (expr) => has(expr, Trait.refers) || expr.free.length > 0)) {
      const copy = withSpans(withChildren(node, boundOf, loopOf), spansOf(node));
      const iterator = copy.kind === 'reference' ? around.iterators?.get(copy.attribute) : undefined;
      if (iterator) bound.set(node, entryOf(iterator));
      else bound.set(node, copy.kind === 'index' ? this.step(copy, around) : copy);
    }
    return boundOf(root);
  }

  private step(node: Index, { repeat }: ExternalInputs): Expr {
    const { collection, key } = node;
    if (key.kind !== 'literal' || typeof key.value !== 'string') return node;
    const iterator = iterators.get(collection);
    if (iterator && (key.value === 'key' || key.value === 'value')) return build.bound(iterator, key.value);
    if (collection.kind !== 'reference' || collection.target !== UNBOUND)
      return outputIn(collection, key.value) ?? node;
    const [start, name] = [collection.attribute, key.value];
    if (PREFIXES.has(start)) return build.reference(UNBOUND, start === 'resource' ? name : `${start}.${name}`);
    if (start === 'self') return build.reference(SELF, name);
    if (start === 'count' && name === 'index' && repeat?.kind === 'count') return build.bound(repeat, 'key');
    if (start === 'each' && (name === 'key' || name === 'value') && repeat?.kind === 'forEach')
      return build.bound(repeat, name);
    const address = `${start}.${name}`;
    const found = this.nodes.get(address) ?? this.nodeFor(address, start);
    this.nodes.set(address, found);
    return found;
  }

  private nodeFor(address: string, start: string): Expr {
    const record = this.records.get(address);
    if (!record && FROM_ENGINE.has(start))
      return build.reference(this.environment, address, { type: address.endsWith('.applying') ? undefined : STRING });
    if (!record) return build.reference(UNDECLARED, this.prefix + address);
    if (record.kind === 'variable')
      return build.reference(record, '', { type: record.type, sensitive: record.sensitive });
    const instance = build.reference(record, '');
    if (record.kind === 'local' || record.repeat?.owner !== record) return instance;
    const all = build.instances(record.repeat, instance);
    // With `enabled`, the name stands for the one instance, or for null.
    return record.repeat.kind === 'when' ? build.call('one', [all]) : all;
  }
}

/**
 * `module.a.name` and `module.a["key"].name` read that output alone. The engine orders them after it and not after the
 * whole module, which lets two modules read each other.
 */
function outputIn(subject: Expr, name: string): Expr | undefined {
  if (subject.kind === 'reference') {
    const block = declarationOf(subject.target);
    return block?.kind === 'resource' && block.type === 'module' && subject.attribute === ''
      ? build.reference(block, name)
      : undefined;
  }
  const [all, key] =
    subject.kind === 'index'
      ? [subject.collection, subject.key]
      : subject.kind === 'call' && subject.name === 'one'
        ? [subject.args[0], build.literal(0)]
        : [];
  if (all?.kind !== 'instances' || key?.kind !== 'literal' || (subject.kind === 'call' && all.repeat.kind !== 'when'))
    return undefined;
  const output = outputIn(all.body, name);
  return output && build.index(build.instances(all.repeat, output), key);
}
