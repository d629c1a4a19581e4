import fs from 'node:fs';
import path from 'node:path';
import { parseExact, stringifyExact } from '../../manifest/exact-json';
import type { EngineProblem } from '../../engine/report';
import { EngineFailure, lacksWorkspace, type EngineRoot } from '../../engine/root';
import { encryptionOfRoot, hasStateFallback } from '../../frontend/hcl/encryption';
import type { Unit } from '../workspace/unit';
import {
  describeLocation,
  DEFAULT_WORKSPACE,
  isSameLocation,
  locate,
  stateFileOf,
  type StateLocation,
} from './backend';
import { backendArguments } from './backend-config';
import { NO_STATE, parseState, type State } from './state';

/** The engine could not read a state, or what it gave is none. Never take this for an empty state. */
export class UnreadableState extends Error {
  override readonly name = 'UnreadableState';

  constructor(
    readonly location: StateLocation,
    readonly problems: readonly EngineProblem[],
    readonly fix?: string,
  ) {
    super(`The state in ${describeLocation(location)} cannot be read.`);
  }
}

/** Starts the engine in a folder. With `withVariables` that folder has the unit's configuration. */
export type RootMaker = (directory: string, env: NodeJS.ProcessEnv, withVariables: boolean) => EngineRoot;

const ENGINE_FILES = /^(\.terraform|terraform\.tfstate|\.stagecraft)|\.(tf|tofu)(\.json)?$/;
const BACKEND_FILE = 'stagecraft_backend.tf.json';

/**
 * Reads and writes the state at any location, also one that no configuration names any more. The engine does both, in
 * an empty folder, so every backend and every kind of encryption works and no provider is installed.
 */
export class StateStore {
  private root: Promise<EngineRoot> | undefined;

  constructor(
    readonly location: StateLocation,
    /** Whose encryption the state has. */
    private readonly unit: Pick<Unit, 'directory' | 'readsTofu'>,
    private readonly scratch: string,
    private readonly makeRoot: RootMaker,
  ) {}

  /** Throws an `UnreadableState`. */
  async read(): Promise<State> {
    // The engine would open the state that the backend's environment variables name now.
    if (!isSameLocation(this.location, locate(this.location, this.location.workspace))) {
      const fix = `It was reached through environment variables that now have other values. For a move, give the old ones as settings, as in --from-config ${this.location.type === 'pg' ? 'conn_str' : 'address'}=<value>.`;
      throw new UnreadableState(this.location, [], fix);
    }
    const file = stateFileOf(this.location);
    if (file !== undefined && !fs.statSync(file, { throwIfNoEntry: false })) return NO_STATE;
    const plain = file === undefined ? undefined : parseState(readIfAllowed(file));
    if (plain) return plain;
    try {
      const state = parseState(await (await this.open()).state());
      if (state) return state;
    } catch (thrown) {
      if (lacksWorkspace(thrown)) return NO_STATE;
      if (!(thrown instanceof EngineFailure)) throw thrown;
      throw new UnreadableState(this.location, thrown.problems);
    }
    throw new UnreadableState(this.location, []);
  }

  /** Whether there is a state that the encryption could not read without its fallback. */
  async needsFallback(): Promise<boolean> {
    const { directory, readsTofu } = this.unit;
    if (!readsTofu) return false;
    // No trial can leave out a fallback that the environment gives.
    const isAmbient = /\bfallback\b/.test(process.env.TF_ENCRYPTION ?? '');
    if (!isAmbient && !hasStateFallback(directory)) return false;
    if ((await this.read()).text === '') return false;
    try {
      return isAmbient || !parseState(await (await this.initialise(this.location.workspace, false)).state())?.text;
    } catch (thrown) {
      if (thrown instanceof EngineFailure) return true;
      throw thrown;
    }
  }

  /** Stores `text` as the version that follows `current`. The engine refuses if another run has stored one since. */
  async write(text: string, current: State): Promise<void> {
    const state = parseExact(text) as Pick<State, 'lineage' | 'serial'>;
    const serial = current.lineage ? current.serial + 1 : state.serial;
    await this.push(stringifyExact({ ...state, lineage: current.lineage || state.lineage, serial }));
  }

  /** Replaces `current` by a state with nothing in it. */
  clear(current: State): Promise<void> {
    const nothing = { outputs: {}, resources: [], check_results: null };
    return this.write(stringifyExact({ ...(parseExact(current.text) as object), ...nothing }), current);
  }

  /** `init` refuses a workspace that the backend does not have yet, and `workspace new` needs an `init`. */
  async createWorkspace(): Promise<void> {
    await (
      await this.initialise(DEFAULT_WORKSPACE)
    ).succeed(['workspace', 'new', '-no-color', this.location.workspace]);
  }

  private async push(text: string): Promise<void> {
    const file = path.join(fs.mkdtempSync(path.join(this.scratch, 'push-')), 'pushed.tfstate');
    fs.writeFileSync(file, text, { mode: 0o600 });
    const root = await this.open().catch(async (thrown: unknown) => {
      if (!lacksWorkspace(thrown)) throw thrown;
      await this.createWorkspace();
      return this.open();
    });
    await root.pushState(file);
  }

  private open(): Promise<EngineRoot> {
    return (this.root ??= this.initialise(this.location.workspace).catch((thrown: unknown) => {
      // The workspace may be there the next time.
      if (lacksWorkspace(thrown)) this.root = undefined;
      throw thrown;
    }));
  }

  private async initialise(workspace: string, withFallback = true): Promise<EngineRoot> {
    const { type, settings } = this.location;
    const { directory, readsTofu } = this.unit;
    const folder = fs.mkdtempSync(path.join(this.scratch, 'state-'));
    const encryption = readsTofu ? encryptionOfRoot(directory, withFallback) : new Map<string, string>();
    const isEncrypted = encryption.size > 0;
    for (const [name, text] of encryption) fs.writeFileSync(path.join(folder, name), text, { mode: 0o600 });
    // Variable files, and any file that a key is read from.
    for (const name of isEncrypted ? fs.readdirSync(directory).filter((one) => !ENGINE_FILES.test(one)) : [])
      fs.symlinkSync(path.join(directory, name), path.join(folder, name));
    const terraform = type === 'cloud' ? { cloud: settings } : { backend: { [type]: {} } };
    fs.writeFileSync(path.join(folder, BACKEND_FILE), JSON.stringify({ terraform }), { mode: 0o600 });

    const env = {
      ...{ TF_CLI_ARGS: '', TF_CLI_ARGS_init: '', TF_DATA_DIR: path.join(folder, '.terraform') },
      TF_WORKSPACE: workspace === DEFAULT_WORKSPACE ? '' : workspace,
    };
    const root = this.makeRoot(folder, env, isEncrypted);
    const noProviders = fs.mkdtempSync(path.join(this.scratch, 'no-providers-'));
    const args = type === 'cloud' ? [] : backendArguments(settings, this.scratch, readsTofu);
    await root.init(['-get=false', `-plugin-dir=${noProviders}`, ...args]).catch((thrown: unknown) => {
      // It goes on to look for the providers that the state names, and finds none.
      const hasBackend = fs.existsSync(path.join(env.TF_DATA_DIR, 'terraform.tfstate'));
      if (!(thrown instanceof EngineFailure) || !hasBackend) throw thrown;
    });
    return root;
  }
}

/** The engine then says why the file cannot be read. */
function readIfAllowed(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return 'unreadable';
  }
}
