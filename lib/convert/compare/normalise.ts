import path from 'node:path';
import { projectDirectory } from '../../diagnostics/project';
import type { Binder, Call, Expr, For, Reference, Repetition } from '../../expr/syntax/node';
import { substituted } from '../../expr/syntax/rewrite';
import { takesPath } from '../../frontend/constructs/tokens/project-path';
import { asParameter, validated } from '../../program/parameter';
import type { BlockRecord, Module, RepeatRecord, VariableRecord } from '../../program/program';
import { declarationOf, localOf, recordOf } from '../../program/records';
import { FROM_ROOT } from '../source/paths';
import { bodyOf, environmentIn, isBound, readsPart, toggleIn } from '../source/reads';
import { called, chosen, indexed, instanceAt, looped, operated } from './rules';
import { apply, constant, folder, joined, resolved, textIn, type Term } from './terms';

/** How the records of one of the two programs are named in the construct tree. */
export interface Side {
  /** Where a relative path starts, unless something says otherwise. */
  readonly directory: string;
  addressOf(block: BlockRecord): string;
  pathOf(repeat: RepeatRecord): string;
  /** The module of a call that has become a construct. */
  inlined(call: BlockRecord): Module | undefined;
}

/** The loops and repeats that are being evaluated, from the innermost. */
interface Frame {
  readonly binder: Binder;
  readonly key: Term;
  readonly value?: Term;
  readonly outer: Frame | undefined;
  readonly terms: Map<Expr, Term>;
}

function find(frame: Frame | undefined, binders: readonly Binder[]): Frame | undefined {
  return !frame || binders.includes(frame.binder) ? frame : find(frame.outer, binders);
}

/** Brings the expressions of one program to their normal form. A local, and a construct's input or output, is its value. */
export class Normaliser {
  /** The block that `self` stands for. */
  current: BlockRecord | undefined;
  private readonly terms = new Map<Expr, Term>();
  private readonly parameters = new Map<VariableRecord, Expr>();

  constructor(private readonly side: Side) {}

  of(expr: Expr, frame?: Frame): Term {
    // What `self` stands for depends on the block.
    if (expr.kind === 'reference' && expr.target.kind === 'self' && !expr.standsFor) return this.reference(expr, frame);
    const terms = find(frame, expr.free)?.terms ?? this.terms;
    const term = terms.get(expr) ?? (expr.standsFor ? this.of(expr.standsFor, frame) : this.compute(expr, frame));
    terms.set(expr, term);
    return term;
  }

  /** What decides the instances of a repeat. Its values count only where they are read. */
  sourceOf({ source, kind }: Repetition): Term {
    const term = this.of(source);
    return kind === 'forEach' && term.kind === 'comprehension' && term.perInstance ? term.source : term;
  }

