import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import type { Engine } from '../engine/engine';
import { runToEnd } from '../engine/process';
import { EngineFailure, EngineRoot } from '../engine/root';
import { holdsModule } from '../frontend/hcl/read/folder';
import { withoutCredentials } from './credentials';
import type { ProviderJson } from './schema';
import type { ModuleSetting, ProviderSetting } from './settings';

const DATA_FOLDER = '.terraform';
const INSTALLED = /^- (\S+) in (.+?)\r?$/gm;
const UNREACHABLE =
  /(could ?n.t|could not|failed to|unable to) (connect|resolve host)|dial tcp|no such host|timed out|[ .]timeout|could not query|request failed|giving up after|discovery document/i;
const NO_VERSION = /no available releases|no available version|Unresolvable module version/i;

export interface ProviderRelease {
  readonly schema: ProviderJson;
  /** Undefined for a provider that is built in or overridden. */
  readonly version: string | undefined;
}

/** A module as the engine has downloaded it. */
export interface Download {
  /** The repository or the archive, within which `../` may lead anywhere. */
  readonly packageFolder: string;
  readonly folder: string;
  /** A module that came with this one, by the names of the calls that lead to it. */
  called(keys: readonly string[]): Download | undefined;
}

type Wanted = Omit<ModuleSetting, 'name'>;

export class NoSuchRelease extends StagecraftError {}

/** Has the engine install a provider in an empty folder, and gives its schema. */
export async function fetchSchema(engine: Engine, scratch: string, setting: ProviderSetting): Promise<ProviderRelease> {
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
  const lockFile = path.join(root.setup.directory, '.terraform.lock.hcl');
  const lock = fs.existsSync(lockFile) ? fs.readFileSync(lockFile, 'utf8') : '';
  return { schema: Object.values(schemas)[0] ?? {}, version: /^\s*version\s*= "(.+)"/m.exec(lock)?.[1] };
}

/** Has the engine download a module, with as many of those that it calls as the engine can get. */
export async function fetchModule(engine: Engine, scratch: string, wanted: Wanted): Promise<Download> {
  const root = rootWith(engine, scratch, { module: { wanted: { source: wanted.source, version: wanted.version } } });
  const { directory } = root.setup;
  const env = { TF_DATA_DIR: DATA_FOLDER };
  const { stdout, stderr } = await runToEnd({ program: engine.path, args: ['get', '-no-color'], directory, env });
  // After the download, Terraform objects that this call gives no inputs or providers, and then writes no modules.json.
  const folders = new Map([...stdout.matchAll(INSTALLED)].map(([, key, folder]) => [key, folder]));

  function downloadAt(key: string): Download | undefined {
    const named = folders.get(key);
    if (named === undefined || !holdsModule(path.resolve(directory, named))) return undefined;
    return {
      packageFolder: fs.realpathSync(path.join(directory, DATA_FOLDER, 'modules', key)),
      folder: fs.realpathSync(path.resolve(directory, named)),
      called: (keys) => downloadAt([key, ...keys].join('.')),
    };
  }

  const download = downloadAt('wanted');
  if (download) return download;
  throw explain(wanted, 'module', stderr);
}

function rootWith(engine: Engine, scratch: string, configuration: object): EngineRoot {
  const directory = fs.mkdtempSync(path.join(scratch, 'root-'));
  fs.writeFileSync(path.join(directory, 'main.tf.json'), JSON.stringify(configuration, undefined, 2));
  return new EngineRoot({ engine, directory, scratch });
}

function explain({ source: written, version, place }: Wanted, kind: string, printed: string): StagecraftError {
  const [source, output] = [withoutCredentials(written), withoutCredentials(printed)];
  // A source may itself hold one of the words that are looked for.
  const said = output.replaceAll(source, '').replace(/\s+/g, ' ');
  const [cause, fix] = NO_VERSION.test(said)
    ? [
        `No release of the ${kind} ${source} matches "${version ?? ''}".`,
        'Change the version constraint so that it includes a published release.',
      ]
    : UNREACHABLE.test(said)
      ? [
          `The ${kind === 'module' ? 'host' : 'registry'} of the ${kind} ${source} cannot be reached.`,
          "Check the network and any proxy, or name a mirror in the engine's CLI configuration.",
        ]
      : [
          `The ${kind} ${source} was not found, or cannot be installed.`,
          kind === 'provider'
            ? 'Check the spelling of its source, namespace included, as in "hashicorp/random".'
            : 'Check the spelling of its source. A folder of the project must start with ./, as in "./modules/network".',
        ];
  const Failure = NO_VERSION.test(said) ? NoSuchRelease : StagecraftError;
  return new Failure([error(place, cause, fix, output.split('\n').filter(Boolean))]);
}
