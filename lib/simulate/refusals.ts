import type { LinkedStack } from '../analysis/link';
import { error, type Diagnostic } from '../diagnostics/diagnostic';
import type { Site } from '../diagnostics/site';
import { childrenOf, has, Trait, type Expr } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import { LIMITS } from '../expr/values/limits';
import { ephemeralFinder } from '../program/ephemeral';
import { wrongInputsOf } from '../program/module-inputs';
import type { BlockRecord, ConditionRecord, Module } from '../program/program';
import { inputsOf, selfReadersOf } from '../program/records';
import { blocksOf } from './addresses';

const found = new WeakMap<LinkedStack, Diagnostic[]>();

/** What the engine refuses in a stack's HCL whatever the values are, and what keeps that HCL from being read at all. */
export function refusalsIn(
  stack: LinkedStack,
  linking: readonly Diagnostic[],
  misspellingsIn: (directory: string) => Diagnostic[],
): readonly Diagnostic[] {
  const refusals = found.get(stack) ?? [
    ...stack.modules.flatMap(({ blocks }) => blocks.flatMap(inCall)),
    ...stack.modules.filter(({ language }) => language === 'hcl').flatMap(inModule),
    ...[...new Set(stack.modules.flatMap(({ directory }) => directory ?? []))].flatMap(misspellingsIn),
    ...linking.flatMap((one) =>
      stack.cyclic.size > 0 && one.message.startsWith('There is a cycle') ? asError(one) : [],
    ),
  ];
  found.set(stack, refusals);
  return refusals;
}

const asError = (diagnostic: Diagnostic): Diagnostic => ({ ...diagnostic, severity: 'error' });

function inCall(block: BlockRecord): Diagnostic[] {
  const unread = block.call?.unread;
  if (!unread) return wrongInputsOf(block);
  return [{ ...asError(unread), message: unread.message.replace(/, and the counts .*/, ', and cannot be simulated.') }];
}

function inModule(module: Module): Diagnostic[] {
  const conditions = (all: readonly ConditionRecord[]): Expr[] =>
    all.flatMap(({ condition, message }) => [condition, message]);
  const readers: (readonly [Site, readonly Expr[]])[] = [
    ...blocksOf(module).flatMap((block) => [
      ...[...block.args].map(([name, expr]) => [block.argumentSites?.get(name) ?? block.site, [expr]] as const),
      [block.site, [...inputsOf(block), ...selfReadersOf(block)]] as const,
    ]),
    ...module.repeats.map(({ site, source }) => [site, [source]] as const),
    ...module.locals.map(({ site, value }) => [site, [value]] as const),
    ...[...module.outputs, ...module.providers].map((one) => [one.site, inputsOf(one)] as const),
    ...module.variables.map(({ site, validations }) => [site, conditions(validations)] as const),
    ...(module.checks ?? []).map(({ site, asserts }) => [site, conditions(asserts)] as const),
  ];
  const seen = new Set<Expr>();
  const undeclared = readers.flatMap(([site, exprs]) =>
    postOrder(exprs, (expr) => has(expr, Trait.refers) && !seen.has(expr), readBy).flatMap((expr) => {
      seen.add(expr);
      const isUndeclared =
        expr.kind === 'reference' && (expr.target.kind === 'undeclared' || expr.target.kind === 'unbound');
      if (!isUndeclared) return [];
      const name = expr.attribute.replace(module.caller ? `${module.caller.address}.` : '', '');
      const fix = /^(count|each)\./.test(name)
        ? `It exists only in a block with ${name.startsWith('count') ? 'count' : 'for_each'}.`
        : 'Declare it, or check the spelling of the name.';
      return error(site, `This reads ${name}, which is not declared.`, fix);
    }),
  );
  const tooDeep = module.repeats
    .filter(({ chain }) => chain.length === LIMITS.repeatNesting + 1)
    .map(({ site }) =>
      error(
        site,
        `This repeat is inside ${LIMITS.repeatNesting} others, which is the limit.`,
        'Call the modules less deeply.',
      ),
    );
  return [...undeclared, ...tooDeep, ...storedEphemerals(module)];
}

/** Those that an argument or an output names itself. What a local makes of one cannot be told without the engine's marks. */
function storedEphemerals({ blocks, outputs, caller }: Module): Diagnostic[] {
  const sourceOf = ephemeralFinder(false);
  const mayBeBlocks = (block: BlockRecord, expr: Expr): boolean =>
    block.type !== 'terraform_data' && !['reference', 'index', 'template'].includes(expr.kind);
  const stored = [
    ...blocks.flatMap((block) =>
      block.mode || block.call
        ? []
        : [...block.args].flatMap(([name, expr]) =>
            name.endsWith('_wo') || mayBeBlocks(block, expr)
              ? []
              : { what: `The argument "${name}"`, site: block.argumentSites?.get(name), expr },
          ),
    ),
    ...(caller ? [] : outputs).map(({ name, site, value }) => ({ what: `The output "${name}"`, site, expr: value })),
  ];
  return stored
    .filter(({ expr }) => sourceOf(expr))
    .map(({ what, site }) =>
      error(
        site,
        `${what} is made from an ephemeral value, and the engine would store it.`,
        'Give that value only to a write-only argument, a provider or a provisioner.',
      ),
    );
}

/** The second argument of Terraform's `convert` is a type, whose words are no names. */
const readBy = (expr: Expr): readonly Expr[] =>
  expr.kind === 'call' && expr.name === 'convert' ? expr.args.slice(0, 1) : childrenOf(expr);