  private compute(expr: Expr, frame: Frame | undefined): Term {
    const all = (exprs: readonly Expr[]): Term[] => exprs.map((one) => this.of(one, frame));
    switch (expr.kind) {
      case 'literal':
        return constant(expr.value);
      case 'template':
        return joined(all(expr.parts));
      case 'tuple':
        return apply('tuple', ...all(expr.items));
      case 'object': {
        const keys = expr.keys.map((key) => (typeof key === 'string' ? constant(key) : joined(all([key]))));
        const [names, values] = [keys.flatMap((key) => textIn(key) ?? []), all(expr.values)];
        if (names.length === keys.length)
          return { kind: 'members', members: new Map(names.map((name, at) => [name, values[at] as Term])) };
        const counts = (_: Term, at: number): boolean =>
          !keys.slice(at + 1).some((key) => textIn(key) !== undefined && textIn(key) === textIn(keys[at]));
        return apply('object', ...keys.filter(counts), ...values.filter(counts));
      }
      case 'index':
        return indexed(this.of(expr.collection, frame), this.of(expr.key, frame));
      case 'operation':
        return operated(expr.operator, all(expr.operands));
      case 'conditional':
        return chosen(this.of(expr.condition, frame), ...all([expr.whenTrue, expr.whenFalse]));
      case 'call':
        return this.call(expr, all(expr.args));
      case 'for':
        return this.loop(expr, frame);
      case 'bound':
        return this.bound(expr.binder, expr.part, frame);
      case 'instances': {
        const { repeat, body } = expr;
        const isMap = repeat.kind === 'forEach';
        return {
          ...{ kind: 'comprehension', form: isMap ? 'map' : 'list', source: this.keysOf(repeat, frame) },
          perInstance: { isToggle: !isMap && toggleIn(repeat.source) !== undefined },
          pass: (key) => {
            const value = this.of(body, { binder: repeat, key, outer: frame, terms: new Map() });
            return { key: isMap ? key : undefined, value, conditions: [] };
          },
        };
      }
      case 'instanceCount':
        return apply('length', this.keysOf(expr.repeat, frame));
      case 'raw': {
        const [first = '', ...rest] = expr.parts;
        const args = all(rest.filter((part) => typeof part !== 'string'));
        return apply(typeof first === 'string' ? first.replace(/\(.*/, '') : '', ...args);
      }
      case 'reference':
        return this.reference(expr, frame);
      case 'assume':
      case 'invalid':
        return apply(expr.kind);
    }
  }

  private call({ name, spread }: Call, args: readonly Term[]): Term {
    const [first = constant(null), second] = args;
    if (spread) return apply(`${name}...`, ...args);
    if (name === 'project path') return resolved(first, path.resolve(projectDirectory(), textIn(second) ?? ''));
    if (name === FROM_ROOT) return resolved(first, this.side.directory);
    return called(name, takesPath(name) ? [resolved(first, this.side.directory), ...args.slice(1)] : args);
  }

  private loop(expr: For, frame: Frame | undefined): Term {
    const { loop, key, value, condition, grouped } = expr;
    const keepsKey = isBound(key, loop, 'key');
    const form = loop.isSplat ? 'splat' : grouped ? 'groups' : key ? 'map' : 'list';
    return looped({
      ...{ form, source: this.of(loop.collection, frame), keepsKey, hasCondition: condition !== undefined },
      readsKey: readsPart(bodyOf(expr), loop, 'key'),
      isCopy: form === 'list' && !condition && isBound(value, loop, 'value'),
      pass: (ownKey, item) => {
        const inner = { binder: loop, key: ownKey, value: item, outer: frame, terms: new Map<Expr, Term>() };
        const conditions = condition ? [this.of(condition, inner)] : [];
        return { key: key && this.of(key, inner), value: this.of(value, inner), conditions };
      },
    });
  }

  private bound(binder: Binder, part: 'key' | 'value', frame: Frame | undefined): Term {
    const own = find(frame, [binder]);
    // No frame binds the `each` of a provider.
    if (binder.kind === 'loop') return own?.[part] ?? apply(`each.${part}`);
    const key = own?.key ?? apply('current key', constant(this.side.pathOf(recordOf(binder))));
    if (part === 'key' || binder.kind !== 'forEach') return key;
    const source = this.of(binder.source, frame);
    return source.kind === 'comprehension' && source.perInstance
      ? instanceAt(source, key)
      : apply('value at', source, key);
  }

  private keysOf(repeat: Repetition, frame: Frame | undefined): Term {
    return apply('instances', constant(this.side.pathOf(recordOf(repeat))), ...this.keysIn(repeat.parent, frame));
  }

  private keysIn(repeat: Repetition | undefined, frame: Frame | undefined): Term[] {
    return (repeat?.chain ?? []).map((level) => this.bound(level, 'key', frame));
  }

  private reference(expr: Reference, frame: Frame | undefined): Term {
    const { target, attribute } = expr;
    const local = localOf(target);
    if (local) return this.of(local.value, frame);
    const declared = target.kind === 'self' ? this.current : declarationOf(target);
    if (declared?.kind === 'variable')
      return declared.caller ? this.of(this.parameter(declared), frame) : apply(declared.address);
    if (!declared) return this.environment(expr);
    const outputs = this.side.inlined(declared)?.outputs.filter(({ name }) => attribute === '' || name === attribute);
    const members = outputs?.map(({ name, value, sensitive }): [string, Term] => {
      const term = this.of(value, frame);
      return [name, sensitive ? apply('sensitive', term) : term];
    });
    const instance: Term = members
      ? { kind: 'members', members: new Map(members) }
      : apply('instance', constant(this.side.addressOf(declared)), ...this.keysIn(declared.repeat, frame));
    return attribute === '' ? instance : indexed(instance, constant(attribute));
  }

  /** What a variable of an inlined module stands for. Its own validations read it before it is validated. */
  private parameter(variable: VariableRecord): Expr {
    const known = this.parameters.get(variable);
    if (known) return known;
    const value = asParameter(variable.given?.value, variable);
    const bare = (expr: Expr): Expr =>
      substituted(expr, (node) => (node.kind === 'reference' && node.target === variable ? value : undefined));
    const validations = variable.validations.map((one) => ({
      condition: bare(one.condition),
      message: bare(one.message),
    }));
    const parameter = validated(value, validations);
    this.parameters.set(variable, parameter);
    return parameter;
  }

  private environment(expr: Reference): Term {
    const { name = expr.attribute, directory = this.side.directory } = environmentIn(expr) ?? {};
    if (expr.target.kind === 'project') return folder(projectDirectory());
    if (name === 'path.module') return folder(directory);
    if (name === 'path.root') return folder(this.side.directory);
    if (name === 'path.cwd') return apply('abspath', folder(this.side.directory));
    return apply(name.replace(/^tofu\.workspace/, 'terraform.workspace'));
  }
}
