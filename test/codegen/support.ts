import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import * as stagecraft from 'stagecraft';
import { providerFiles } from '../../lib/codegen/providers';
import { scratchDirectory } from '../support/engines';
import { REPOSITORY, run, writeFiles, type Files } from '../support/project';

/** What `synth get` writes for a schema, by path from the project's folder. */
export function generate(name: string, schema: any, source = `hashicorp/${name}`) {
  const files = providerFiles({ name, source, version: undefined, types: undefined, place: '' }, schema, () => true);
  return Object.fromEntries(files.map((file) => [`.gen/${file.path}`, file.print()]));
}

/** The exports of each file, bound to the copy of the package that the tests use. */
export function load(directory: string, files: string[]): any[] {
  const contents = `module.exports = [${files.map((file) => `require(${JSON.stringify(`./${file}`)})`).join(',')}];`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: directory },
    bundle: true,
    write: false,
    format: 'cjs',
    external: ['stagecraft'],
  });
  const module = { exports: [] };
  new Function('require', 'module', outputFiles[0]!.text)(() => stagecraft, module);
  return module.exports;
}

/** The source of a new git repository with these files, tagged `v1`. */
export function repositoryWith(files: Files) {
  const repository = writeFiles(scratchDirectory(), files);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First'], ['tag', 'v1']])
    expect(run(repository, 'git', [...identity, ...args]).status).toBe(0);
  return `git::${pathToFileURL(repository).href}`;
}

/** A value of `output -json` as TypeScript. A null fits any type, as it does in the generated classes. */
export function literalOf(value: any, type: any): string {
  if (value === null) return 'null as never';
  if (typeof value !== 'object') return JSON.stringify(value);
  const [kind, inner] = type;
  const member = (key: string | number) =>
    literalOf(value[key], ['tuple', 'object'].includes(kind) ? inner[key] : inner);
  if (!Array.isArray(value)) return `{ ${Object.keys(value).map((key) => `${JSON.stringify(key)}: ${member(key)}`)} }`;
  if (kind === 'tuple' && value.length === 0) return '[] as never[] & Set<never>';
  const items = `[${value.map((_, at) => member(at))}]`;
  return kind === 'set' ? `Object.assign(${items}, new Set(${items}))` : items;
}

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    target: 'es2022',
    module: 'node20',
    types: [],
    strict: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    noImplicitOverride: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ['*.ts', '.gen/**/*.ts'],
});

export function typeCheck(directory: string) {
  return run(directory, process.execPath, [path.join(REPOSITORY, 'node_modules/typescript/bin/tsc')]);
}

export const NO_TYPE_ERRORS = { status: 0, stdout: '', stderr: '' };
