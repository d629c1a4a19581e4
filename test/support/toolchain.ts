import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import type { Engine } from './engines';

const ENGINE_PACKAGES = { tofu: 'opentofu=1.11', terraform: 'terraform=1.15.5' };
const PROVIDERS = ['random', 'null', 'local', 'tls'];
const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const ROOT_CACHE = '/var/cache/stagecraft-tests';
const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'stagecraft-tests');

/** From conda-forge, else from PATH: the tests expect the exact behaviour of these versions, and others differ. */
export function findEngines(): Engine[] {
  return (['tofu', 'terraform'] as const).flatMap((name) => {
    const prefix = install(ENGINE_PACKAGES[name].replace('=', '-'), [ENGINE_PACKAGES[name]]);
    const found = prefix ? path.join(prefix, 'bin', name) : which.sync(name, { nothrow: true });
    return found ? [{ name, path: found }] : [];
  });
}

/** The oldest OpenTofu that the tests run on, from conda-forge. */
export function findOldestTofu() {
  const prefix = install('opentofu-1.9', ['opentofu=1.9']);
  return prefix && path.join(prefix, 'bin', 'tofu');
}

/** A folder that both engines accept as a `filesystem_mirror`. */
export function findProviderMirror() {
  const packages = PROVIDERS.map((name) => `terraform-provider-${name}`);
  const prefix = install(`providers-${PROVIDERS.join('-')}`, packages, (draft) => {
    const plugins = path.join(draft, 'plugins');
    linkTree(path.join(plugins, 'registry.terraform.io'), path.join(plugins, 'registry.opentofu.org'));
  });
  return prefix && path.join(prefix, 'plugins');
}

/** A conda prefix with the AWS provider and its emulator, about 2 GB. */
export function findAwsPrefix() {
  return process.env.STAGECRAFT_TEST_AWS || install('aws-moto', ['moto=5', 'terraform-provider-aws=6']);
}

/** The folder of PostgreSQL's server programs: from PATH, else where Debian puts them, else from conda-forge. */
export function findPostgres() {
  if (process.env.STAGECRAFT_TEST_QUICK) return undefined;
  const onPath = which.sync('initdb', { nothrow: true });
  const debian = fs.existsSync(DEBIAN_POSTGRES) ? fs.readdirSync(DEBIAN_POSTGRES) : [];
  const found = [
    ...(onPath ? [path.dirname(fs.realpathSync(onPath))] : []),
    ...debian.map((version) => path.join(DEBIAN_POSTGRES, version, 'bin')),
  ].find((folder) => fs.existsSync(path.join(folder, 'postgres')));
  if (found) return found;
  // As root the server runs as another user, who cannot enter root's home.
  const prefix = install('postgresql', ['postgresql'], undefined, process.getuid?.() === 0 ? ROOT_CACHE : CACHE);
  return prefix && path.join(prefix, 'bin');
}

/** Installs beside the cached folder and renames it into place, so an interrupted run leaves nothing that looks done. */
function install(name: string, packages: string[], finish?: (draft: string) => void, cache = CACHE) {
  const prefix = path.join(cache, name);
  if (fs.existsSync(prefix)) return prefix;
  const micromamba = which.sync('micromamba', { nothrow: true });
  if (!micromamba) return undefined;

  console.error(`\nInstalling ${packages.join(', ')} from conda-forge into ${prefix}`);
  fs.mkdirSync(cache, { recursive: true });
  const staging = fs.mkdtempSync(path.join(cache, 'partial-'));
  const draft = path.join(staging, name);
  try {
    const args = ['create', '--yes', '--quiet', '--prefix', draft, '--override-channels', '-c', 'conda-forge'];
    if (spawnSync(micromamba, [...args, ...packages], { stdio: ['ignore', 2, 2] }).status !== 0) return undefined;
    finish?.(draft);
    fs.renameSync(draft, prefix);
  } catch (thrown) {
    const anotherRunFinishedFirst = fs.existsSync(prefix);
    if (!anotherRunFinishedFirst) throw thrown;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
  return prefix;
}

/** Hard links, because the engines do not follow a linked folder in a mirror. */
function linkTree(from: string, to: string) {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    (entry.isDirectory() ? linkTree : fs.linkSync)(path.join(from, entry.name), path.join(to, entry.name));
  }
}
