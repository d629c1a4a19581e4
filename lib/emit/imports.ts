import { toIdentifier } from '../address/names';
import * as build from '../expr/syntax/build';
import { has, Trait, type Expr, type Reference } from '../expr/syntax/node';
import { EXPORT_PREFIX } from '../manifest/manifest';
import type { BlockRecord, RepeatRecord, StackRecord, VariableRecord } from '../program/program';
import { addressed, nested } from './forms';
import { interpolate } from './json';
import type { Locals } from './locals';

/** The outputs that one stack must have for others to read. */
export class Exports {
  readonly values = new Map<string, Expr>();
  private readonly names = new Map<string, string>();

  constructor(private readonly locals: Locals) {}

  /** The name is made from the address alone, since a deployed reader looks for it in the state. */
  offer(parts: readonly string[], value: () => Expr): string {
    const wish = EXPORT_PREFIX + parts.join('--');
    const name = this.names.get(parts.join(' ')) ?? this.locals.blockName('output', wish);
    if (!this.values.has(name)) this.values.set(name, value());
    this.names.set(parts.join(' '), name);
    return name;
  }
}

/**
 * An export is always a sensitive output, and says beside its value whether that value is a secret. Only the engine
 * knows which attributes a provider marks, and it drops the mark from whatever is read from another state.
 */
export function exported(value: Expr): Expr {
  const isSecret = build.call('issensitive', [build.call('jsonencode', [value])]);
  return build.object(['value', 'sensitive'], [value, isSecret]);
}

/** What one stack reads from the states of others. */
export class Imports {
  /** The name of the `terraform_remote_state` for each stack that is read. */
  readonly states = new Map<StackRecord, string>();
  /** The outputs that are read from each. */
  readonly outputs = new Map<StackRecord, Set<string>>();
  private readonly imported = new Map<string, string>();

  constructor(
    private readonly stack: StackRecord,
    private readonly locals: Locals,
    private readonly exportsOf: (stack: StackRecord) => Exports,
  ) {}

  isForeign(declaration: { readonly stack: StackRecord }): boolean {
    return declaration.stack !== this.stack;
  }

  /** The address of a local with the attribute, or for a repeated block with a map of it by instance key. */
  attribute(target: BlockRecord | VariableRecord, node: Reference): string {
    const parts = [...target.address.split('.'), ...(node.attribute ? [node.attribute] : [])];
    return this.read(target.stack, parts, has(node, Trait.sensitive), () => {
      if (target.kind === 'variable' || !target.repeat) return node;
      const loop = build.loopOver(addressed(target.repeat.isEnabled ? `${target.address}[*]` : target.address));
      const instance = build.bound(loop, 'value');
      const value = node.attribute ? build.index(instance, build.literal(node.attribute)) : instance;
      return build.forExpr(loop, { key: build.bound(loop, 'key'), value });
    });
  }

  /** Keys travel apart from values, or one secret value would make the keys sensitive. */
  table(repeat: RepeatRecord, part: 'keys' | 'values'): Expr {
    const address = this.read(repeat.stack, [part, repeat.name], false, () => {
      if (repeat.kind !== 'forEach') return nested(repeat.chain.slice(0, -1), build.instanceCount(repeat));
      return nested(repeat.chain, part === 'keys' ? build.literal(true) : build.bound(repeat, 'value'));
    });
    return addressed(address);
  }

  private read(stack: StackRecord, parts: readonly string[], isSecret: boolean, value: () => Expr): string {
    const state =
      this.states.get(stack) ??
      this.locals.blockName('data.terraform_remote_state', `stagecraft_${toIdentifier(stack.name)}`);
    this.states.set(stack, state);
    const name = this.exportsOf(stack).offer(parts, value);
    this.outputs.set(stack, (this.outputs.get(stack) ?? new Set<string>()).add(name));
    const output = `data.terraform_remote_state.${state}.outputs["${name}"]`;
    const cacheKey = `${output} ${isSecret}`;
    // A conditional would take the mark from the branch that it does not choose.
    const marked = `sensitive(${output}.value)`;
    const text = isSecret ? marked : `[${output}.value, ${marked}][${output}.sensitive ? 1 : 0]`;
    const address =
      this.imported.get(cacheKey) ??
      this.locals.reserve(toIdentifier([stack.name, ...parts].join('_')), () => interpolate(text));
    this.imported.set(cacheKey, address);
    return this.locals.use(address);
  }
}
