import { toMemberName } from '../../address/names';
import { outputMembersOf } from '../../codegen/modules/members';
import type { Field } from '../../codegen/schema';
import { childrenOf, textIn, type Binder, type Expr, type Instances } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord } from '../../program/program';
import { declarationOf, inputsOf, recordOf, selfReadersOf } from '../../program/records';
import { importOf } from '../source/imports';
import { isBound, readsPart, toggleIn } from '../source/reads';
import { arrow, nestedIn, parameterIn } from './callbacks';
import { keyText, memberText, quoted, tokenCode, type Code } from './code';
import type { Context, Instance } from './context';
import { Identifiers, nounOf } from './identifiers';
import { hasSecretInput, isRemoteStateClass } from './built-in';

/** All instances of a block, which is what its name stands for if it has a count or a for_each. */
export const isAll = (expr: Expr | undefined): expr is Instances =>
  expr?.kind === 'instances' && expr.body.kind === 'reference' && expr.body.attribute === '';

export const ownerOf = ({ repeat }: Instances): BlockRecord => recordOf(repeat).owner as BlockRecord;

/** The expressions of a block that may read its own index, key or value. */
export const perInstanceOf = (block: BlockRecord, { module }: Context): Expr[] => [
  ...inputsOf(block),
  ...selfReadersOf(block),
  ...[importOf(block, module)?.id].filter((id) => id !== undefined),
];

/** Whether a block's repeat is printed as `when`, which has no index to give. */
export function isWhen(block: BlockRecord, context: Context): boolean {
  const { repeat } = block;
  if (repeat?.kind !== 'count' || !toggleIn(repeat.source)) return repeat?.kind === 'when';
  return !readsPart(perInstanceOf(block, context), repeat, 'key');
}

export function blockIn({ value }: Field): Code['block'] {
  return 'plain' in value ? undefined : { fields: value.fields, levels: value.collection === 'single' ? 0 : 1 };
}

export const deeper = (block: Code['block'], by: number): Code['block'] =>
  block && block.levels + by >= 0 ? { ...block, levels: block.levels + by } : undefined;

export function attributeOf(context: Context, { name, block }: Instance, attribute: string): Code {
  if (attribute === '') return wholeOf(context, { name, block });
  if (context.current?.statement === block) return tokenCode(`${context.use('self')}<any>(${quoted(attribute)})`);
  const module = block.call?.module;
  const output = module && outputMembersOf(module).find(({ own }) => own === attribute);
  const field = context.source.catalogue.classOf(block)?.fields?.get(attribute);
  const isBuiltIn =
    block.type === 'terraform_data'
      ? attribute === 'id' || (attribute === 'output' && !hasSecretInput(block, context.source))
      : attribute === 'outputs' && isRemoteStateClass(block);
  if (output ?? isBuiltIn) return tokenCode(memberText(name, output?.member ?? attribute));
  return field?.isReadable
    ? tokenCode(memberText(name, toMemberName(attribute)), blockIn(field))
    : tokenCode(`${name}.attr<any>(${quoted(attribute)})`);
}

function wholeOf(context: Context, instance: Instance): Code {
  const outputs = context.source.inlining.classOf(instance.block)?.outputs;
  return outputs
    ? someOf(
        context,
        instance,
        outputs.map(({ name }) => name),
      )
    : tokenCode(`${context.use('attributesOf')}(${instance.name})`);
}

function someOf(context: Context, instance: Instance, attributes: readonly string[]): Code {
  const members = new Map(attributes.map((name) => [name, attributeOf(context, instance, name)]));
  const entries = [...members].map(([name, { text }]) => `${keyText(name)}: ${text}`);
  return { text: `{ ${entries.join(', ')} }`, isToken: false, members };
}

/** The instance that an expression names, where the code has its construct at hand. */
export function instanceIn(context: Context, expr: Expr): Instance | undefined {
  if (expr.kind === 'bound') return expr.part === 'value' ? context.bindings.get(expr.binder)?.instance : undefined;
  const block = expr.kind === 'reference' && expr.attribute === '' ? declarationOf(expr.target) : undefined;
  if (!block || block.kind === 'variable') return undefined;
  return { name: context.current?.statement === block ? '' : context.codeOf(block).text, block };
}

