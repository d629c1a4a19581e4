import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { has, Trait, type Expr } from '../../../expr/syntax/node';
import { postOrder } from '../../../expr/syntax/walk';
import type { BlockRecord, ProviderRequirement, Reader, StackProgram, StackRecord } from '../../../program/program';
import { declarationOf, inputsOf, keysOf, selfReadersOf } from '../../../program/records';
import { extrasOf } from '../extras';
import { providerNeededBy } from '../provider-function';
import { clash, findClashes } from './clashes';
import type { Contents } from './contents';

type Settings = Pick<
  StackProgram,
  'checks' | 'moved' | 'removed' | 'overrides' | 'encryption' | 'readers' | 'functionProviders'
>;

/** What reads values in a stack, besides its blocks, providers and outputs. */
export function otherReadersOf(record: StackRecord): Reader[] {
  return [
    ...extrasOf(record, 'checks').map(({ path = '', site, repeat, asserts }) => {
      return { path, site, repeat, exprs: asserts.flatMap(({ condition, message }) => [condition, message]) };
    }),
    ...extrasOf(record, 'overrides').map(({ site, value }) => ({
      path: record.path,
      site,
      exprs: value ? [value] : [],
    })),
    ...extrasOf(record, 'encryptions').map((one) => ({
      ...one,
      exprs: keysOf(one).flatMap(({ config }) => [...config.values()]),
    })),
  ];
}

/** The parts of a stack that are not among its blocks. */
export function readSettings(stack: Contents, diagnostics: Diagnostic[]): Settings {
  const { record, providers } = stack;
  const [checks, readers] = [extrasOf(record, 'checks'), otherReadersOf(record)];
  const [encryption, another] = extrasOf(record, 'encryptions');
  if (encryption && another)
    diagnostics.push(
      clash(
        encryption,
        another,
        "both encrypt the stack's state",
        'Keep one, and give it the old key as its fallback.',
      ),
    );
  const named = checks.map(({ path = '', ...rest }) => ({ path, ...rest }));
  for (const [first, second] of findClashes(named, ({ name }) => name))
    diagnostics.push(clash(first, second, `both give the name check.${second.name}`, 'Change one of the ids.'));

  if (encryption)
    refuseLate(
      'The key',
      encryption,
      keysOf(encryption).flatMap(({ config }) => [...config.values()]),
      record,
      diagnostics,
    );
  for (const provider of providers)
    if (provider.each) refuseLate('The forEach', provider, [provider.each.collection], record, diagnostics);
  const functionProviders = providersOfFunctions(stack, readers);
  return {
    checks,
    readers,
    encryption,
    functionProviders,
    moved: extrasOf(record, 'moved'),
    removed: extrasOf(record, 'removed'),
    overrides: extrasOf(record, 'overrides'),
  };
}

/** OpenTofu computes these before it opens the state. */
function refuseLate(
  what: string,
  owner: Pick<BlockRecord, 'path' | 'site'>,
  exprs: readonly Expr[],
  home: StackRecord,
  diagnostics: Diagnostic[],
): void {
  const isLate = (node: Expr): boolean => {
    const declared = node.kind === 'reference' ? declarationOf(node.target) : undefined;
    return (
      has(node, Trait.repeat | Trait.providerFunction) ||
      (declared !== undefined && (declared.kind !== 'variable' || declared.stack !== home))
    );
  };
  if (!postOrder(exprs, (node) => has(node, Trait.refers | Trait.providerFunction)).some(isLate)) return;
  const message = `${what} of "${owner.path}" can read only the variables of its own stack: OpenTofu needs it before it opens the state.`;
  diagnostics.push(error(owner.site, message, 'Make it from a Variable of this stack, or from plain values.'));
}

function providersOfFunctions(
  { blocks, providers, outputs, repeats, variables }: Contents,
  readers: readonly Reader[],
): ProviderRequirement[] {
  const calling: Expr[] = [];
  const add = (expr: Expr): unknown => has(expr, Trait.providerFunction) && calling.push(expr);
  blocks.forEach((block) => {
    inputsOf(block).forEach(add);
    selfReadersOf(block).forEach(add);
  });
  [...providers, ...outputs].flatMap(inputsOf).forEach(add);
  repeats.forEach(({ source }) => add(source));
  variables
    .flatMap(({ validations }) => validations.flatMap(({ condition, message }) => [condition, message]))
    .forEach(add);
  readers.flatMap(({ exprs }) => exprs).forEach(add);
  const needed = postOrder(calling, (node) => has(node, Trait.providerFunction)).flatMap(
    (node) => providerNeededBy(node) ?? [],
  );
  // These come after the stack's other requirements, whose source beats a guess from the name.
  return needed.map(({ name, source, ...rest }) => ({
    name,
    source: source ?? (name === 'terraform' ? 'terraform.io/builtin/terraform' : `hashicorp/${name}`),
    ...rest,
  }));
}
