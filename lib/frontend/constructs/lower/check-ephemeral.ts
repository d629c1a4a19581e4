import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { has, hasPlainKeys, Trait, type BlockLayout, type Expr, type Reference } from '../../../expr/syntax/node';
import { postOrder } from '../../../expr/syntax/walk';
import { ephemeralFinder, isEphemeral } from '../../../program/ephemeral';
import type { BlockRecord, ConditionRecord, StackProgram, StackRecord } from '../../../program/program';
import { declarationOf, inputsOf, labelOf, selfReadersOf } from '../../../program/records';
import { providerNameOf } from '../arguments';

type Reader = Pick<BlockRecord, 'path' | 'site'>;

const WHERE_IT_MAY_GO =
  "Give it to a write-only argument (their names end in Wo or _wo), a provider's config, a provisioner or another ephemeral resource.";

const LEAVE_IT_OUT = 'Leave the value out of the message. The condition itself may read it.';
const NOT_ARGUMENTS = ['lifecycle', 'provisioner', 'connection'];

/** Refuses each ephemeral value that the engine would have to keep in a plan or a state. */
export function checkEphemeral(stacks: readonly StackProgram[], diagnostics: Diagnostic[]): void {
  const hasAny = stacks.some(
    ({ blocks, variables }) =>
      variables.some(({ ephemeral }) => ephemeral) ||
      blocks.some(({ mode, call }) => mode ?? call?.module?.outputs.some(({ ephemeral }) => ephemeral)),
  );
  if (hasAny) for (const stack of stacks) checkStack(stack, diagnostics);
}

function nameOf({ target, attribute }: Reference): string {
  const declared = declarationOf(target);
  return declared ? labelOf(declared, attribute) : attribute;
}

function checkStack(stack: StackProgram, diagnostics: Diagnostic[]): void {
  const sourceOf = ephemeralFinder();
  const refuseIn = (expr: Expr | undefined, reader: Reader, place: string, fix = WHERE_IT_MAY_GO): void => {
    const source = expr && sourceOf(expr);
    if (source)
      diagnostics.push(
        error(
          reader.site,
          `${place} of "${reader.path}" is made from ${nameOf(source)}, which is ephemeral, and the engine would store it.`,
          fix,
        ),
      );
  };

  /** Goes into nested blocks, where only some of the fields may be write-only. */
  function checkArgument(block: BlockRecord, names: readonly string[], expr: Expr): void {
    if (!sourceOf(expr) || isWriteOnly(block, names)) return;
    const parts = partsOf(expr, names, block);
    if (!parts) refuseIn(expr, block, `The argument "${names.join('.')}"`);
    const before = diagnostics.length;
    for (const [inner, part] of parts ?? []) if (diagnostics.length === before) checkArgument(block, inner, part);
  }

  /** The state records the message of a condition that has failed. */
  function checkMessages(conditions: readonly ConditionRecord[], reader: Reader): void {
    for (const { message } of conditions) refuseIn(message, reader, 'The message of a condition', LEAVE_IT_OUT);
  }

  for (const block of stack.blocks) {
    const { call, args, overrides, options } = block;
    if (call) {
      for (const { name, ephemeral } of call.module?.variables ?? [])
        if (!ephemeral)
          refuseIn(args.get(name), block, `The input "${name}"`, "Add ephemeral = true to the module's variable.");
    } else if (block.mode !== 'ephemeral') {
      for (const [name, expr] of args) checkArgument(block, [name], expr);
      for (const { path, value } of overrides)
        if (value && !NOT_ARGUMENTS.includes(String(path[0])))
          checkArgument(block, path.filter((step) => !/^\d+$/.test(String(step))).map(String), value);
    }
    checkMessages([...options.preconditions, ...options.postconditions], block);
    refuseIn(options.importId, block, 'The import');
    refuseIn(options.providerKey, block, "The provider's key");
    for (const { condition } of options.actionTriggers ?? []) refuseIn(condition, block, 'The condition of an action');
  }
  for (const repeat of stack.repeats)
    refuseIn(
      repeat.source,
      repeat,
      `The ${repeat.kind === 'forEach' ? 'collection' : repeat.kind === 'when' ? 'condition' : 'number'}`,
      'Decide the instances with a value that is not ephemeral.',
    );
  for (const output of stack.outputs)
    refuseIn(
      output.value,
      output,
      'The value',
      'A stack keeps its outputs in its state. Remove the output, or wrap the value in Fn.ephemeralasnull().',
    );
  for (const output of stack.outputs) checkMessages(output.preconditions, output);
  for (const { asserts, name, path = name, site } of stack.checks ?? []) checkMessages(asserts, { path, site });
  for (const { path, value, site } of stack.overrides ?? [])
    for (const [names, leaf] of value && sourceOf(value) ? leavesOf(path.map(String), value) : [])
      if (isStored(names, stack))
        refuseIn(
          leaf,
          { path: stack.record.path, site },
          `The override "${names.join('.')}"`,
          names.at(-1) === 'error_message' ? LEAVE_IT_OUT : undefined,
        );
  for (const provider of stack.providers) refuseIn(provider.each?.collection, provider, 'The forEach');
  checkReferences(stack, diagnostics);
}

