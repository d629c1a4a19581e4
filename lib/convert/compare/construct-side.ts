import uniqBy from 'lodash/uniqBy';
import { formatAddress } from '../../address/address';
import type { Field } from '../../codegen/schema';
import { projectDirectory } from '../../diagnostics/project';
import * as build from '../../expr/syntax/build';
import { textIn, type Expr } from '../../expr/syntax/node';
import { entriesOf } from '../../frontend/hcl/lower/settings';
import type { BlockRecord, Dependent, OutputRecord, ProviderRecord, StackProgram } from '../../program/program';
import { described, Describer, texts, type BlockFacts, type Description } from './describe';
import { triggerText } from './hcl-side';
import { Normaliser, type Side } from './normalise';

export interface Synthesized {
  readonly stack: StackProgram;
  /** The outputs that synthesis has found to hold something sensitive. */
  readonly secretOutputs: ReadonlySet<OutputRecord>;
}

export type FieldsOf = (owner: BlockRecord | ProviderRecord) => ReadonlyMap<string, Field> | undefined;

/** The blocks of the stack that the printed code has made, by their addresses. */
export function describeStack({ stack, secretOutputs }: Synthesized, fieldsOf: FieldsOf): Map<string, Description> {
  const { record, blocks, providers, encryption, checks = [] } = stack;
  const side: Side = {
    directory: projectDirectory(),
    addressOf: ({ address }) => address,
    pathOf: ({ path }) => path.slice(record.path.length + 1),
    inlined: () => undefined,
  };
  const terms = new Normaliser(side);
  const describer = new Describer(terms, side);
  const awaitedBy = (owner: Dependent): string[] => (stack.dependencies.get(owner) ?? []).map(({ address }) => address);

  function factsOf(block: BlockRecord): BlockFacts {
    const { provider, provisioners, importId, importsByIdentity = false } = block.options;
    const verbatim = block.overrides.flatMap(({ value }) => (value?.kind === 'tuple' ? value.items : []));
    return {
      args: block.type === 'terraform_remote_state' ? withoutUnusedSetting(block.args) : block.args,
      fields: fieldsOf(block),
      provisioners,
      imported: importId && { id: importId, isByIdentity: importsByIdentity },
      provider: provider?.address ?? block.requires?.name,
      source: block.call?.source,
      dependencies: awaitedBy(block),
      triggers: [
        ...verbatim.flatMap((item) => textIn(item) ?? []),
        ...(stack.triggers.get(block) ?? []).map((one) => triggerText(one, side)),
      ],
    };
  }

  const all = new Map<string, Description>([
    ...blocks.map((block) => [block.address, describer.block(block, factsOf(block))] as const),
    ...checks.map((check) => [`check.${check.name}`, describer.check(check)] as const),
    ...stack.variables.map((one) => [one.address, describer.variable(one)] as const),
    ...stack.outputs.map(
      (one) => [one.address, describer.output(one, one.sensitive ?? secretOutputs.has(one), awaitedBy(one))] as const,
    ),
    ...providers
      .filter(({ args, alias }) => args.size > 0 || alias !== undefined)
      .map(
        (one) => [`provider.${one.address}`, describer.provider(one, givenCollectionOf(one), fieldsOf(one))] as const,
      ),
  ]);
  if (encryption) all.set('the encryption', describer.encryption(encryption));

  const required = uniqBy(
    [...providers.filter(({ source }) => source), ...blocks.flatMap(({ requires }) => requires ?? [])],
    ({ name }) => name,
  );
  const asOptions = [...(stack.moves ?? [])].flatMap(([{ address }, moves]) =>
    moves.map(({ from, key }) => ({ from: formatAddress(from), to: formatAddress({ resource: address, key }) })),
  );
  const { type, config } = record.backend;
  return all.set(
    'the settings',
    described(record.site, {
      backend: type,
      ...Object.fromEntries([...config].map(([name, value]) => [`backend setting "${name}"`, terms.of(value)])),
      required_version: record.requiredVersion,
      required_providers: texts(required.map((one) => [one.name, one.source, one.version].join(' ')).sort()),
      'variable files': texts(record.varFiles ?? []),
      moved: texts([...asOptions, ...(stack.moved ?? [])].map(({ from, to }) => `${from} to ${to}`).sort()),
      removed: texts(stack.removed.map(({ address, destroy }) => `${address} ${String(destroy)}`).sort()),
      ...Object.fromEntries(
        (stack.overrides ?? []).map(({ path, value }) => [path.join('.'), value && terms.of(value)]),
      ),
    }),
  );
}

/** `RemoteState` always says where the other workspaces of a local state are, which matters only if one is named. */
function withoutUnusedSetting(args: BlockRecord['args']): BlockRecord['args'] {
  const config = args.get('config');
  if (config?.kind !== 'object' || args.has('workspace')) return args;
  const entries = entriesOf(config).filter(([name]) => name !== 'workspace_dir');
  const kept = build.object(
    entries.map(([name]) => name),
    entries.map(([, value]) => value),
  );
  return new Map(
    [...args].flatMap(([name, value]) =>
      name !== 'config' ? [[name, value]] : entries.length > 0 ? [[name, kept]] : [],
    ),
  );
}

/** A provider's `forEach` tries to make a set of what it is given. */
function givenCollectionOf({ each }: ProviderRecord): Expr | undefined {
  return each?.collection.kind === 'call' && each.collection.name === 'try'
    ? each.collection.args[1]
    : each?.collection;
}
