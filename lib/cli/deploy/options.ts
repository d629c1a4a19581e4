import { InvalidArgumentError, Option, type Command } from 'commander';
import type { DependentsOption } from '../../deploy/policy/round';
import { collect, withAppOptions, withVariableOptions, type AppOptions, type VariableOptions } from '../options';

/** The flags of every command that starts the engine. */
export interface EngineOptions extends AppOptions, VariableOptions {
  readonly engine?: string;
  readonly dir?: string;
  /** What follows `--`. */
  readonly planArgs?: readonly string[];
  readonly json?: boolean;
  readonly backendConfig?: readonly string[];
  readonly upgrade?: boolean;
  readonly lockTimeout?: number;
  readonly concurrency?: number;
  readonly replace?: readonly string[];
  readonly dependents?: DependentsOption;
  readonly autoApprove?: boolean;
  readonly exclusively?: boolean;
  readonly refreshOnly?: boolean;
  /** Not a flag: the command lists each planned change. */
  readonly listsChanges?: boolean;
}

const SECONDS = { s: 1, m: 60, h: 3600 } as const;

export function engineOption(): Option {
  return new Option('--engine <tofu|terraform|path>', 'the engine (default: tofu, else terraform)').env(
    'STAGECRAFT_ENGINE',
  );
}

/** For any command that opens a state. */
export function withStateOptions(command: Command): Command {
  return withVariableOptions(withAppOptions(command))
    .addOption(
      new Option('--dir <folder>', 'a plain Terraform root, or the output of CDKTF, in place of an app').conflicts([
        'app',
        'output',
        'context',
      ]),
    )
    .addOption(engineOption())
    .option('--backend-config <key=value or file>', "passed to the engine's init; may be repeated", collect)
    .option('--lock-timeout <30s|5m>', 'wait this long for another run to end', toSeconds);
}

export function withEngineOptions(command: Command): Command {
  return withStateOptions(command)
    .argument('[stack...]', "the stacks, by name or by a pattern such as 'dev*' (default: all)")
    .option('--upgrade', 'take newer providers than the lock file has')
    .option('--json', 'print one JSON document');
}

export function withPlanOptions(command: Command): Command {
  return withEngineOptions(command)
    .option('-e, --exclusively', 'only the named stacks, not those that they read from')
    .option('--concurrency <n>', 'how many stacks may run side by side (default: 4)', toCount);
}

export function withRoundOptions(command: Command): Command {
  return withPlanOptions(command)
    .addOption(
      new Option('--refresh-only', 'only compare the state with the real objects').conflicts(['replace', 'dependents']),
    )
    .option('--replace <address>', 'replace this instance, or stack:instance; may be repeated', collect)
    .addOption(
      new Option(
        '--dependents <choice>',
        'what to do with resources that use an object which an early round deletes',
      ).choices(['keep', 'recreate']),
    );
}

export function withApproval(command: Command): Command {
  return command.option('--auto-approve', 'apply each plan without asking');
}

function toSeconds(text: string): number {
  const [, amount, unit = 's'] = /^(\d+)([smh])?$/.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError('Write it as 30s, 5m or 1h.');
  return Number(amount) * SECONDS[unit as keyof typeof SECONDS];
}

export function toCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
