import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import type { GivenVariables } from '../frontend/hcl/variable-values';

/** The flags of every command that runs the app. */
export interface AppOptions {
  readonly app?: string;
  readonly output?: string;
  readonly context?: Readonly<Record<string, string>>;
  readonly check?: boolean;
}

export interface VariableOptions {
  readonly var?: Readonly<Record<string, string>>;
  readonly varFile?: readonly string[];
}

export function withVariableOptions(command: Command): Command {
  return command
    .option('--var <name=value>', 'give a variable; may be repeated', addVariable)
    .option('--var-file <file>', 'give variables from a file; may be repeated', collect)
    .hook('preAction', () => {
      if ('' in (command.opts<VariableOptions>().var ?? {})) command.error('error: write --var as name=value');
    });
}

export const givenVariables = (options: VariableOptions): GivenVariables => ({
  vars: options.var ?? {},
  varFiles: (options.varFile ?? []).map((file) => path.resolve(file)),
});

export const collect = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

/** Commander would quote a wrong argument, which here may be a secret, so it is refused later. */
function addVariable(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  return text.indexOf('=') < 1 ? { ...earlier, '': '' } : addPair(text, earlier);
}

export function withAppOption(command: Command): Command {
  return command.option('-a, --app <file or command>', 'the app (default: "app" in cdk.json)', notBlank);
}

export function withAppOptions(command: Command): Command {
  return withAppOption(command)
    .option('-o, --output <folder>', 'where to write (default: cdk.out)', notBlank)
    .option('-c, --context <key=value>', 'set a context value, as a string; may be repeated', addPair)
    .option('--no-check', 'do not look for type errors and misused tokens');
}

function notBlank(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('It must not be empty.');
  return text;
}

function addPair(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const separator = text.indexOf('=');
  if (separator < 1) throw new InvalidArgumentError('Write it as key=value, such as env=prod.');
  return { ...earlier, [text.slice(0, separator)]: text.slice(separator + 1) };
}
