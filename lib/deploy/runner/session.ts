import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Engine } from '../../engine/engine';
import { EngineRoot } from '../../engine/root';
import { quote } from '../../expr/syntax/quote';
import type { GivenVariables } from '../../frontend/hcl/variable-values';
import type { Dependents } from '../policy/round';
import { configurationOf } from '../workspace/configuration';
import type { FolderLock } from '../workspace/folder-lock';
import type { Secrets } from '../workspace/secrets';
import type { Unit } from '../workspace/unit';
import { secretsOf, variableArguments } from '../workspace/variables';
import type { Operator } from './deployment';
import { Loop } from './loop';
import { readersOf } from './readers';

export interface SessionSetup extends GivenVariables {
  readonly engine: Engine;
  /** Every unit of the app, in deployment order. */
  readonly units: readonly Unit[];
  readonly lock: FolderLock;
  readonly operator: Operator;
  readonly secrets: Secrets;
  readonly signal: AbortSignal;
  /** `address`, or `stack:address`. */
  readonly replace: readonly string[];
  readonly dependents: Dependents | undefined;
  /** Each is `key=value` or a file. */
  readonly backendConfig: readonly string[];
  readonly upgrade: boolean;
  readonly planArgs: readonly string[];
  readonly lockTimeout: string | undefined;
  readonly color: boolean;
  /** The result names each planned change, as `plan --json` does. */
  readonly listsChanges?: boolean;
  /** How many units may run side by side. */
  readonly concurrency: number;
}

/** Has the outputs that another stack still reads. It exists only while the engine plans: a saved plan carries its own copy. */
export const KEPT_FILE = 'stagecraft_kept.tf.json';
/** The first release held counts with this file, and left it behind if it was killed. */
export const OLD_OVERRIDE_FILE = 'stagecraft_hold_override.tf.json';
const LOCK_FILE = '.terraform.lock.hcl';
const STATE_LOCATION = /^(path|key|prefix|schema_name)=/;
const INIT_MARK = 'stagecraft-init';

/** One run of a command. It gets each unit ready for the engine when that is first needed. */
export class Session {
  private readonly loops = new Map<Unit, Promise<Loop>>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(readonly setup: SessionSetup) {
    const [shared] = setup.backendConfig.flatMap((given) => STATE_LOCATION.exec(given)?.[1] ?? []);
    if (shared === undefined || setup.units.length < 2) return;
    const message = `--backend-config gives every stack the same "${shared}", so they would share one state.`;
    throw new StagecraftError([error(undefined, message, "Set it in each stack's backend instead.")]);
  }

  loopOf(unit: Unit): Promise<Loop> {
    const loop = this.loops.get(unit) ?? this.open(unit);
    this.loops.set(unit, loop);
    return loop;
  }

  async stateOf(unit: Unit): Promise<unknown> {
    return (await this.loopOf(unit)).root.state();
  }

  private async open(unit: Unit): Promise<Loop> {
    const { engine, lock, operator, secrets, signal, lockTimeout, color, dependents } = this.setup;
    const { directory, manifest } = unit;
    // A run that was killed while it planned leaves these behind.
    if (manifest)
      for (const file of [OLD_OVERRIDE_FILE, KEPT_FILE]) fs.rmSync(path.join(directory, file), { force: true });
    secrets.add(secretsOf(unit, this.setup));
    const root: EngineRoot = new EngineRoot({
      engine,
      directory,
      scratch: lock.scratch,
      planArgs: [...variableArguments(unit, this.setup, lock.scratch), ...this.setup.planArgs],
      lockTimeout,
      color,
      signal,
      onStart: (pid) => lock.shareWith(pid),
      onRefresh: (line) => operator.busy(unit.name, line, true),
      // The engine's provider cache is not safe for two inits at once.
      inTurn: (command, start) =>
        unit.sharesLock || (command === 'init' && process.env.TF_PLUGIN_CACHE_DIR) ? this.inTurn(start) : start(),
      initialise: () => this.initialise(unit, root),
    });
    if (unit.lockFile && fs.existsSync(unit.lockFile)) fs.copyFileSync(unit.lockFile, path.join(directory, LOCK_FILE));
    if (this.needsInit(unit)) await this.initialise(unit, root);
    const replace = this.setup.replace.flatMap((given) => {
      const [, stack = unit.name, address = given] = /^([^:[]+):(.*)$/.exec(given) ?? [];
      return stack === unit.name ? address : [];
    });
    return new Loop(root, {
      manifest,
      configuration: () => configurationOf(unit, this.setup, this.setup.planArgs),
      readers: () => readersOf(unit, this, new Set()),
      listsChanges: this.setup.listsChanges,
      replace,
      dependents,
      beforePlan: () => unit.assertUnchanged(),
    });
  }

  private inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(start);
    this.turn = result.catch(() => undefined);
    return result;
  }

  private needsInit(unit: Unit): boolean {
    if (this.setup.upgrade || unit.initFingerprint() === undefined) return true;
    const mark = markOf(unit);
    if (!unit.manifest) return this.setup.backendConfig.length > 0;
    return !fs.existsSync(mark) || fs.readFileSync(mark, 'utf8') !== this.fingerprintOf(unit);
  }

  private async initialise(unit: Unit, root: EngineRoot): Promise<void> {
    this.setup.operator.busy(unit.name, 'initialising');
    await root.init([...this.backendArguments(), ...(this.setup.upgrade ? ['-upgrade'] : [])]);
    const written = path.join(unit.directory, LOCK_FILE);
    if (unit.lockFile && fs.existsSync(written)) fs.copyFileSync(written, unit.lockFile);
    if (!unit.manifest) return;
    fs.mkdirSync(path.dirname(markOf(unit)), { recursive: true });
    fs.writeFileSync(markOf(unit), this.fingerprintOf(unit));
  }

  /** A setting may be a password, so it goes in a private file. */
  private backendArguments(): string[] {
    return this.setup.backendConfig.map((given) => {
      const [, name, value = ''] = /^([\w-]+)=(.*)$/s.exec(given) ?? [];
      if (name === undefined) return `-backend-config=${path.resolve(given)}`;
      const file = path.join(fs.mkdtempSync(path.join(this.setup.lock.scratch, 'backend-')), 'setting.tfbackend');
      fs.writeFileSync(file, `${name} = ${/^[[{]/.test(value) ? value : quote(value)}\n`, { mode: 0o600 });
      return `-backend-config=${file}`;
    });
  }

  /** Hashed, since a backend's settings may hold a secret. */
  private fingerprintOf(unit: Unit): string {
    const locked = unit.lockFile && fs.existsSync(unit.lockFile) ? fs.readFileSync(unit.lockFile, 'utf8') : '';
    return createHash('sha256')
      .update(JSON.stringify([this.setup.engine, this.setup.backendConfig, unit.initFingerprint(), locked]))
      .digest('hex');
  }
}

const markOf = (unit: Unit): string => path.join(unit.directory, '.terraform', INIT_MARK);
