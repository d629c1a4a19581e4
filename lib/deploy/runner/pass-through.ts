import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { splitCommand, takesVariablesWithSavedPlan } from '../../engine/commands';
import { splitFlag } from '../../engine/flags';
import { backendArguments } from '../state/backend-config';
import { moveFile } from '../state/local-state';
import type { Unit } from '../workspace/unit';
import { backupFile } from './backups';
import { expectFailedWrite, notWritten } from './write-guard';
import { keepLockFile, MIGRATES } from './initialise';
import { prepare } from './preflight';
import type { Session } from './session';
import { refusePendingTransfers } from './transfers';

const APPLIES = /^(apply|destroy|refresh|import)$/;
const TAKES_A_FILE = /^(state push|apply|show)$/;
const PATH_FLAGS = 'out|state|state-out|backup|backup-out|generate-config-out';
const BACKUP = /\.tfstate\..*backup$/;

export const appliesChanges = (args: readonly string[]): boolean => APPLIES.test(splitCommand(args).command);

/** Runs a command of the engine in a unit, with its state and its variables. It gives the engine's exit code. */
export async function passThrough(unit: Unit, session: Session, args: readonly string[]): Promise<number> {
  const { command, rest } = splitCommand(args);
  refuseUnsafe(unit, session, command, rest);
  if (APPLIES.test(command)) {
    await prepare(session, [unit], 'creates');
    await refusePendingTransfers(unit, session);
  }
  const root = command === 'init' ? session.rootOf(unit) : (await session.loopOf(unit)).root;
  const { data, initSettings } = session.connectionOf(unit);
  if (command === 'init') data.create();

  const own = unit.outdir === undefined ? rest : fromHere(command, rest);
  const settings = command === 'init' ? backendArguments(initSettings, session.setup.lock.scratch, unit.readsTofu) : [];
  const hasSavedPlan = command === 'apply' && own.some((arg) => fs.existsSync(path.resolve(unit.directory, arg)));
  const errored = APPLIES.test(command) ? await expectFailedWrite(unit, session) : undefined;
  const exitCode = await root
    .attach(
      [...command.split(' '), ...settings, ...own],
      !hasSavedPlan || takesVariablesWithSavedPlan(root.setup.engine),
    )
    .finally(() => errored?.collect());
  if (/^(init|providers lock)$/.test(command)) keepLockFile(unit);
  keepBackups(unit, session);
  if (errored?.collect()) throw new StagecraftError([notWritten(errored, session)]);
  return exitCode;
}

function refuseUnsafe(unit: Unit, session: Session, command: string, rest: readonly string[]): void {
  const refuse = (message: string, fix: string): never => {
    throw new StagecraftError([error(undefined, message, fix)]);
  };
  if (command.startsWith('-chdir'))
    refuse('The engine runs in the folder of the stack, so -chdir cannot be used.', 'Leave out -chdir.');
  if (command === 'init' && rest.some((arg) => MIGRATES.test(arg))) {
    const fix = `Run \`${session.setup.commandLine(['state', 'move', unit.name])}\`, which refuses a destination that is not empty.`;
    refuse("The engine's `init -migrate-state` may overwrite one environment's state with another's.", fix);
  }
  if (command === 'init' && splitFlag(rest, 'backend-config').own.length > 0)
    refuse(
      '-backend-config cannot be passed straight to the engine, because Stagecraft must know which state is in use.',
      'Give the setting before the two dashes, as --backend-config.',
    );
  const isLasting = unit.outdir === undefined && session.connectionOf(unit).data.isNamedByUser;
  if (!isLasting && /^workspace (select|new)$/.test(command)) {
    refuse(
      'A workspace selected this way would not last: the engine records it in a data folder that belongs to one state and may be deleted.',
      'Set TF_WORKSPACE=<name> for each command instead. A workspace is created when it is first used.',
    );
  }
}

/** A stack's folder is no place that the user types paths from, or that keeps a file. */
function fromHere(command: string, rest: readonly string[]): string[] {
  const { own, others } = splitFlag(rest, PATH_FLAGS);
  const isFile = (arg: string): boolean => TAKES_A_FILE.test(command) && !arg.startsWith('-') && fs.existsSync(arg);
  return [
    ...own.map((flag) => flag.replace(/(?<==)(?!-$).+/s, (file) => path.resolve(file))),
    ...others.map((arg) => (isFile(arg) ? path.resolve(arg) : arg)),
  ];
}

/** `state rm` and `state mv` save the former state in the working folder. */
function keepBackups(unit: Unit, session: Session): void {
  for (const file of unit.outdir === undefined ? [] : fs.readdirSync(unit.directory).filter((one) => BACKUP.test(one)))
    moveFile(path.join(unit.directory, file), backupFile(unit, session, file));
}
