import { quote } from 'shlex';
import type { Session } from '../../deploy/runner/session';
import { settingIn } from '../../deploy/state/backend-config';
import { isCredential, looksSecret } from '../../deploy/state/credentials';
import type { EngineOptions } from './options';

const LEFT_OUT = '<value>';
const PLAIN_WORD = /^[\w.-]{1,32}$/;

/**
 * A command for a `fix:` line, ready for a shell. It repeats the flags and the environment variables that choose the
 * app, the engine and the state, so that it cannot reach another environment. What may be a secret is left to fill in.
 */
export function commandLine(
  options: EngineOptions,
  session: Session,
  words: readonly string[],
  engineArgs?: readonly string[],
): string {
  const { dir, app, output, engine, context = {}, backendConfig = [] } = options;
  const { secrets } = session.setup;
  const inputs = [...session.inventory().environment().inputs.values()];
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  const pair = (name: string, value: string, isSecret: boolean): string =>
    `${name}=${isSecret || secrets.areIn(value) ? LEFT_OUT : value}`;
  const selects = (name: string): boolean => inputs.some((input) => input.kind === 'var' && input.name === name);
  // A command on a state needs only the variables that select it.
  const variables = Object.entries(options.var ?? {}).filter(([name]) => selects(name) || words[0] === 'destroy');
  const args = [
    ...words,
    ...flag('--dir', dir),
    ...flag('--app', app),
    ...flag('--output', output),
    ...Object.entries(context).flatMap(([key, value]) => ['-c', pair(key, value, looksSecret(key))]),
    ...backendConfig.flatMap((given) => {
      const [name, value = ''] = settingIn(given) ?? [];
      return ['--backend-config', name === undefined ? given : pair(name, value, isCredential(name, value))];
    }),
    ...(options.varFile ?? []).flatMap((file) => ['--var-file', file]),
    ...variables.flatMap(([name, value]) => ['--var', pair(name, value, !selects(name))]),
    ...flag('--engine', engine === process.env.STAGECRAFT_ENGINE ? undefined : engine),
    ...(engineArgs ? ['--', ...engineArgs] : []),
  ];
  const names = inputs.flatMap(({ kind, name }) => (kind === 'env' ? name : kind === 'var' ? `TF_VAR_${name}` : []));
  const assignments = [...new Set([...names, 'CDK_CONTEXT_JSON', 'TF_WORKSPACE'])].flatMap((name) => {
    const value = process.env[name];
    if (!value || !/^\w+$/.test(name)) return [];
    // This form shows nothing, and stops the shell if the variable was set for that one run only.
    return `${name}=${PLAIN_WORD.test(value) && !secrets.areIn(value) ? value : `"\${${name}:?}"`}`;
  });
  return [...assignments, 'synth', ...args.map(quote)].join(' ');
}
