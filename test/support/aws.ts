import fs from 'node:fs';
import path from 'node:path';
import { engines, providerMirror, scratchDirectory } from './engines';
import { findAwsPrefix } from './toolchain';

export interface AwsToolchain {
  /** For the engine: an offline mirror of aws, random, tls, local and null, and credentials that open nothing. */
  readonly env: NodeJS.ProcessEnv;
  /** A program that takes the arguments of `moto_server`. */
  readonly motoServer: string;
}

let toolchain: AwsToolchain | undefined;

/** Installs from conda-forge on first use. Undefined if that cannot be done. */
export function awsToolchain(): AwsToolchain | undefined {
  if (toolchain || engines.length === 0 || !providerMirror) return toolchain;
  const prefix = findAwsPrefix();
  if (!prefix) return undefined;

  const directory = scratchDirectory();
  const awsMirror = path.join(directory, 'mirror');
  for (const registry of ['registry.terraform.io', 'registry.opentofu.org']) {
    const provider = 'hashicorp/aws';
    linkFiles(path.join(prefix, 'plugins/registry.terraform.io', provider), path.join(awsMirror, registry, provider));
  }
  const mirrors = [awsMirror, providerMirror].map((one) => `  filesystem_mirror { path = ${JSON.stringify(one)} }\n`);
  const settings = path.join(directory, 'engine.tfrc');
  fs.writeFileSync(settings, `provider_installation {\n${mirrors.join('')}}\n`);

  // The prefix's own script names the folder that it was installed in, which has since been renamed.
  const motoServer = path.join(directory, 'moto_server');
  const python = path.join(prefix, 'bin/python').replaceAll("'", "'\\''");
  fs.writeFileSync(motoServer, `#!/bin/sh\nexec '${python}' -m moto.server "$@"\n`, { mode: 0o755 });

  const settingsOfTheUser = Object.keys(process.env).filter((name) => name.startsWith('AWS_'));
  const env = {
    ...process.env,
    ...Object.fromEntries(settingsOfTheUser.map((name) => [name, undefined])),
    TF_CLI_CONFIG_FILE: settings,
    CHECKPOINT_DISABLE: '1',
    AWS_ACCESS_KEY_ID: 'testing',
    AWS_SECRET_ACCESS_KEY: 'testing',
    AWS_CONFIG_FILE: path.join(directory, 'no-config'),
    AWS_SHARED_CREDENTIALS_FILE: path.join(directory, 'no-credentials'),
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return (toolchain = { env, motoServer });
}

/** The engines follow a linked file but not a linked folder, and a hard link cannot leave its disk. */
function linkFiles(from: string, to: string) {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    (entry.isDirectory() ? linkFiles : fs.symlinkSync)(path.resolve(from, entry.name), path.join(to, entry.name));
  }
}
