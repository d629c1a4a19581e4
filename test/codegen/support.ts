import path from 'node:path';
import { buildSync } from 'esbuild';
import * as stagecraft from 'stagecraft';
import { providerFiles } from '../../lib/codegen/providers';
import { REPOSITORY, run } from '../support/project';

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