/** The values that an override writes, each with the names that lead to it. */
function leavesOf(path: readonly string[], expr: Expr): (readonly [string[], Expr])[] {
  if (expr.kind === 'tuple') return expr.items.flatMap((item) => leavesOf(path, item));
  if (!hasPlainKeys(expr)) return [[path.filter((step) => !/^\d+$/.test(step)), expr]];
  return expr.values.flatMap((value, at) => leavesOf([...path, expr.keys[at] as string], value));
}

/** Whether the engine stores what is at this path of a configuration. */
function isStored(names: readonly string[], { blocks }: StackProgram): boolean {
  const [section = '', type = '', name = '', ...argument] = names;
  if (names.at(-1) === 'error_message' || section === 'import') return true;
  if (section === 'output') return name !== 'precondition';
  if (section === 'check') return name === 'data';
  if (section === 'module') {
    const variables = blocks.find((block) => block.call && block.name === type)?.call?.module?.variables;
    return (
      ['count', 'for_each'].includes(name) || variables?.some((one) => one.name === name && !one.ephemeral) === true
    );
  }
  if ((section !== 'resource' && section !== 'data') || NOT_ARGUMENTS.includes(argument[0] ?? '')) return false;
  const declared = blocks.find(({ address }) => address === `${type}.${name}`);
  const isWriteOnlyAt = (path: readonly string[]): boolean =>
    declared ? isWriteOnly(declared, path) : type !== 'terraform_data' && (path.at(-1) ?? '').endsWith('_wo');
  return section === 'data' || !argument.some((_, at) => isWriteOnlyAt(argument.slice(0, at + 1)));
}

/** With no schema, the providers' own convention tells: the name ends in `_wo`. */
function isWriteOnly({ naming, type, kind, mode }: BlockRecord, names: readonly string[]): boolean {
  if (naming.writeOnly) return naming.writeOnly.has(names.join('.'));
  return (
    (kind === 'resource' || mode === 'action') && type !== 'terraform_data' && (names.at(-1) ?? '').endsWith('_wo')
  );
}

/** The pieces of a value that is written out as blocks. Undefined for any other, which is stored as a whole. */
function partsOf(
  expr: Expr,
  names: readonly string[],
  block: BlockRecord,
): (readonly [readonly string[], Expr])[] | undefined {
  if (expr.kind === 'tuple') return expr.items.map((item) => [names, item]);
  if (expr.kind === 'instances') return [[names, expr.body]];
  if (expr.kind === 'conditional')
    return [expr.whenTrue, expr.whenFalse]
      .map((part): [readonly string[], Expr] => [names, part])
      .concat([[[...names, 'condition'], expr.condition]]);
  if (expr.kind === 'for' && !expr.key && !expr.condition)
    return [
      [names, expr.value],
      [[...names, 'for_each'], expr.loop.collection],
    ];
  if (!hasPlainKeys(expr) || block.type === 'terraform_data') return undefined;
  // The keys of a map of blocks are the user's own, and no part of an argument's path.
  const layout = names.reduce<BlockLayout | undefined>((outer, name) => outer?.get(name), block.naming.blocks);
  const entries = layout?.shape?.as === 'map' ? expr.values : [expr];
  if (!entries.every(hasPlainKeys)) return undefined;
  return entries.flatMap(({ keys, values }) =>
    values.map((value, at) => [[...names, providerNameOf(keys[at] as string, block.naming)], value] as const),
  );
}

/** A value reaches another stack through the state, and an action has no attributes. */
function checkReferences(stack: StackProgram, diagnostics: Diagnostic[]): void {
  const readers: (readonly [Reader, readonly Expr[]])[] = [
    ...stack.blocks.map((block) => [block, [...inputsOf(block), ...selfReadersOf(block)]] as const),
    ...[...stack.providers, ...stack.outputs].map((one) => [one, inputsOf(one)] as const),
    ...(stack.readers ?? []).map((one) => [one, one.exprs] as const),
  ];
  const seen = new Set<Expr>();
  for (const [reader, exprs] of readers) {
    for (const node of postOrder(exprs, (expr) => has(expr, Trait.refers) && !seen.has(expr))) {
      seen.add(node);
      const problem = node.kind === 'reference' ? problemWith(node, stack.record) : undefined;
      if (problem) diagnostics.push(error(reader.site, `"${reader.path}" reads ${problem.what}`, problem.fix));
    }
  }
}

function problemWith(node: Reference, home: StackRecord): { what: string; fix: string } | undefined {
  const declared = declarationOf(node.target);
  if (declared?.kind === 'data' && declared.mode === 'action')
    return { what: `${nameOf(node)}, but an action has no attributes.`, fix: 'Read the resource that triggers it.' };
  if (!declared || declared.stack === home || !isEphemeral(node)) return undefined;
  const what = `${nameOf(node)} of the stack "${declared.stack.name}", which is ephemeral. A value reaches another stack through the state.`;
  return { what, fix: 'Declare the ephemeral resource or variable in each stack that needs it.' };
}
