import once from 'lodash/once';
import * as build from '../../../expr/syntax/build';
import { recover, EvaluationError } from '../../../expr/values/evaluation-error';
import type { Expr, Repetition } from '../../../expr/syntax/node';
import { parseType } from '../../../expr/values/parse-type';
import { DYNAMIC, type Type } from '../../../expr/values/type';
import { NAME, type Dialect } from '../expressions';
import type { Attribute, HclBlock } from '../files';
import { placeOf } from '../frames';
import { addressOf, attributeOf } from '../module';
import { repeatOf, type Frame } from '../trace';
import { exactTerm } from './exact';

/** What a reference node stands for. A definition is read only when it is needed, since modules refer both ways. */
export type Meaning = { readonly name: string; readonly source?: string; readonly isSensitive?: boolean } & (
  | {
      readonly kind: 'definition';
      readonly expr: () => Expr;
      readonly role?: 'count' | 'forEach';
      /** The `for_each` of an import, unlike any other, may be a list. */
      readonly takesList?: boolean;
      /** Of a repeat: the one on the nearest module around it. */
      readonly within?: Repetition | undefined;
      readonly type?: Type;
      /** Takes the place of a null. */
      readonly fallback?: Expr | undefined;
    }
  | { readonly kind: 'block'; readonly frame: Frame; readonly block: HclBlock }
  | { readonly kind: 'input'; readonly type: Type }
  | { readonly kind: 'unreadable'; readonly why: string }
);

const GIVEN_BY_ENGINE = new Set(['path', 'terraform', 'tofu', 'ephemeral']);

/** Turns the attributes of a root and its modules into expressions whose names are resolved, ready to be evaluated. */
export class Names {
  readonly meanings = new Map<Expr, Meaning>();
  /** The subjects of splats, which the engine wraps in a list if they are not one, and the splats themselves. */
  readonly splatSubjects = new Set<Expr>();
  readonly splats = new Set<Expr>();
  /** The conditionals that stand for `&&` and `||`. */
  readonly operators = new Map<Expr, string>();
  /** The objects that hold the outputs of a module. */
  readonly modules = new Set<Expr>();
  private readonly resolved = new Map<string, Expr>();
  private readonly repeats = new Map<string, Repetition>();

  constructor(private readonly isMisparsed: (attribute: Attribute) => boolean) {}

  /** `block` is the one whose `each` and `count` it may read. */
  read(attribute: Attribute, frame: Frame, block?: HclBlock): Expr {
    if (this.isMisparsed(attribute))
      return this.unreadable(attribute.name, `The file of ${placeOf(attribute)} could not be parsed.`);
    const dialect: Dialect = {
      term: (node, termsOf) => exactTerm(node, termsOf, this.operators),
      index: (subject, key) =>
        subject.kind === 'reference' && subject.target === NAME && key.kind === 'literal'
          ? this.resolve(subject.attribute, String(key.value), frame, block)
          : build.index(subject, key),
      splat: (subject, each) => {
        const list = build.assume(subject, {});
        const splat = each(list);
        this.splatSubjects.add(list);
        this.splats.add(splat);
        return splat;
      },
    };
    return attribute.expr(dialect);
  }

  /** The block's own repeat, or else that of the nearest module around it. */
  repeatAround(frame: Frame, block?: HclBlock): Repetition | undefined {
    const parent = frame.caller && this.repeatAround(frame.caller.frame, frame.caller.block);
    const attribute = repeatOf(block);
    if (!block || !attribute) return parent;
    const key = `${frame.prefix}${addressOf(block)} ${placeOf(block)}`;
    const earlier = this.repeats.get(key);
    if (earlier) return earlier;
    const kind = attribute.name === 'count' ? 'count' : 'forEach';
    const source = this.node(parent, {
      kind: 'definition',
      name: `${attribute.name} of ${nameOfBlock(frame, block)}`,
      source: placeOf(attribute),
      role: kind,
      takesList: block.type === 'import',
      within: parent,
      expr: once(() => this.read(attribute, frame)),
    });
    const chain = [...(parent?.chain ?? [])];
    const repeat = { kind, parent, chain, source } as const;
    chain.push(repeat);
    this.repeats.set(key, repeat);
    return repeat;
  }

