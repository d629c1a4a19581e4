import path from 'node:path';
import { formatAddress } from '../../address/address';
import { projectDirectory } from '../../diagnostics/project';
import type { Site } from '../../diagnostics/site';
import { isRooted } from '../../frontend/constructs/tokens/project-path';
import { pathOf } from '../../frontend/hcl/lower/settings';
import { providerNameOf } from '../../frontend/hcl/requirements';
import type { BlockRecord, Dependent, Module, Trigger } from '../../program/program';
import { dependenciesOf, verbatimTriggersOf } from '../source/dependencies';
import { importOf } from '../source/imports';
import { isInlined, keptMovesOf } from '../source/moves';
import { argumentsOf, provisionerArgumentsOf } from '../source/paths';
import { literalOf } from '../source/settings';
import type { TypedSource } from '../source/source';
import { described, Describer, texts, type BlockFacts, type Description } from './describe';
import { Normaliser, type Side } from './normalise';
import { folder, type Term } from './terms';

export const triggerText = ({ block, path: steps }: Trigger, side: Side): string =>
  steps.reduce<string>((resource, key) => formatAddress({ resource, key }), side.addressOf(block));

/** The root's blocks, by the addresses that they should have in the stack. */
export function describeHcl(source: TypedSource): Map<string, Description> {
  const { root, inlining, paths, catalogue, folders, settings, encryption } = source;
  const side: Side = {
    directory: source.directory,
    addressOf: (block) => paths.addressOf(block),
    pathOf: (repeat) => paths.ofRepeat(repeat),
    inlined: (call) => inlining.classOf(call),
  };
  const terms = new Normaliser(side);
  const describer = new Describer(terms, side);

  const blocksIn = (block: BlockRecord): BlockRecord[] =>
    inlining
      .classOf(block)
      ?.blocks.filter(({ mode }) => mode !== 'action')
      .flatMap(blocksIn) ?? [block];
  /** Whatever a module call waits for, each block in it does. */
  const awaitedBy = (owner: Dependent, module: Module): string[] => [
    ...dependenciesOf(owner, module)
      .flatMap(blocksIn)
      .map((block) => side.addressOf(block)),
    ...(module.caller ? awaitedBy(module.caller, paths.homeOf(module.caller)) : []),
  ];

  function factsOf(block: BlockRecord, module: Module): BlockFacts {
    const syntax = folders.syntaxOf(block);
    const named = pathOf(syntax.attributes.get('provider')?.expr) || providerNameOf(syntax);
    const provider = block.options.provider ?? module.caller?.call?.providers.get(named);
    return {
      args: argumentsOf(block, source.directory),
      fields: catalogue.classOf(block)?.fields,
      provisioners: block.options.provisioners.map((one) => ({
        ...one,
        args: provisionerArgumentsOf(one, source.directory),
      })),
      imported: importOf(block, module),
      provider: block.call
        ? undefined
        : (provider?.address ?? (named.includes('.') ? named : catalogue.providerOf(block)?.name)),
      source: block.call && catalogue.moduleOf(block)?.source,
      dependencies: block.mode === 'action' ? [] : awaitedBy(block, module),
      triggers:
        verbatimTriggersOf(block, syntax, module) ??
        (module.triggers.get(block) ?? []).map((one) => triggerText(one, side)),
    };
  }

  const all = new Map<string, Description>();
  for (const module of inlining.modules()) {
    const { blocks, checks = [] } = module;
    for (const block of [...blocks, ...checks.flatMap(({ data }) => data ?? [])])
      if (!inlining.classOf(block)) all.set(side.addressOf(block), describer.block(block, factsOf(block, module)));
    for (const check of checks) all.set(`check.${paths.nameOf(check)}`, describer.check(check));
  }
  for (const one of root.variables) all.set(one.address, describer.variable(one));
  for (const one of root.outputs)
    all.set(one.address, describer.output(one, one.sensitive === true, awaitedBy(one, root)));
  for (const one of root.providers.filter(({ args, alias }) => args.size > 0 || alias !== undefined))
    all.set(`provider.${one.address}`, describer.provider(one, one.each?.collection, catalogue.classOf(one)?.fields));
  if (encryption) all.set('the encryption', describer.encryption(encryption));

  const { type, config } = settings.backend;
  const setting = (name: string, value: unknown): Term =>
    type === 'local' && typeof value === 'string' && !isRooted(value) && ['path', 'workspace_dir'].includes(name)
      ? folder(path.resolve(projectDirectory(), value))
      : terms.of(literalOf(value));
  const site: Site = folders.at(source.directory).blocksOf('terraform')[0]?.site ?? { source: undefined };
  const removed = root.removed.filter(({ address }) => !isInlined(address, source));
  return all.set(
    'the settings',
    described(site, {
      backend: type,
      ...Object.fromEntries(
        Object.entries(config).map(([name, value]) => [`backend setting "${name}"`, setting(name, value)]),
      ),
      required_version: settings.requiredVersion,
      required_providers: texts(
        [...catalogue.providers.values()].map((one) => [one.name, one.source, one.version].join(' ')).sort(),
      ),
      'variable files': texts(settings.varFiles),
      moved: texts(
        keptMovesOf(source)
          .map(({ from, to }) => `${from} to ${to}`)
          .sort(),
      ),
      removed: texts(removed.map(({ address, destroy = !source.readsTofu }) => `${address} ${destroy}`).sort()),
      ...Object.fromEntries(
        settings.overrides.map(({ path: steps, value }) => [steps.join('.'), value && terms.of(value)]),
      ),
    }),
  );
}
