import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import type { Engine } from '../engine/engine';
import { EngineFailure, EngineRoot } from '../engine/root';
import { installedModules } from '../hcl/module';
import type { ProviderJson } from './schema';
import type { ModuleSetting, ProviderSetting } from './settings';

const UNREACHABLE =
  /connect|dial tcp|no such host|timeout|could not query|request failed|giving up after|discovery document/i;
const NO_VERSION = /no available releases|no available version|does not match|Unresolvable module version/i;

/** Has the engine install a provider in an empty folder, and gives its schema. */
export async function fetchSchema(engine: Engine, scratch: string, setting: ProviderSetting): Promise<ProviderJson> {
  const { name, source, version } = setting;
  const root = rootWith(engine, scratch, {
    terraform: { required_providers: { [name.toLowerCase().replaceAll('_', '-')]: { source, version } } },
  });
  const text = await explained(setting, 'provider', async () => {
    await root.init();
    return root.succeed(['providers', 'schema', '-json']);
  });
  const { provider_schemas: schemas = {} } = JSON.parse(text.slice(text.indexOf('{"'))) as {
    provider_schemas?: Record<string, ProviderJson>;
  };
  return Object.values(schemas)[0] ?? {};
}

/** Has the engine download a module, and gives its folder. */
export async function fetchModule(engine: Engine, scratch: string, setting: ModuleSetting): Promise<string> {
  const root = rootWith(engine, scratch, { module: { wanted: { source: setting.source, version: setting.version } } });
  await explained(setting, 'module', () => root.succeed(['get', '-no-color']));
  return installedModules(root.setup.directory).get('wanted') ?? root.setup.directory;
}

function rootWith(engine: Engine, scratch: string, configuration: object): EngineRoot {
  const directory = fs.mkdtempSync(path.join(scratch, 'root-'));
  fs.writeFileSync(path.join(directory, 'main.tf.json'), JSON.stringify(configuration, undefined, 2));
  return new EngineRoot({ engine, directory, scratch });
}

async function explained<Result>(
  { source, version, place }: ModuleSetting,
  kind: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (failure) {
    if (!(failure instanceof EngineFailure)) throw failure;
    const said = failure.message.replace(/\s+/g, ' ');
    const [cause, fix] = NO_VERSION.test(said)
      ? [`No release of the ${kind} ${source} matches "${version ?? ''}".`, 'Correct or widen the version.']
      : UNREACHABLE.test(said)
        ? [
            `The registry of the ${kind} ${source} cannot be reached.`,
            "Check the network and any proxy, or name a mirror in the engine's CLI configuration.",
          ]
        : [`The ${kind} ${source} was not found, or cannot be installed.`, 'Check its source, namespace included.'];
    throw new StagecraftError([error(place, cause, fix, failure.message.split('\n').filter(Boolean))]);
  }
}
