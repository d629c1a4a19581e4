import fs from 'node:fs';
import path from 'node:path';
import memoize from 'lodash/memoize';
import once from 'lodash/once';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { Engine } from '../../engine/engine';
import { EngineRoot, lacksWorkspace, type RootSetup } from '../../engine/root';
import type { DependentsOption } from '../policy/round';
import { DEFAULT_WORKSPACE, type StateLocation } from '../state/backend';
import { connect, type BackendSources, type Connection } from '../state/connection';
import { credentialsIn } from '../state/credentials';
import type { Input } from '../state/environment';
import { Inventory } from '../state/inventory';
import { rescueStates } from '../state/local-state';
import { NO_STATE } from '../state/state';
import { StateStore } from '../state/store';
import { configurationOf } from '../workspace/configuration';
import type { FolderLock } from '../workspace/folder-lock';
import { replacementsIn } from '../workspace/replacements';
import type { Secrets } from '../workspace/secrets';
import type { Unit } from '../workspace/unit';
import { ephemeralEnvironment, planArguments, secretsInModules, secretsOf } from '../workspace/variables';
import type { Operator } from './deployment';
import { initialise, needsInit, restoreLockFile } from './initialise';
import { Loop } from './loop';
import { readersOf } from './readers';
import { REHEARSAL_FILE, rehearsalOf, writeRehearsalBackend } from './rehearsal';
import { finishRekeying } from './rekey';
import { UPSTREAM_FILE, writeUpstreamSettings } from './upstream-settings';
import { guardingWrite } from './write-guard';

export interface SessionSetup extends BackendSources {
  readonly engine: Engine;
  /** Every unit of the app, in deployment order. */
  readonly units: readonly Unit[];
  /** All that the app was given which may select an environment. */
  readonly inputs: readonly Input[];
  readonly lock: FolderLock;
  readonly operator: Operator;
  readonly secrets: Secrets;
  readonly signal: AbortSignal;
  /** `address`, or `stack:address`. */
  readonly replace: readonly string[];
  readonly dependents: DependentsOption | undefined;
  readonly upgrade: boolean;
  readonly lockTimeout: string | undefined;
  readonly color: boolean;
  /** The result names each planned change, as `plan --json` does. */
  readonly listsChanges?: boolean;
  /** How many units may run side by side. */
  readonly concurrency: number;
  /** For a message: a command of `synth` with the flags that select this run's app, engine and environment. */
  readonly commandLine: (words: readonly string[], engineArgs?: readonly string[]) => string;
}

/** Has the outputs that another stack still reads. It exists only while the engine plans: a saved plan carries its own copy. */
export const KEPT_FILE = 'stagecraft_kept.tf.json';
/** The first release held counts with this file, and left it behind if it was killed. */
export const OLD_OVERRIDE_FILE = 'stagecraft_hold_override.tf.json';

/** One run of a command. It gets each unit ready for the engine when that is first needed. */
export class Session {
  private readonly stores = new Map<string, StateStore>();
  private readonly rehearsals = new Map<Unit, Connection>();
  private readonly opened = new Set<Unit>();
  private readonly warned = new Map<string, Diagnostic>();
  private turn: Promise<unknown> = Promise.resolve();
  /** Whether this run has started to apply a plan, in any stack. */
  hasBegunApply = false;

  constructor(readonly setup: SessionSetup) {}

  /** It needs no engine, and no access to the state. */
  readonly connectionOf = memoize((unit: Unit): Connection => {
    const connection = connect(unit, this.setup);
    const { location, givenSettings, data } = connection;
    this.setup.secrets.add(credentialsIn(location.settings));
    for (const moved of rescueStates(unit, location, givenSettings, data.inMain().backend()))
      this.setup.operator.notice(unit.name, moved);
    return connection;
  });

  readonly inventory = once((): Inventory => new Inventory(this.setup.units, this.setup.inputs, this.connectionOf));

  /** The engine in the unit's folder, which may still need `init`. */
  readonly rootOf = memoize((unit: Unit): EngineRoot => {
    const { operator, secrets, lock, color } = this.setup;
    this.removeOwnFiles(unit);
    this.opened.add(unit);
    secrets.add(secretsOf(unit, this.setup));
    const rehearsal = this.rehearsals.get(unit);
    const { location, data } = rehearsal ?? this.connectionOf(unit);
    if (rehearsal) writeRehearsalBackend(unit.directory, rehearsal);
    writeUpstreamSettings(unit, this.setup.units, this.connectionOf);
    restoreLockFile(unit);
    data.followSelectedWorkspace();
    return new EngineRoot({
      ...this.rootSetup(unit.directory, location),
      // The engine's own name for its folder is part of `path.module`, so it is left alone where it can be.
      dataDirectory: data.isNamedByUser ? undefined : data.directory,
      env: {
        ...ephemeralEnvironment(unit, this.setup),
        ...(!data.isNamedByUser && {
          TF_WORKSPACE: location.workspace === DEFAULT_WORKSPACE ? undefined : location.workspace,
        }),
      },
      planArgs: planArguments(unit, this.setup, lock.scratch),
      color,
      onRefresh: (line) => operator.busy(unit.name, line, true),
      initialise: () => this.initialise(unit),
    });
  });

