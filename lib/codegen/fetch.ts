import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import type { Engine } from '../engine/engine';
import { runToEnd } from '../engine/process';
import { EngineFailure, EngineRoot } from '../engine/root';
import { holdsModule } from '../frontend/hcl/read/folder';
import { installedByEngine } from '../frontend/hcl/read/installed';
import type { ProviderJson } from './schema';
import type { ModuleSetting, ProviderSetting } from './settings';

const DOWNLOADED = /^- wanted in (.+?)\r?$/m;
const UNREACHABLE =
  /(could ?n.t|could not|failed to|unable to) (connect|resolve host)|dial tcp|no such host|timed out|[ .]timeout|could not query|request failed|giving up after|discovery document/i;
const NO_VERSION = /no available releases|no available version|Unresolvable module version/i;

/** Has the engine install a provider in an empty folder, and gives its schema. */
export async function fetchSchema(engine: Engine, scratch: string, setting: ProviderSetting): Promise<ProviderJson> {
  const { name, source, version } = setting;
  const root = rootWith(engine, scratch, {
    terraform: { required_providers: { [name]: { source, version } } },
  });
  let text: string;
  try {
    await root.init();
    text = await root.succeed(['providers', 'schema', '-json']);
  } catch (failure) {
    throw failure instanceof EngineFailure ? explain(setting, 'provider', failure.message) : failure;
  }
  const { provider_schemas: schemas = {} } = JSON.parse(text.slice(text.indexOf('{"'))) as {
    provider_schemas?: Record<string, ProviderJson>;
  };
  return Object.values(schemas)[0] ?? {};
}

/** Has the engine download a module, and gives its folder. */
export async function fetchModule(engine: Engine, scratch: string, setting: ModuleSetting): Promise<string> {
  const root = rootWith(engine, scratch, { module: { wanted: { source: setting.source, version: setting.version } } });
  const { directory } = root.setup;
  const { stdout, stderr } = await runToEnd({ program: engine.path, args: ['get', '-no-color'], directory });
  // After the download, Terraform objects that this call gives no inputs or providers, and then records nothing.
  const named =
    installedByEngine(directory).folderOf({ key: 'wanted', source: setting.source, version: setting.version }) ??
    DOWNLOADED.exec(stdout)?.[1];
  const folder = named && path.resolve(directory, named);
  if (folder && holdsModule(folder)) return folder;
  throw explain(setting, 'module', stderr);
}

function rootWith(engine: Engine, scratch: string, configuration: object): EngineRoot {
  const directory = fs.mkdtempSync(path.join(scratch, 'root-'));
  fs.writeFileSync(path.join(directory, 'main.tf.json'), JSON.stringify(configuration, undefined, 2));
  return new EngineRoot({ engine, directory, scratch });
}

function explain({ source, version, place }: ModuleSetting, kind: string, output: string): StagecraftError {
  // A source may itself hold one of the words that are looked for.
  const said = output.replaceAll(source, '').replace(/\s+/g, ' ');
  const [cause, fix] = NO_VERSION.test(said)
    ? [`No release of the ${kind} ${source} matches "${version ?? ''}".`, 'Correct or widen the version.']
    : UNREACHABLE.test(said)
      ? [
          `The ${kind === 'module' ? 'host' : 'registry'} of the ${kind} ${source} cannot be reached.`,
          "Check the network and any proxy, or name a mirror in the engine's CLI configuration.",
        ]
      : [
          `The ${kind} ${source} was not found, or cannot be installed.`,
          `Check its source${kind === 'provider' ? ', namespace included' : ''}.`,
        ];
  return new StagecraftError([error(place, cause, fix, output.split('\n').filter(Boolean))]);
}
