import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import type { Engine } from '../../engine/engine';
import type { EngineProblem } from '../../engine/report';
import type { DeclaredBackend } from '../../frontend/hcl/backend';
import { variablesOfRoot } from '../../frontend/hcl/root';
import { CONFIGURATION_FILE, READS_KEY, type StackManifest } from '../../manifest/manifest';
import type { Unit } from './unit';

type Blocks<Block> = Readonly<Record<string, Block | undefined>>;
interface Commented {
  readonly '//'?: string;
}

interface RemoteState extends Commented {
  readonly config?: object;
  readonly defaults?: Blocks<{ readonly stack?: string }>;
}

/** The parts of `main.tf.json` that deploying reads. */
interface Configuration {
  readonly terraform?: {
    readonly backend?: Blocks<Readonly<Record<string, unknown>>>;
    readonly cloud?: Readonly<Record<string, unknown>>;
    readonly required_version?: string;
  };
  readonly provider?: object;
  readonly variable?: object;
  readonly locals?: Blocks<unknown>;
  readonly resource?: Blocks<Blocks<Commented>>;
  readonly data?: Blocks<Blocks<Commented>>;
  readonly ephemeral?: object;
  readonly action?: object;
  readonly check?: Blocks<{ readonly data?: object }>;
  readonly import?: readonly (Commented & { readonly to: string })[];
  readonly module?: Blocks<Commented & { readonly source?: string; readonly version?: string }>;
  readonly output?: Blocks<Commented>;
}

const SOURCE_LINE = /^( +)"\/\/": (".*:\d+"),?$/;
const LOCAL_LINE = /^ {4}"([^"]+)":/;

export const lockFileOf = (stack: string): string => path.join(projectDirectory(), `terraform.${stack}.lock.hcl`);

/** A stack of a synthesized app. */
export class StackUnit implements Unit {
  readonly name: string;
  readonly directory: string;
  readonly dependsOn: readonly string[];
  readonly lockFile: string;
  readonly readsTofu: boolean;
  readonly variables = once(() => (this.configuration.variable ? variablesOfRoot(this.directory, this.readsTofu) : []));
  private readonly text: string;
  private parsed: Configuration | undefined;

  constructor(
    readonly manifest: StackManifest,
    readonly outdir: string,
    engine: Engine,
  ) {
    ({ name: this.name, dependsOn: this.dependsOn } = manifest);
    this.directory = path.join(outdir, manifest.directory);
    this.lockFile = lockFileOf(this.name);
    this.readsTofu = engine.name === 'OpenTofu';
    this.text = this.read() ?? '{}';
  }

  get configuration(): Configuration {
    return (this.parsed ??= JSON.parse(this.text) as Configuration);
  }

  backend(): DeclaredBackend | undefined {
    const { backend = {}, cloud } = this.configuration.terraform ?? {};
    const [type, settings] = Object.entries(cloud ? { cloud } : backend)[0] ?? [];
    return type === undefined ? undefined : { type, settings: settings ?? {}, unread: [] };
  }

  /** The remote states through which it reads other stacks, by their names. The user's own are not among them. */
  upstreamStates(): Map<string, { readonly stack: string; readonly config: object }> {
    const states = Object.entries<RemoteState | undefined>(this.configuration.data?.terraform_remote_state ?? {});
    return new Map(
      states.flatMap(([name, state]) => {
        const stack = state?.defaults?.[READS_KEY]?.stack;
        return stack === undefined ? [] : [[name, { stack, config: state?.config ?? {} }]];
      }),
    );
  }

  initFingerprint(): string {
    const { terraform, provider = {}, resource, data, ephemeral, action, check = {}, module = {} } = this.configuration;
    const sections = [resource, data, ephemeral, action, ...Object.values(check).map((one) => one?.data)];
    const providers = [
      ...Object.keys(provider),
      ...sections.flatMap((section) => Object.keys(section ?? {})).map((type) => type.split('_', 1).join()),
    ];
    const modules = Object.entries(module).map(([name, call]) => [name, call?.source, call?.version]);
    return JSON.stringify([terraform, [...new Set(providers)].filter((name) => name !== 'terraform').sort(), modules]);
  }

  assertUnchanged(): void {
    if (this.read() === this.text) return;
    const message = `The configuration of "${this.name}" was changed or removed during this run, by another synth perhaps.`;
    throw new StagecraftError([
      error(undefined, message, 'Run the command again, with no other synth writing to the same output folder.'),
    ]);
  }

  sourceOf({ file, line, address, context }: EngineProblem): string | undefined {
    const inModule = /^module\.([^.[]+)/.exec(address ?? '')?.[1];
    if (inModule !== undefined) return this.configuration.module?.[inModule]?.['//'];
    if (file !== CONFIGURATION_FILE || line === undefined) return undefined;
    const lines = this.text.split('\n');
    if (!context?.startsWith('locals')) return enclosingSource(lines, line - 1);
    // A local has no line of its own, so it takes that of the first block that reads it, through any other locals.
    const names = new Set([
      lines
        .slice(0, line)
        .findLast((text) => LOCAL_LINE.test(text))
        ?.match(LOCAL_LINE)?.[1],
    ]);
    for (const name of names) {
      const reads = (text: string): boolean =>
        text
          .split(`local.${name ?? ''}`)
          .slice(1)
          .some((rest) => !/^[\w-]/.test(rest));
      for (const [at, text] of lines.entries()) {
        const source = reads(text) ? enclosingSource(lines, at) : undefined;
        if (source) return source;
      }
      for (const [other, value] of Object.entries(this.configuration.locals ?? {}))
        if (reads(JSON.stringify(value))) names.add(other);
    }
    return undefined;
  }

  private read(): string | undefined {
    const file = path.join(this.directory, CONFIGURATION_FILE);
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
  }
}

/** Each block starts with its source line. The engine may point at the brace before that, or anywhere after it. */
function enclosingSource(lines: readonly string[], at: number): string | undefined {
  for (let line = lines[at]?.endsWith('{') ? at + 1 : at; line >= 0 && !/^ {2}"/.test(lines[line] ?? ''); line--) {
    const [, , source] = SOURCE_LINE.exec(lines[line] ?? '') ?? [];
    if (source) return JSON.parse(source) as string;
  }
  return undefined;
}
