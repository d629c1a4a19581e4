import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { backendArguments, readBackendConfig } from '../deploy/state/backend-config';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { projectDirectory } from '../diagnostics/project';
import type { Engine } from '../engine/engine';
import { EngineFailure, EngineRoot } from '../engine/root';
import { readStateFile } from '../manifest/state-file';
import type { Backend } from './source/settings';
import type { Source } from './source/source';

export interface StateAccess {
  readonly engine: () => Promise<Engine>;
  /** As `--backend-config` takes them. */
  readonly backendConfig: readonly string[];
}

/** The addresses of the managed objects in every workspace of the root's backend. Nothing is written there. */
export async function deployedAddresses({ settings, directory }: Source, access: StateAccess): Promise<string[]> {
  const { backend, givenApart } = settings;
  if (givenApart.length > 0 && access.backendConfig.length === 0)
    unreadable([`The root was initialised with -backend-config for ${givenApart.join(', ')}.`]);
  const texts =
    backend.type === 'local'
      ? localStates(backend, access.backendConfig, directory)
      : await pulledStates(backend, access);
  const addresses = texts
    .filter((text) => text.trim() !== '')
    .flatMap((text) => readStateFile(text)?.instances ?? unreadable(['It is encrypted, or is not a state file.']))
    .flatMap(({ address, isManaged }) => (isManaged ? address : []));
  return [...new Set(addresses)];
}

/** A relative path among the flags starts at the root, as it did for the engine's `init`. */
function localStates(backend: Backend, flags: readonly string[], root: string): string[] {
  const given = flags.map((flag): [string, string] => {
    const [, name, value] =
      /^(path|workspace_dir)=(.*)$/s.exec(flag) ??
      unreadable(['For a local backend, give --backend-config as path=<file>.']);
    return [name ?? '', path.resolve(root, value ?? '')];
  });
  const config = { ...backend.config, ...Object.fromEntries(given) };
  const [file = '', folder = ''] = [config.path, config.workspace_dir].map((one) =>
    path.resolve(projectDirectory(), String(one)),
  );
  const others = fs.existsSync(folder)
    ? fs.readdirSync(folder).map((name) => path.join(folder, name, 'terraform.tfstate'))
    : [];
  return [file, ...others].filter((one) => fs.existsSync(one)).map((one) => fs.readFileSync(one, 'utf8'));
}

/** Through a root that has only the backend, so that the user's own `.terraform` is left alone. */
async function pulledStates({ type, config }: Backend, { engine, backendConfig }: StateAccess): Promise<string[]> {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-convert-'));
  try {
    const terraform = type === 'cloud' ? { cloud: config } : { backend: { [type]: config } };
    fs.writeFileSync(path.join(directory, 'main.tf.json'), JSON.stringify({ terraform }), { mode: 0o600 });
    const setup = { engine: await engine(), directory, scratch: directory, dataDirectory: '.terraform' };
    const rootIn = (workspace?: string): EngineRoot => new EngineRoot({ ...setup, env: { TF_WORKSPACE: workspace } });
    await rootIn().init(
      backendArguments(readBackendConfig(backendConfig), directory, setup.engine.name === 'OpenTofu'),
    );
    const listed = await rootIn()
      .succeed(['workspace', 'list'])
      .catch((thrown: unknown) => {
        if (thrown instanceof EngineFailure && /workspaces not supported/i.test(thrown.message)) return '* default';
        throw thrown;
      });
    const texts: string[] = [];
    for (const [, workspace] of listed.matchAll(/^[* ] (\S+)\r?$/gm)) texts.push(await rootIn(workspace).state());
    return texts;
  } catch (thrown) {
    if (thrown instanceof EngineFailure) return unreadable(thrown.message.split('\n'));
    throw thrown;
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}

function unreadable(details: readonly string[]): never {
  const message =
    "--constructs must read the root's state to be sure of a move for each object, and that state cannot be read.";
  const fix =
    "Give the backend's credentials, and any --backend-config that the root needs. Or convert without --constructs.";
  throw new StagecraftError([error(undefined, message, fix, details)]);
}
