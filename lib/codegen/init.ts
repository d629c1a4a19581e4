import { exec } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { error, StagecraftError } from '../diagnostics/diagnostic';

interface PackageJson {
  readonly name?: string;
  readonly version?: string;
  readonly files?: readonly string[];
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

export interface Initialised {
  readonly created: readonly string[];
  /** They were there already, and are as they were. */
  readonly kept: readonly string[];
  /** The commands that finish the set-up. */
  readonly next: readonly string[];
}

const OWN_FOLDER = path.resolve(__dirname, '../..');
const TOOLS = ['@swc/core', '@swc/jest', '@types/jest', '@types/node', 'jest', 'typescript'];
const NO_TEST_YET = /no test specified/;

/**
 * Writes a new project into `folder`. It overwrites nothing. `title` is what to name the package after.
 * All but this package's tarball is there as soon as it returns, so that the caller need not wait for npm.
 */
export async function initialise(folder: string, title = path.basename(folder)): Promise<Initialised> {
  const template = path.join(OWN_FOLDER, 'template');
  const [created, kept]: [string[], string[]] = [[], []];
  const write = (name: string, content: string | Buffer): void => {
    const exists = fs.lstatSync(path.join(folder, name), { throwIfNoEntry: false }) !== undefined;
    if (!exists) fs.writeFileSync(path.join(folder, name), content, { flag: 'wx' });
    (exists ? kept : created).push(name);
  };

  const own = readPackage(OWN_FOLDER);
  const tools = Object.fromEntries(TOOLS.map((name) => [name, own.devDependencies?.[name] ?? '*']));
  const existing = fs.existsSync(path.join(folder, 'package.json')) ? readPackage(folder) : undefined;
  const installed = { ...existing?.devDependencies, ...existing?.dependencies };
  const tarball = `stagecraft-${own.version ?? ''}.tgz`;
  // npm leaves a .gitignore out of a package.
  for (const name of fs.readdirSync(template))
    write(name.replace(/^gitignore$/, '.gitignore'), fs.readFileSync(path.join(template, name)));

  const name = title
    .toLowerCase()
    .replace(/[^a-z0-9-]+/g, '-')
    .replace(/^-+/, '');
  const fresh = { name: name && name !== own.name ? name : 'infrastructure', private: true, scripts: { test: 'jest' } };
  const missing = Object.fromEntries(Object.entries(tools).filter(([tool]) => !(tool in installed)));
  if (!existing)
    write(
      'package.json',
      format({ ...fresh, dependencies: { stagecraft: `file:${tarball}` }, devDependencies: tools }),
    );
  if (!installed.stagecraft) write(tarball, await packOwnCopy(own));
  if (existing && installed.stagecraft) completePackage(folder, existing, missing);
  else if (existing) {
    kept.push('package.json');
    const specifiers = Object.entries(missing).map(([tool, range]) => `"${tool}@${range}"`);
    return {
      created,
      kept,
      next: [`npm install ./${tarball}`, `npm install -D ${specifiers.join(' ')}`, 'npx jest', 'npx synth deploy'],
    };
  }
  return { created, kept, next: ['npm install', 'npm test', 'npx synth deploy'] };
}

/** For the package.json that `npm install` made when it installed this package. It only gains what it lacks. */
function completePackage(folder: string, existing: PackageJson, tools: Readonly<Record<string, string>>): void {
  const needsTest = NO_TEST_YET.test(existing.scripts?.test ?? 'no test specified');
  if (!needsTest && Object.keys(tools).length === 0) return;
  const scripts = { ...existing.scripts, ...(needsTest && { test: 'jest' }) };
  fs.writeFileSync(
    path.join(folder, 'package.json'),
    format({ ...existing, scripts, devDependencies: { ...existing.devDependencies, ...tools } }),
  );
}

/** This very copy, since a registry's package of the same name is another, and npx's cache does not last. */
async function packOwnCopy(own: PackageJson): Promise<Buffer> {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-init-'));
  try {
    for (const name of [...(own.files ?? []), 'LICENSE', 'README.md'])
      fs.cpSync(path.join(OWN_FOLDER, name), path.join(copy, name), { recursive: true });
    // Its scripts would build it again, from source that is not there.
    fs.writeFileSync(path.join(copy, 'package.json'), format({ ...own, scripts: undefined }));
    const { stdout } = await promisify(exec)('npm pack --silent', { cwd: copy });
    return fs.readFileSync(path.join(copy, stdout.trim()));
  } finally {
    fs.rmSync(copy, { recursive: true, force: true });
  }
}

function readPackage(folder: string): PackageJson {
  try {
    return JSON.parse(new TextDecoder().decode(fs.readFileSync(path.join(folder, 'package.json')))) as PackageJson;
  } catch (failure) {
    throw new StagecraftError([
      error(
        'package.json',
        `It cannot be read: ${(failure as Error).message}.`,
        'Make the file valid JSON, or run synth init in an empty folder.',
      ),
    ]);
  }
}

const format = (json: object): string => `${JSON.stringify(json, undefined, 2)}\n`;