  /** An attribute as a step of its own in a chain. */
  define(name: string, attribute: Attribute, frame: Frame, block?: HclBlock, declared = {}): Expr {
    const expr = once(() => this.read(attribute, frame, block));
    const meaning = { kind: 'definition', name, source: placeOf(attribute), expr, ...declared } as const;
    return this.node(this.repeatAround(frame, block), meaning);
  }

  resolve(root: string, name: string, frame: Frame, block?: HclBlock): Expr {
    if (root === 'data') return build.reference(NAME, `data.${name}`);
    if (root === 'ephemeral') return build.reference(NAME, `ephemeral.${name}`);
    const own = (root === 'each' || root === 'count') && repeatOf(block) && this.repeatAround(frame, block);
    if (own) return build.bound(own, name === 'value' ? 'value' : 'key');
    const address = `${root}.${name}`;
    const node = this.resolved.get(frame.prefix + address) ?? this.resolveOnce(root, name, frame);
    this.resolved.set(frame.prefix + address, node);
    return node;
  }

  private resolveOnce(root: string, name: string, frame: Frame): Expr {
    const address = `${root}.${name}`;
    const full = frame.prefix + address;
    if (GIVEN_BY_ENGINE.has(address.split('.', 1).join()))
      return this.node(undefined, { kind: 'input', name: address, type: DYNAMIC });
    const local = root === 'local' ? frame.module.local(name) : undefined;
    if (local) return this.define(full, local, frame);
    const block = frame.module.find(address);
    if (!block) return this.unreadable(full, `${full} is not declared.`);
    if (root === 'var') return this.variable(name, block, frame);
    const repeat = this.repeatAround(frame, block);
    const instance =
      root === 'module'
        ? this.outputs(block, frame)
        : this.node(repeat, { kind: 'block', name: full, source: placeOf(block), frame, block });
    return repeat && repeatOf(block) ? build.instances(repeat, instance) : instance;
  }

  private variable(name: string, declaration: HclBlock, frame: Frame): Expr {
    const full = `${frame.prefix}var.${name}`;
    const parsed = recover(() => parseType(attributeOf(declaration, 'type')?.text ?? 'any'));
    if (parsed instanceof EvaluationError) return this.unreadable(full, `The type of ${full} could not be read.`);
    const isSensitive = isDeclaredSensitive(declaration);
    // A root's default proves nothing, since any run may override it.
    if (!frame.caller)
      return this.node(undefined, {
        kind: 'input',
        name: full,
        source: placeOf(declaration),
        type: parsed,
        isSensitive,
      });
    const given = attributeOf(frame.caller.block, name);
    const byDefault = attributeOf(declaration, 'default');
    const fallback =
      byDefault && this.define(`the default of ${full}`, byDefault, frame, undefined, { type: parsed, isSensitive });
    if (!given) return fallback ?? this.unreadable(full, `${full} is given no value.`);
    const isNullable = attributeOf(declaration, 'nullable')?.literal() !== 'false';
    return this.define(full, given, frame.caller.frame, frame.caller.block, {
      type: parsed,
      isSensitive,
      fallback: isNullable ? undefined : fallback,
    });
  }

  private outputs(call: HclBlock, frame: Frame): Expr {
    const child = frame.children.get(call.labels.join());
    const name = nameOfBlock(frame, call);
    if (!child)
      return this.unreadable(name, `${name} is not installed. Run the engine's init to follow it.`, placeOf(call));
    const outputs = child.module.all('output').flatMap((output) => {
      const [label, value] = [output.labels.join(), attributeOf(output, 'value')];
      const declared = { isSensitive: isDeclaredSensitive(output) };
      return value ? [{ label, node: this.define(`${name}.${label}`, value, child, undefined, declared) }] : [];
    });
    const object = build.object(
      outputs.map(({ label }) => label),
      outputs.map(({ node }) => node),
    );
    this.modules.add(object);
    return object;
  }

  private unreadable(name: string, why: string, source?: string): Expr {
    return this.node(undefined, { kind: 'unreadable', name, why, source });
  }

  private node(repeat: Repetition | undefined, meaning: Meaning): Expr {
    const node = build.reference({ kind: 'address', repeat }, meaning.name);
    this.meanings.set(node, meaning);
    return node;
  }
}

const isDeclaredSensitive = (block: HclBlock): boolean => attributeOf(block, 'sensitive')?.literal() === 'true';

export const nameOfBlock = ({ prefix }: Frame, block: HclBlock): string =>
  prefix + (block.type === 'import' ? `import of ${attributeOf(block, 'to')?.text ?? ''}` : addressOf(block));