/** `association` for an `aws_route_table_association`. */
export const itemNameOf = (block: BlockRecord): string =>
  ((block.call ?? block.type === 'terraform_data') && block.name !== 'this' ? block.name : nounOf(block)).replace(
    /^.*_(?=[a-z]{3})/,
    '',
  );

/** `method` is `map`, or for a `when` also `get`. `toList` takes the place of a `map` that must give a collection. */
export function gather(
  context: Context,
  block: BlockRecord,
  method: 'map' | 'get' | 'toList',
  pick: (inner: Context, instance: Instance) => Code & { readonly key?: string | undefined },
  wish?: string,
): Code {
  // With no wish, the callback reads nothing but its parameter, which may therefore hide any name.
  const inner = wish === undefined ? { ...context, identifiers: new Identifiers() } : nestedIn(context);
  const name = parameterIn(inner, wish ?? itemNameOf(block));
  const picked = pick(inner, { name, block });
  const called = method === 'toList' && !isWhen(block, context) ? 'map' : method;
  return tokenCode(
    `${context.codeOf(block).text}.${called}(${arrow([name, picked.key], picked.text)})`,
    deeper(picked.block, method === 'toList' ? 1 : 0),
  );
}

/** An attribute of one instance: `aws_subnet.a[key].id`. With an empty attribute, the whole instance. */
export function attributeAt(context: Context, block: BlockRecord, key: Expr, attribute: string): Code {
  const pick = (inner: Context, instance: Instance): Code => attributeOf(inner, instance, attribute);
  if (isWhen(block, context) && key.kind === 'literal' && key.value === 0) return gather(context, block, 'get', pick);
  const all = gather(context, block, 'toList', pick);
  const isKeyed = block.repeat?.kind === 'forEach';
  const position = context.print(key, { kind: isKeyed ? 'string' : 'number' });
  return tokenCode(`${all.text}.${isKeyed ? 'get' : 'at'}(${position.text})`, deeper(all.block, -1));
}

/** The parts of `aws_subnet.a[key].id`, of `module.a[key].id`, or with `lifecycle.enabled` of `aws_subnet.a.id`. */
export function accessIn(
  expr: Expr | undefined,
): { block: BlockRecord; key: Expr | undefined; attribute: string } | undefined {
  if (expr?.kind !== 'index') return undefined;
  const { collection, key } = expr;
  if (collection.kind === 'instances' && collection.body.kind === 'reference')
    return { block: ownerOf(collection), key, attribute: collection.body.attribute };
  const attribute = textIn(key);
  if (attribute === undefined) return undefined;
  if (collection.kind === 'index' && isAll(collection.collection))
    return { block: ownerOf(collection.collection), key: collection.key, attribute };
  const [only] = collection.kind === 'call' && collection.name === 'one' ? collection.args : [];
  return isAll(only) && only.repeat.kind === 'when' ? { block: ownerOf(only), key: undefined, attribute } : undefined;
}

/** All instances as a collection, each with only the attributes that `readers` take from the value of `binder`. */
export function projected(context: Context, all: Instances, binder: Binder, readers: readonly Expr[]): Code {
  const nodes = postOrder(readers, ({ free }) => free.includes(binder));
  const isItem = (node: Expr): boolean => isBound(node, binder, 'value');
  const uses = nodes.filter((node) => childrenOf(node).some(isItem));
  const attributes = uses.map((node) => (node.kind === 'index' && !isItem(node.key) ? textIn(node.key) : undefined));
  const isWhole = readers.some(isItem) || attributes.includes(undefined);
  return gather(context, ownerOf(all), 'toList', (inner, instance) =>
    isWhole ? wholeOf(inner, instance) : someOf(inner, instance, [...new Set(attributes as string[])]),
  );
}
