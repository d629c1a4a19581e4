import path from 'node:path';
import chunk from 'lodash/chunk';
import { StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import type { FileSite } from '../../diagnostics/site';
import { readDeclarations } from '../../frontend/hcl/read/declarations';
import { providerSourceOf, readRequirements } from '../../frontend/hcl/requirements';
import type { BlockRecord, Module, OutputRecord } from '../../program/program';
import { modulesIn } from '../../program/records';
import { typeOfInstance } from '../infer/blocks';
import { Inference } from '../infer/inference';
import { ANY, providersNeededBy, type StaticType } from '../infer/types';
import type { ProviderJson } from '../schema';
import { canonicalSource, type Schemas } from '../schemas';
import type { ModuleSetting } from '../settings';

const KINDS = {
  resource: { title: 'resource', schemas: 'resource_schemas' },
  data: { title: 'data source', schemas: 'data_source_schemas' },
  ephemeral: { title: 'ephemeral resource', schemas: 'ephemeral_resource_schemas' },
} as const;
const NAMES_PER_LINE = 4;

type Types = ReadonlyMap<OutputRecord, StaticType>;

/** By provider, the outputs that are wholly or partly `any` for want of its schema. */
export type Untyped = Readonly<Record<string, readonly string[]>>;

/** Types the outputs of a module, fetching only the schemas that they turn out to need. */
export class OutputTypes {
  private readonly blocks = new Map<BlockRecord, { readonly provider: string; readonly kind: keyof typeof KINDS }>();
  /** By provider. The engine installs one release, which must suit the modules at every depth. */
  private readonly constraints = new Map<string, Set<string>>();
  private readonly fetched = new Map<string, ProviderJson>();
  private readonly failures = new Map<string, Diagnostic>();

  constructor(
    private readonly setting: ModuleSetting,
    private readonly root: Module,
    private readonly schemas: Schemas,
  ) {
    for (const module of modulesIn(root)) this.read(module);
  }

  /** What `cdk.json` says about the releases whose schemas may be used. */
  listedVersions(): (string | undefined)[][] {
    const providers = new Set([...this.blocks.values()].map(({ provider }) => provider));
    return [...providers].map((provider) => this.schemas.listedFor(provider).map(({ version }) => version));
  }

  async infer(): Promise<{ types: Types; untyped: Untyped }> {
    for (;;) {
      const types = this.typesSoFar();
      const untyped: Record<string, string[]> = {};
      for (const [{ name }, type] of types)
        for (const provider of providersNeededBy(type)) (untyped[provider] ??= []).push(name);
      if (!(await this.fetchAny(untyped))) return { types, untyped };
    }
  }

  /** Whether one of the missing schemas could be had. */
  async fetchAny(untyped: Untyped): Promise<boolean> {
    for (const provider of Object.keys(untyped).filter((one) => !this.failures.has(one))) {
      const version = [...(this.constraints.get(provider) ?? [])].join(', ') || undefined;
      try {
        this.fetched.set(provider, await this.schemas.ofRequired(provider, version, this.setting.place));
        return true;
      } catch (thrown) {
        const [failure] = StagecraftError.is(thrown) ? thrown.diagnostics : [];
        if (!failure) throw thrown;
        this.failures.set(provider, failure);
      }
    }
    return false;
  }

  warningsAbout(untyped: Untyped): Diagnostic[] {
    const { name, place } = this.setting;
    return Object.entries(untyped).flatMap(([provider, outputs]) => {
      const failure = this.failures.get(provider);
      if (!failure) return [];
      const message = `${failure.message} Without the schema of ${provider}, these outputs of the module "${name}" are wholly or partly \`any\`:`;
      const details = chunk(outputs, NAMES_PER_LINE).map((line) => line.join(', '));
      return { ...warning(place, message, `${failure.fix} Then run \`npx synth get\` again.`), details };
    });
  }

  private typesSoFar(): Types {
    const inference = new Inference((block) => this.typeOfInstance(block));
    return new Map(this.root.outputs.map((output) => [output, inference.ofOutput(output)]));
  }

  private typeOfInstance(block: BlockRecord): StaticType {
    const found = this.blocks.get(block);
    if (!found) return ANY;
    const { title, schemas } = KINDS[found.kind];
    const provider = this.fetched.get(found.provider);
    if (!provider) return { kind: 'any', needs: [found.provider] };
    const schema = provider[schemas]?.[block.type]?.block;
    const name = found.kind === 'resource' ? block.type : `${found.kind}_${block.type}`;
    return schema ? typeOfInstance(schema, { name, description: `The ${title} \`${block.type}\`.` }) : ANY;
  }

  private read({ blocks, outputs, caller }: Module): void {
    const [first] = [...blocks, ...outputs];
    if (!first) return;
    const declarations = readDeclarations(path.dirname((first.site as FileSite).file), true);
    const requirements = readRequirements(declarations);
    for (const { source, version } of requirements.values()) {
      const provider = canonicalSource(source);
      if (version) this.constraints.set(provider, (this.constraints.get(provider) ?? new Set<string>()).add(version));
    }
    const prefix = caller ? `${caller.address}.` : '';
    const written = new Map(
      declarations.blocks.map((block) => [
        prefix + [...(block.type === 'resource' ? [] : [block.type]), ...block.labels].join('.'),
        block,
      ]),
    );
    for (const block of blocks) {
      const syntax = written.get(block.address);
      if (!syntax || block.call) continue;
      const provider = canonicalSource(providerSourceOf(syntax, requirements));
      this.blocks.set(block, { provider, kind: syntax.type as keyof typeof KINDS });
    }
  }
}
