import { isOlder, type Engine } from './engine';

/** The commands whose name has a second word, as in `state list`. */
const GROUPS = new Set(['state', 'workspace', 'providers', 'metadata']);

const EVALUATE = /^(plan|apply|destroy|refresh|import|console|test|query)$/;
/** OpenTofu may need variables at any command, for its encryption, its backend and its modules. */
const IN_OPENTOFU = /^(init|get|validate|graph|show|output|taint|untaint|force-unlock|providers|state|workspace)\b/;
/** Terraform needs its `const` variables wherever it loads modules. Its other commands refuse the flag. */
const IN_TERRAFORM =
  /^(init|get|validate|graph|show|taint|modules|providers|state (pull|push|mv|rm|replace-provider))\b/;

/** Parts `state rm -dry-run a.b` into the command `state rm` and its arguments. */
export function splitCommand(args: readonly string[]): { command: string; rest: string[] } {
  const [first = '', second = '-'] = args;
  const length = GROUPS.has(first) && !second.startsWith('-') ? 2 : 1;
  return { command: args.slice(0, length).join(' '), rest: args.slice(length) };
}

export function takesVariables({ name, version }: Engine, command: string): boolean {
  if (EVALUATE.test(command)) return true;
  if (command === 'state' || command === 'workspace') return false;
  return name === 'OpenTofu' ? IN_OPENTOFU.test(command) : !isOlder(version, '1.15') && IN_TERRAFORM.test(command);
}

/** Newer engines read the variables again to apply a saved plan, and older ones refuse to be given any. */
export const takesVariablesWithSavedPlan = ({ name, version }: Engine): boolean =>
  !isOlder(version, name === 'OpenTofu' ? '1.11' : '1.10');
