import { warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { isLocalSource } from '../../frontend/hcl/read/folder';
import type { BlockRecord, Module } from '../../program/program';
import { modulesIn } from '../../program/records';
import { audit } from './audit';
import type { Folders } from './folder';
import { orderOf } from './order';
import { nodesBehind, readsPart } from './reads';

/** Which local modules become construct classes. */
export class Inlining {
  /** One for each local module that must stay a module. */
  readonly warnings: Diagnostic[] = [];
  private readonly kept = new Set<string | undefined>();

  constructor(
    private readonly root: Module,
    private readonly folders: Folders,
    private readonly isWanted: boolean,
  ) {
    if (isWanted) this.decideBelow(root);
  }

  /** The module of a call that is a construct in the result, given that its caller is the stack or a construct. */
  classOf({ call }: BlockRecord): Module | undefined {
    const isInlined = this.isWanted && call && isLocalSource(call.source) && !this.kept.has(call.module?.directory);
    return isInlined ? call.module : undefined;
  }

  /** The root, and each call of a module that is a construct in the result. */
  modules(): Module[] {
    const modules = [this.root];
    for (const { blocks } of modules) modules.push(...blocks.flatMap((block) => this.classOf(block) ?? []));
    return modules;
  }

  private decideBelow(caller: Module): void {
    const inCycle = new Set(orderOf(caller, () => false).inCycles);
    for (const block of caller.blocks) {
      const module = this.classOf(block);
      const obstacle = module && (inCycle.has(block) ? CYCLE : this.obstacleTo(block, module, caller));
      if (module && obstacle) {
        this.kept.add(module.directory);
        const fix = 'Nothing needs to be done: the stack calls it through a generated class.';
        this.warnings.push(warning(block.site, `${block.address} stays a module, because ${obstacle}.`, fix));
      } else if (module) this.decideBelow(module);
    }
  }

  private obstacleTo(block: BlockRecord, module: Module, caller: Module): string | undefined {
    const { providers, outputs, dependencies, checks = [], triggers, repeats } = module;
    const calls = module.blocks.flatMap(({ call }) => call ?? []);
    const [unknown] = audit(this.folders.at(module.directory ?? ''));
    const chains = [block.repeat, ...modulesIn(module).flatMap((one) => one.repeats)].map((one) => one?.chain ?? []);
    const isGivenProviders = this.folders.syntaxOf(block).attributes.has('providers');
    const always = [
      ...repeats.map(({ source }) => source),
      ...module.blocks
        .filter((one) => one.repeat === block.repeat && !one.call)
        .flatMap(({ args }) => [...args.values()]),
    ];
    const certain = new Set<unknown>(
      nodesBehind(always).flatMap((node) => (node.kind === 'reference' ? node.target : [])),
    );
    const obstacles: [holds: boolean, reason: string][] = [
      [unknown !== undefined, `${unknown?.source ?? ''} cannot be converted`],
      [providers.length > 0, 'it configures a provider'],
      [isGivenProviders && (calls.length > 0 || caller !== this.root), 'providers are passed on through it'],
      [(block.call?.providerKeys?.size ?? 0) > 0, 'it is given one instance of a provider'],
      [
        module.blocks.some((one) => one.call && this.folders.syntaxOf(one).attributes.has('providers')),
        'it passes providers to another module',
      ],
      [
        this.root.imports.some(({ to }) => to[0] === 'module' && block.address.split('.')[1] === to[1]),
        'an import block leads into it',
      ],
      [
        outputs.some((one) => one.preconditions.length > 0 || dependencies.has(one) || one.type?.kind !== 'dynamic'),
        'one of its outputs has a precondition, a depends_on or a type',
      ],
      [
        [...dependencies.values()].flat().some(({ kind }) => kind === 'variable' || kind === 'local'),
        'a depends_on in it names a variable or a local',
      ],
      [
        block.repeat !== undefined && checks.some(({ data }) => data),
        'it is repeated, and a check in it has a data source',
      ],
      [
        chains.some((chain) => chain.length > 1 && chain.some(({ kind }) => kind === 'when')),
        'it combines lifecycle.enabled with another count or for_each',
      ],
      [
        [...triggers.values()].flat().some(({ block: named }) => repeats.some(({ owner }) => owner === named)),
        'a replace_triggered_by in it names a repeated resource',
      ],
      [
        module.variables.some((one) => one.validations.length > 0 && !certain.has(one)),
        'one of its variables has a validation, which in a construct would run only where the value is used',
      ],
      [
        block.repeat !== undefined && module.blocks.some(readsKeyAtDestroy),
        'it is repeated, and a provisioner in it reads a key when its resource is destroyed',
      ],
      [orderOf(module, () => false).inCycles.length > 0, 'its blocks read each other in a circle'],
    ];
    return obstacles.find(([holds]) => holds)?.[1];
  }
}

const readsKeyAtDestroy = ({ options, repeat }: BlockRecord): boolean =>
  options.provisioners.some(
    ({ atDestroy, args }) => atDestroy && repeat && readsPart([...args.values()], repeat, 'key'),
  );

const CYCLE = 'one of its inputs is made from one of its outputs';
