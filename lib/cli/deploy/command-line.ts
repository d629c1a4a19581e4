import { quote } from 'shlex';
import { settingIn } from '../../deploy/state/backend-config';
import { isCredential } from '../../deploy/state/credentials';
import type { Secrets } from '../../deploy/workspace/secrets';
import type { Unit } from '../../deploy/workspace/unit';
import type { EngineOptions } from './options';

const LEFT_OUT = '<value>';

/**
 * A command for a `fix:` line, ready for a shell. It repeats the flags that choose the app, the engine and the state,
 * so that it cannot reach another environment. A secret among them is left for the user to fill in.
 */
export function commandLine(
  options: EngineOptions,
  units: readonly Unit[],
  secrets: Secrets,
  words: readonly string[],
  engineArgs?: readonly string[],
): string {
  const { dir, app, output, engine, context = {}, backendConfig = [] } = options;
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  const pair = (name: string, value: string, isSecret = false): string =>
    `${name}=${isSecret || secrets.areIn(value) ? LEFT_OUT : value}`;
  const isSensitive = (name: string): boolean =>
    units.some((unit) => unit.variables().some((variable) => variable.name === name && variable.sensitive));
  // An app's backend never reads a variable.
  const needsVariables = dir !== undefined || words[0] === 'destroy';
  const args = [
    ...words,
    ...flag('--dir', dir),
    ...flag('--app', app),
    ...flag('--output', output),
    ...Object.entries(context).flatMap(([key, value]) => ['-c', pair(key, value)]),
    ...backendConfig.flatMap((given) => {
      const [name, value = ''] = settingIn(given) ?? [];
      return ['--backend-config', name === undefined ? given : pair(name, value, isCredential(name, value))];
    }),
    ...(needsVariables ? (options.varFile ?? []) : []).flatMap((file) => ['--var-file', file]),
    ...Object.entries(needsVariables ? (options.var ?? {}) : {}).flatMap(([name, value]) => [
      '--var',
      pair(name, value, isSensitive(name)),
    ]),
    ...flag('--engine', engine === process.env.STAGECRAFT_ENGINE ? undefined : engine),
    ...(engineArgs ? ['--', ...engineArgs] : []),
  ];
  const workspace = process.env.TF_WORKSPACE;
  return [...(workspace ? [`TF_WORKSPACE=${quote(workspace)}`] : []), 'synth', ...args.map(quote)].join(' ');
}
