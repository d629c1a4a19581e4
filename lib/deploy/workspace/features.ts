import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { isOlder, type Engine } from '../../engine/engine';
import { satisfies } from '../../program/constraints';
import { StackUnit } from './stack-unit';
import type { Unit } from './unit';

type Body = Readonly<Record<string, unknown>>;

/** Something that not every engine has. */
interface Feature {
  readonly name: string;
  /** The first version of each engine that has it. */
  readonly since: Partial<Record<Engine['name'], string>>;
  /** The blocks of a configuration that use it. */
  readonly usedBy: (configuration: Body) => Body[];
}

const isBody = (value: unknown): value is Body => typeof value === 'object' && value !== null;

/** The bodies of a section's blocks, which have so many labels. */
function blocksIn(section: unknown, labels: number): Body[] {
  const bodies = [section].flat().filter(isBody);
  return labels === 0 ? bodies : bodies.flatMap(Object.values).flatMap((inner) => blocksIn(inner, labels - 1));
}

const having = (blocks: readonly Body[], name: string): Body[] =>
  blocks.filter((block) => block[name] !== undefined && block[name] !== false);

function withLifecycle({ resource, data, ephemeral, module }: Body, name: string): Body[] {
  const blocks = [...blocksIn([resource, data, ephemeral], 2), ...blocksIn(module, 1)];
  return blocks.filter(({ lifecycle }) => blocksIn(lifecycle, 0).some((one) => name in one));
}

const FEATURES: readonly Feature[] = [
  {
    name: 'an ephemeral resource',
    since: { OpenTofu: '1.11', Terraform: '1.10' },
    usedBy: ({ ephemeral }) => blocksIn(ephemeral, 2),
  },
  {
    name: 'an ephemeral variable',
    since: { OpenTofu: '1.11', Terraform: '1.10' },
    usedBy: ({ variable }) => having(blocksIn(variable, 1), 'ephemeral'),
  },
  {
    name: 'a write-only argument',
    since: { OpenTofu: '1.11', Terraform: '1.11' },
    usedBy: ({ resource }) =>
      blocksIn(resource, 2).filter((block) => Object.keys(block).some((name) => name.endsWith('_wo'))),
  },
  {
    name: 'a removed block',
    since: { OpenTofu: '1.10', Terraform: '1.7' },
    usedBy: ({ removed }) => having(blocksIn(removed, 0), 'lifecycle'),
  },
  {
    name: 'an import by identity',
    since: { OpenTofu: '1.12', Terraform: '1.12' },
    usedBy: (all) => having(blocksIn(all.import, 0), 'identity'),
  },
  {
    name: 'a deprecated variable',
    since: { OpenTofu: '1.10', Terraform: '1.15' },
    usedBy: ({ variable }) => having(blocksIn(variable, 1), 'deprecated'),
  },
  {
    name: 'a deprecated output',
    since: { OpenTofu: '1.10' },
    usedBy: ({ output }) => having(blocksIn(output, 1), 'deprecated'),
  },
  {
    name: 'state encryption',
    since: { OpenTofu: '1.8' },
    usedBy: ({ terraform }) => having(blocksIn(terraform, 0), 'encryption'),
  },
  {
    name: 'a provider with for_each',
    since: { OpenTofu: '1.9' },
    usedBy: ({ provider }) => having(blocksIn(provider, 1), 'for_each'),
  },
  { name: 'lifecycle.enabled', since: { OpenTofu: '1.11' }, usedBy: (all) => withLifecycle(all, 'enabled') },
  { name: 'an action', since: { Terraform: '1.14' }, usedBy: ({ action }) => blocksIn(action, 2) },
];

/** The engine would say so itself, but only on reaching that stack, after the stacks before it were deployed. */
export function refuseMissingFeatures(units: readonly Unit[], engine: Engine): void {
  const problems = units.flatMap((unit) => (unit instanceof StackUnit ? problemsIn(unit, engine) : []));
  if (problems.length > 0) throw new StagecraftError(problems);
}

function problemsIn({ name: stack, configuration }: StackUnit, { name: engine, version }: Engine): Diagnostic[] {
  const lacking = FEATURES.filter(({ since }) => since[engine] === undefined || isOlder(version, since[engine]));
  const problems = lacking.flatMap(({ name, since, usedBy }) => {
    const [block] = usedBy(configuration as Body);
    const engines = Object.entries(since).map(([one, first]) => `${one} ${first} or later`);
    const fix = `Deploy with ${engines.join(', or ')}, which you can choose with --engine. Or remove the feature from the stack.`;
    return block
      ? error(
          block['//'] as string | undefined,
          `The stack "${stack}" uses ${name}, which ${engine} ${version} does not have.`,
          fix,
        )
      : [];
  });
  const required = configuration.terraform?.required_version;
  if (required === undefined || satisfies(version, required)) return problems;
  const message = `The stack "${stack}" has the requiredVersion "${required}", and this is ${engine} ${version}.`;
  return [...problems, error(undefined, message, 'Name a version that fits with --engine, or change requiredVersion.')];
}