  readonly loopOf = memoize(async (unit: Unit): Promise<Loop> => {
    const { dependents, listsChanges, secrets, planArgs } = this.setup;
    const root = this.rootOf(unit);
    if (needsInit(unit, this.rehearsals.get(unit) ?? this.connectionOf(unit), this.setup)) await this.initialise(unit);
    secrets.add(secretsInModules(unit));
    const replace = replacementsIn(this.setup).flatMap(({ stacks, address }) => (stacks.includes(unit) ? address : []));
    return new Loop(root, {
      manifest: unit.manifest,
      configuration: () => configurationOf(unit, this.setup, planArgs),
      readers: () => readersOf(unit, this, new Set()),
      listsChanges,
      replace,
      dependents,
      beforePlan: () => unit.assertUnchanged(),
      guardApply: async (apply, round) => {
        this.hasBegunApply = true;
        const report = await guardingWrite(unit, this, apply, round);
        if (report.succeeded) await finishRekeying(unit, round, this);
        return report;
      },
    });
  });

  /** The state of a unit, or with `location` another that is encrypted as the unit's is. */
  storeOf(unit: Unit, location = this.connectionOf(unit).location): StateStore {
    const { lock, secrets } = this.setup;
    const key = JSON.stringify(location);
    const store =
      this.stores.get(key) ??
      new StateStore(location, unit, lock.scratch, (directory, env, withVariables) => {
        if (withVariables) secrets.add(secretsOf(unit, this.setup));
        const planArgs = withVariables ? planArguments(unit, this.setup, lock.scratch) : [];
        const ephemeral = withVariables ? ephemeralEnvironment(unit, this.setup) : {};
        return new EngineRoot({ ...this.rootSetup(directory, location), env: { ...ephemeral, ...env }, planArgs });
      });
    this.stores.set(key, store);
    return store;
  }

  /** From now on the unit is planned against this state, and not its own. Such a plan must never be applied. */
  async rehearse(unit: Unit, state: string): Promise<void> {
    const rehearsal = rehearsalOf(this.connectionOf(unit), this.setup.lock.scratch);
    await this.storeOf(unit, rehearsal.location).write(state, NO_STATE);
    this.rehearsals.set(unit, rehearsal);
    for (const { cache } of [this.rootOf, this.loopOf]) cache.delete(unit);
  }

  /** What was found about the states that did not stop the run. */
  get warnings(): Diagnostic[] {
    return [...this.warned.values()];
  }

  warnOnce(diagnostic: Diagnostic): void {
    if (!this.warned.has(diagnostic.message)) this.setup.operator.notice('', diagnostic);
    this.warned.set(diagnostic.message, diagnostic);
  }

  close(): void {
    for (const unit of this.opened) this.removeOwnFiles(unit);
    for (const { data } of this.rehearsals.values()) fs.rmSync(data.directory, { recursive: true, force: true });
  }

  private async initialise(unit: Unit): Promise<void> {
    const attempt = (): Promise<void> =>
      initialise(unit, this.rehearsals.get(unit) ?? this.connectionOf(unit), this.rootOf(unit), this.setup);
    await attempt().catch(async (thrown: unknown) => {
      if (!lacksWorkspace(thrown)) throw thrown;
      await this.storeOf(unit).createWorkspace();
      await attempt();
    });
  }

  private rootSetup(directory: string, { type }: StateLocation): RootSetup {
    const { engine, lock, lockTimeout, signal } = this.setup;
    return {
      engine,
      directory,
      scratch: lock.scratch,
      lockTimeout,
      signal,
      onStart: (pid) => lock.shareWith(pid),
      // `pg` takes one lock for the whole database: for a moment at each command, and throughout while a state is new.
      // The engine's provider cache is not safe for two inits at once.
      inTurn: (command, start) =>
        type === 'pg' || (command === 'init' && process.env.TF_PLUGIN_CACHE_DIR) ? this.inTurn(start) : start(),
    };
  }

  /** A run that was killed leaves these behind. */
  private removeOwnFiles({ manifest, directory }: Unit): void {
    for (const file of manifest ? [OLD_OVERRIDE_FILE, KEPT_FILE, UPSTREAM_FILE, REHEARSAL_FILE] : [])
      fs.rmSync(path.join(directory, file), { force: true });
  }

  private inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(start);
    this.turn = result.catch(() => undefined);
    return result;
  }
}
