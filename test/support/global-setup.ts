import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Engine } from './engines';
import { findEngines, findProviderMirror } from './toolchain';

const SETTINGS_OF_THE_USER = /^(TF_|TOFU_|CDK_|FORCE_COLOR$|STAGECRAFT_(?!TEST_))/;

export default function setUp() {
  const { env } = process;
  for (const name of Object.keys(env)) if (SETTINGS_OF_THE_USER.test(name)) delete env[name];

  if (env.STAGECRAFT_TEST_QUICK) Object.assign(env, { STAGECRAFT_TEST_ENGINES: '[]', STAGECRAFT_TEST_PROVIDERS: '' });
  env.STAGECRAFT_TEST_ENGINES ||= JSON.stringify(findEngines());
  const engines: Engine[] = JSON.parse(env.STAGECRAFT_TEST_ENGINES);
  if (engines.length > 0) env.STAGECRAFT_TEST_PROVIDERS ||= findProviderMirror() ?? '';

  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-test-')));
  env.STAGECRAFT_TEST_SCRATCH = scratch;

  // Node reads these certificates at each start, which takes 70 ms. `run` gives them back to npm.
  if (env.NODE_EXTRA_CA_CERTS) env.STAGECRAFT_TEST_CA_CERTS = env.NODE_EXTRA_CA_CERTS;
  delete env.NODE_EXTRA_CA_CERTS;
  const preload = `--require ${JSON.stringify(path.join(__dirname, 'short-lived-compiler.js'))}`;
  if (!env.NODE_OPTIONS?.includes(preload)) env.NODE_OPTIONS = `${preload} ${env.NODE_OPTIONS ?? ''}`;

  // With a mirror as the only source of providers, no test reaches a registry.
  const mirror = JSON.stringify(env.STAGECRAFT_TEST_PROVIDERS || fs.mkdtempSync(path.join(scratch, 'no-providers-')));
  env.TF_CLI_CONFIG_FILE = path.join(scratch, 'engine.tfrc');
  env.CHECKPOINT_DISABLE = '1';
  fs.writeFileSync(env.TF_CLI_CONFIG_FILE, `provider_installation {\n  filesystem_mirror { path = ${mirror} }\n}\n`);
}
