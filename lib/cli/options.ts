import { type Command, InvalidArgumentError } from 'commander';

/** The flags of every command that runs the app. */
export interface AppOptions {
  readonly app?: string;
  readonly output?: string;
  readonly context?: Readonly<Record<string, string>>;
  readonly check?: boolean;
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

export function addPair(text: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const separator = text.indexOf('=');
  if (separator < 1) throw new InvalidArgumentError('Write it as key=value, such as env=prod.');
  return { ...earlier, [text.slice(0, separator)]: text.slice(separator + 1) };
}
