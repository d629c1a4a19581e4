/** Parts the engine's arguments into those of some flags, each as `-name=value`, and the others. `names` is a pattern. */
export function splitFlag(args: readonly string[], names: string): { own: string[]; others: string[] } {
  const flag = new RegExp(`^--?(${names})(=.*)?$`, 's');
  const [own, others]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = flag.exec(args[at] ?? '') ?? [];
    if (name === undefined) others.push(args[at] ?? '');
    else own.push(`-${name}${value ?? `=${args[++at] ?? ''}`}`);
  }
  return { own, others };
}

const SELECTION = '(?:target|exclude)(?:-file)?';
const SETTINGS = ['TF_CLI_ARGS', 'TF_CLI_ARGS_plan'];
/** A word of a shell's command line, with its quotation marks. */
const WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs;

/** What the user gives to each `plan`, on the command line and in the environment. */
export interface PlanArguments {
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** Without `-target`, `-exclude` and their files. Its `env` has only the settings that must change. */
export function withoutSelection({ args, env }: PlanArguments): PlanArguments {
  const changed = SETTINGS.flatMap((name) => {
    // A flag in quotation marks is still that flag.
    const words = (env[name]?.match(WORD) ?? []).map((word) =>
      word.replace(/^(["'])(--?[\w-]+=?)/, '$2$1').replace(/(?<=^[\w-]+)(""|'')$/, ''),
    );
    const { own, others } = splitFlag(words, SELECTION);
    return own.length > 0 ? [[name, others.join(' ')] as const] : [];
  });
  return { args: splitFlag(args, SELECTION).others, env: Object.fromEntries(changed) };
}

export function hasSelection(given: PlanArguments): boolean {
  const { args, env } = withoutSelection(given);
  return args.length < given.args.length || Object.keys(env).length > 0;
}

/** True if the text of a flag stands anywhere in the arguments or in the environment's, even inside another's value. */
export const mayHaveFlag = (args: readonly string[], flag: string): boolean =>
  [...args, ...SETTINGS.map((name) => process.env[name])].join(' ').includes(flag);
