import * as build from '../expr/syntax/build';
import { has, Trait, type Expr, type Reference, type Referent, type Repetition } from '../expr/syntax/node';
import { defer, Printer, type Binding, type Bindings, type Names } from '../expr/syntax/print';
import { quote } from '../expr/syntax/quote';
import { findShared, type Sharing, type SharingScope } from '../expr/syntax/sharing';
import { addressingOf } from '../program/addressing';
import type { EncryptionRecord, RepeatRecord, StackRecord } from '../program/program';
import { declarationOf, recordOf } from '../program/records';
import { lookedUp } from './forms';
import type { Imports } from './imports';
import { interpolate, writeOut } from './json';
import type { Locals } from './locals';
import type { Table } from './tables';

/** The most items that the engine's `range` gives. */
const RANGE_LIMIT = 1024;

export interface StackContext {
  readonly locals: Locals;
  readonly imports: Imports;
  readonly tableOf: (repeat: RepeatRecord) => Table;
  readonly encryptionOf: (stack: StackRecord) => EncryptionRecord | undefined;
  /** From the stack's folder to that of `cdk.json`. */
  readonly projectPath: string;
  readonly failingIfInstantiated: ReadonlySet<Referent>;
}

export type Expressions = Pick<SharingScope, 'roots' | 'certain' | 'planned'>;

/** How one stack's configuration writes what its expressions read. */
export class StackNames implements Names {
  private readonly sharedLocals = new Map<Expr, string>();

  constructor(
    private readonly context: StackContext,
    private readonly hoisted: ReadonlyMap<Expr, Sharing> = new Map(),
  ) {}

  /** Names that put in a local whatever the expressions have in common. */
  hoisting(expressions: Expressions): StackNames {
    const canMove = (node: Expr): boolean => node.free.length === 0 && !has(node, Trait.self | Trait.raw);
    return new StackNames(this.context, findShared({ ...expressions, isNamed: () => false, canMove }));
  }

  isShared(expr: Expr): boolean {
    return this.hoisted.has(expr);
  }

  shared(expr: Expr): string {
    const { locals } = this.context;
    const isEager = this.hoisted.get(expr) === 'eager';
    let address = this.sharedLocals.get(expr);
    if (address === undefined) {
      const printer = new Printer(this);
      address = locals.reserve('shared', () =>
        isEager
          ? (writeOut(expr, printer) ?? interpolate(printer.define(expr)))
          : interpolate(defer(printer.define(expr))),
      );
      this.sharedLocals.set(expr, locals.use(address));
    }
    return isEager ? address : `${address}[0]`;
  }

  reference(node: Reference, bindings: Bindings): string {
    const { locals, imports, projectPath } = this.context;
    const target = declarationOf(node.target);
    if (!target) {
      if (node.target.kind === 'project') return quote(projectPath);
      return node.target.kind === 'self' ? `self.${node.attribute}` : locals.use(node.attribute);
    }
    const instance =
      target.kind !== 'variable' && target.repeat ? `[${this.instanceKey(target.repeat, bindings)}]` : '';
    if (imports.isForeign(target)) return imports.attribute(target, node) + instance;
    if (target.kind === 'variable') return target.address;
    return `${target.address}${target.repeat?.isEnabled ? '' : instance}${node.attribute && `.${node.attribute}`}`;
  }

  keysOf(repeat: Repetition, bindings: Bindings): string {
    const extent = this.extent(recordOf(repeat), bindings, 'keys');
    if (repeat.kind === 'forEach') return `keys(${extent})`;
    if (repeat.kind === 'when' || this.context.tableOf(recordOf(repeat)).count.each.max <= RANGE_LIMIT) {
      return `range(${extent})`;
    }
    const piece = `range(from, min(from + ${RANGE_LIMIT}, ${extent}))`;
    return `flatten([for from in range(0, ${extent}, ${RANGE_LIMIT}) : ${piece}])`;
  }

  countOf(repeat: Repetition, bindings: Bindings): string {
    const extent = this.extent(recordOf(repeat), bindings, 'keys');
    return repeat.kind === 'forEach' ? `length(${extent})` : `(${extent})`;
  }

  valueOf(repeat: Repetition, bindings: Bindings): string {
    return `${this.extent(recordOf(repeat), bindings, 'values')}[${this.write(build.bound(repeat, 'key'), bindings)}]`;
  }

  instanceKey(repeat: RepeatRecord, bindings: Bindings): string {
    const { kind, levels, key } = addressingOf(repeat);
    const innermost = levels.at(-1);
    return (kind === 'joined' && innermost && bindings.get(innermost)?.joinedKey) || this.write(key, bindings);
  }

  private extent(repeat: RepeatRecord, bindings: Bindings, part: 'keys' | 'values'): string {
    const { imports, tableOf } = this.context;
    const table = imports.isForeign(repeat) ? imports.table(repeat, part) : tableOf(repeat).table;
    return this.write(lookedUp(table, repeat.chain.slice(0, -1)), bindings);
  }

  /** For expressions with no loop, whose variables could hide those of the place where the text goes. */
  private write(expr: Expr, bindings: Bindings): string {
    return new Printer(this, bindings).print(expr);
  }
}

/** How the blocks of a repeat read the index, key and value of each level. */
export function bindingsIn(repeat: RepeatRecord): Bindings {
  const { kind, levels } = addressingOf(repeat);
  // The engine validates even a block with no instances, where a literal 0 would index an empty table.
  const unknownZero = kind === 'index' ? '0 * count.index' : '0 * length(each.key)';
  return new Map(
    repeat.chain.map((level): [RepeatRecord, Binding] => {
      if (level.kind === 'when') return [level, { key: level.parent || kind === 'none' ? '0' : unknownZero }];
      if (kind === 'index') return [level, { key: 'count.index' }];
      if (!repeat.parent) return [level, { key: 'each.key', value: 'each.value' }];
      if (kind === 'key') return [level, { key: level.kind === 'count' ? 'tonumber(each.key)' : 'each.key' }];
      const position = levels.indexOf(level);
      return [
        level,
        { key: `each.value[${position}]`, ...(position === levels.length - 1 && { joinedKey: 'each.key' }) },
      ];
    }),
  );
}
