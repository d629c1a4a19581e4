import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Engine } from '../../engine/engine';
import type { EngineRoot } from '../../engine/root';
import { backendArguments } from '../state/backend-config';
import type { Connection } from '../state/connection';
import type { FolderLock } from '../workspace/folder-lock';
import type { Unit } from '../workspace/unit';
import type { Operator } from './deployment';

interface InitSetup {
  readonly engine: Engine;
  readonly upgrade: boolean;
  readonly ambientInitArgs: readonly string[];
  readonly lock: FolderLock;
  readonly operator: Operator;
}

export const MIGRATES = /^--?(migrate-state|force-copy)(=|$)/;
const LOCK_FILE = '.terraform.lock.hcl';

export function restoreLockFile({ lockFile, directory }: Unit): void {
  if (lockFile && fs.existsSync(lockFile)) fs.copyFileSync(lockFile, path.join(directory, LOCK_FILE));
}

export function keepLockFile({ lockFile, directory }: Unit): void {
  const written = path.join(directory, LOCK_FILE);
  if (lockFile && fs.existsSync(written)) fs.copyFileSync(written, lockFile);
}

export function needsInit(unit: Unit, connection: Connection, setup: InitSetup): boolean {
  const { data, isDeclared } = connection;
  if (setup.upgrade || (isDeclared && !data.backend())) return true;
  return isUsersOwn(unit, connection) ? !data.exists : !data.isMarked(fingerprintOf(unit, connection, setup));
}

/** It never moves a state: the data folder has either no backend yet, or this one with other credentials or options. */
export async function initialise(
  unit: Unit,
  connection: Connection,
  root: EngineRoot,
  setup: InitSetup,
): Promise<void> {
  const { data, location, initSettings, isComplete } = connection;
  if (setup.ambientInitArgs.some((arg) => MIGRATES.test(arg))) {
    const message = "This variable makes the engine's init copy a state, which may overwrite another environment's.";
    const fix = 'Remove -migrate-state and -force-copy from it. `synth state move` moves a state safely.';
    throw new StagecraftError([error('TF_CLI_ARGS or TF_CLI_ARGS_init', message, fix)]);
  }
  const upgrade = setup.upgrade ? ['-upgrade'] : [];
  setup.operator.busy(unit.name, 'initialising');
  data.create();
  // Modules are installed through the root's own data folder, so that `path.module` is the same for every backend.
  if (!data.isMain) await root.installModules(data.inMain().isNamedByUser ? undefined : data.main, setup.upgrade);
  const reconfigures = isComplete && location.type !== 'cloud' && data.backend() !== undefined;
  await root.init([
    ...backendArguments(initSettings, setup.lock.scratch, unit.readsTofu),
    ...(reconfigures ? ['-reconfigure'] : []),
    ...(data.isMain ? [] : ['-get=false']),
    ...upgrade,
  ]);
  data.followSelectedWorkspace();
  keepLockFile(unit);
  if (!isUsersOwn(unit, connection)) data.mark(fingerprintOf(unit, connection, setup));
}

/** A plain root as its user would initialise it. The engine itself says when that is needed again. */
const isUsersOwn = ({ manifest }: Unit, { data, givenSettings }: Connection): boolean =>
  !manifest && data.isMain && Object.keys(givenSettings).length === 0;

/** Hashed, since a backend's settings may hold a secret. */
function fingerprintOf(unit: Unit, { location }: Connection, { engine }: InitSetup): string {
  const locked = unit.lockFile && fs.existsSync(unit.lockFile) ? fs.readFileSync(unit.lockFile, 'utf8') : '';
  return createHash('sha256')
    .update(JSON.stringify([engine, location.settings, unit.initFingerprint(), locked]))
    .digest('hex');
}
