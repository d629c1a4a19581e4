// What users of Terraform and CDKTF type out of habit, and what to type instead.
import type { Command } from 'commander';

const RENAMED_COMMANDS = new Map([
  ['apply', 'synth deploy'],
  ['diff', 'synth plan'],
  ['refresh', 'synth deploy --refresh-only'],
  ['synth', 'synth with no command'],
  ['validate', 'synth check'],
  ['watch', 'synth --watch'],
]);
const ENGINE_COMMANDS = new Set([
  ...['console', 'force-unlock', 'import', 'providers', 'show', 'taint', 'untaint', 'workspace'],
  ...['list', 'mv', 'pull', 'push', 'replace-provider', 'rm', 'show'].map((name) => `state ${name}`),
]);
const ENGINE_FLAGS = new Set(['compact-warnings', 'exclude', 'lock', 'parallelism', 'refresh', 'target']);
const WORD_AFTER_ONE_DASH = /^-([a-z][a-z-]+)(?:=|$)/;

/** Runs before the parser, which would read `-auto-approve` as `-a uto-approve`, and run that as the app. */
export function refuseHabits(program: Command, args: readonly string[]): void {
  const [first = '', second = ''] = args;
  const outer = subcommand(program, first);
  const command = (outer && subcommand(outer, second)) ?? outer ?? program;

  const renamed = RENAMED_COMMANDS.get(first);
  if (renamed) program.error(`error: unknown command '${first}'. Run ${renamed} instead.`);
  const ofEngine = [first, `${first} ${second}`].find((words) => ENGINE_COMMANDS.has(words));
  if (ofEngine) command.error(`error: '${ofEngine}' is a command of the engine. Run synth engine -- ${ofEngine}`);

  const takesValue = (flag: string | undefined): boolean =>
    command.options.some(({ required, long, short }) => required && flag !== undefined && [long, short].includes(flag));
  args.forEach((arg, at) => {
    const name = WORD_AFTER_ONE_DASH.exec(arg)?.[1];
    const advice = name !== undefined && !takesValue(args[at - 1]) && adviceOnFlag(command, name);
    if (advice) command.error(`error: unknown option '-${name}'. ${advice}`);
  });
}

const subcommand = ({ commands }: Command, name: string): Command | undefined =>
  commands.find((command) => command.name() === name);

function adviceOnFlag({ options }: Command, name: string): string | undefined {
  if (options.some(({ long }) => long === `--${name}`)) return `Write --${name}, with two dashes.`;
  if (name === 'chdir') return 'Name a folder of .tf files with --dir, as in: synth plan --dir infra';
  if (name === 'auto-approve') return 'Only synth deploy and synth destroy ask for approval, and take --auto-approve.';
  if (name === 'out') return 'To save a plan, run synth plan --out <file>';
  return ENGINE_FLAGS.has(name)
    ? `Put the engine's own flags after two dashes, as in: synth plan -- -${name}`
    : undefined;
}
