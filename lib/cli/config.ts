import fs from 'node:fs';
import path from 'node:path';
import { getNodeValue, type Node } from 'jsonc-parser';
import type { Entry } from '../codegen/settings';
import { type Diagnostic, error, StagecraftError, warning } from '../diagnostics/diagnostic';
import { projectDirectory } from '../diagnostics/project';
import { readJsonFile } from './json-file';

export const CONFIG_FILE = 'cdk.json';
const SMALLEST_CONFIG = '{ "app": "main.ts" }';

const KEYS = new Map([
  ['app', { type: 'string', example: '"main.ts"' }],
  ['context', { type: 'object', example: '{ "env": "prod" }' }],
  ['output', { type: 'string', example: '"cdk.out"' }],
  ['providers', { type: 'array', example: '["hashicorp/random@~> 3.9"]' }],
  ['modules', { type: 'array', example: '["./modules/network"]' }],
]);

const KEYS_OF_OTHER_TOOLS = new Map([
  ['outdir', 'output'],
  ['terraformproviders', 'providers'],
  ['terraformmodules', 'modules'],
]);

/** A source file or a shell command, and the line of cdk.json that gave it. */
export interface AppSetting {
  readonly text: string;
  readonly source?: string;
}

export interface Config {
  readonly exists: boolean;
  readonly app?: AppSetting;
  readonly context?: Readonly<Record<string, unknown>>;
  readonly output?: string;
  readonly providers?: readonly Entry[];
  readonly modules?: readonly Entry[];
  readonly warnings: readonly Diagnostic[];
}

export function readConfig(): Config {
  const file = path.join(projectDirectory(), CONFIG_FILE);
  if (!fs.existsSync(file)) return { exists: false, warnings: [] };

  const { root, sourceOf } = readJsonFile(file);
  if (root.type !== 'object') {
    throw new StagecraftError([error(sourceOf(root), 'The file must hold an object.', `Write ${SMALLEST_CONFIG}`)]);
  }

  const diagnostics: Diagnostic[] = [];
  const values = new Map<string, Node>();
  for (const property of root.children ?? []) {
    const [{ value: key }, value] = property.children as [{ value: string }, Node];
    const source = sourceOf(property);
    const problem = values.has(key) ? givenTwice(key, source) : checkSetting(key, value, source);
    if (problem) diagnostics.push(problem);
    values.set(key, value);
  }
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new StagecraftError(diagnostics);

  const [app, context, output] = [values.get('app'), values.get('context'), values.get('output')];
  const entriesOf = (key: string): Entry[] | undefined =>
    values.get(key)?.children?.map((node) => ({ value: getNodeValue(node) as unknown, place: sourceOf(node) }));
  return {
    exists: true,
    app: app && { text: app.value as string, source: sourceOf(app) },
    context: context && (getNodeValue(context) as Record<string, unknown>),
    output: output?.value as string | undefined,
    providers: entriesOf('providers'),
    modules: entriesOf('modules'),
    warnings: diagnostics,
  };
}

export function appOf({ exists, app }: Config, flag: string | undefined): AppSetting {
  if (flag !== undefined) return { text: flag };
  if (app) return app;
  const problem = exists
    ? error(CONFIG_FILE, 'There is no "app" to run.', 'Add "app": "main.ts", or pass --app main.ts.')
    : error(
        undefined,
        `There is no ${CONFIG_FILE} in ${projectDirectory()}.`,
        `Run synth in your project's folder, create ${CONFIG_FILE} with ${SMALLEST_CONFIG}, or pass --app main.ts. For a folder of .tf files, pass --dir <folder> to plan, deploy or explain.`,
      );
  throw new StagecraftError([problem]);
}

function givenTwice(key: string, source: string): Diagnostic | undefined {
  return KEYS.has(key) ? error(source, `"${key}" is given twice.`, 'Keep one of them.') : undefined;
}

function checkSetting(key: string, value: Node, source: string): Diagnostic | undefined {
  const expected = KEYS.get(key);
  if (!expected) return checkSpelling(key, source);
  const fix = `Write it like this: "${key}": ${expected.example}`;
  if (value.type !== expected.type) {
    return error(source, `"${key}" must be a JSON ${expected.type}, but is of type ${value.type}.`, fix);
  }
  return value.type === 'string' && !String(value.value).trim() ? error(source, `"${key}" is empty.`, fix) : undefined;
}

/** Other keys pass in silence, since other tools keep their settings in this file too. */
function checkSpelling(key: string, source: string): Diagnostic | undefined {
  const { distance } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const written = key.toLowerCase();
  const meant = [...KEYS.keys()].find((known) => distance(written, known) <= (known.length > 4 ? 2 : 1));
  const suggestion = KEYS_OF_OTHER_TOOLS.get(written) ?? meant;
  if (!suggestion) return undefined;
  return warning(source, `"${key}" is not a setting, so it is ignored.`, `Did you mean "${suggestion}"?`);
}
