import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { projectDirectory, shownPath } from '../../diagnostics/project';
import { holdsModule, isLocalSource } from '../../frontend/hcl/read/folder';
import type { Installed } from '../../frontend/hcl/read/installed';
import { lowerRoot } from '../../frontend/hcl/root';
import type { Module } from '../../program/program';
import { modulesIn } from '../../program/records';
import type { ModuleSetting } from '../settings';
import { digestOf, readConfiguration, type Configuration } from './configuration';
import type { Copies, Copy, Requester } from './copies';

export interface OpenModule {
  readonly module: Module;
  /** Of every file that was read for it, at any depth. */
  readonly digests: readonly string[];
  /** Of a local module and the local ones below it, from the project's folder. */
  readonly localFolders: readonly string[];
  /** One for each module below it that is unread. */
  readonly warnings: readonly Diagnostic[];
}

const folderOf = (copy: Copy): string => path.join(copy.packageFolder, copy.folder);

/** Installs what an entry of `modules` needs, and lowers it. Only a fault in the module itself is an error. */
export async function openModule(setting: ModuleSetting, copies: Copies, onDownload: () => void): Promise<OpenModule> {
  const install = isLocalSource(setting.source) ? installBelowLocal : installRemote;
  const [folder, configuration] = await install(setting, copies, { place: setting.place, onDownload });
  const read = new Set<Configuration | undefined>([configuration]);
  for (const one of read) for (const call of one?.calls ?? []) read.add(copies.find(call));
  const module = lower(folder, copies);
  const digests = [...read].map((one) => digestOf([...(one?.files ?? [])]));
  const localFiles = isLocalSource(setting.source) ? [...configuration.files.keys()] : [];
  const localFolders = [...new Set(localFiles.map((file) => shownPath(path.resolve(folder, file, '..'))))];
  return { module, digests, localFolders, warnings: unreadIn(module, copies) };
}

async function installBelowLocal(
  { source, place }: ModuleSetting,
  copies: Copies,
  requester: Requester,
): Promise<[string, Configuration]> {
  const folder = path.resolve(projectDirectory(), source);
  if (!holdsModule(folder))
    throw new StagecraftError([
      error(
        place,
        `There is no module in ${source}.`,
        'Give the folder of its .tf files, relative to the folder of cdk.json.',
      ),
    ]);
  const configuration = readConfiguration(folder);
  for (const call of configuration.calls) await copies.install(call, requester);
  return [folder, configuration];
}

async function installRemote(
  setting: ModuleSetting,
  copies: Copies,
  requester: Requester,
): Promise<[string, Configuration]> {
  await copies.install(setting, requester);
  const copy = copies.find(setting);
  if (copy && copy.files.size > 0) return [folderOf(copy), copy];
  const failure =
    copies.failureOf(setting) ??
    error(
      setting.place,
      'The files of this module are links that lead out of its package.',
      'Replace the links in the module with the files themselves.',
    );
  throw new StagecraftError([{ ...failure, source: setting.place }]);
}

function lower(folder: string, copies: Copies): Module {
  const installed: Installed = {
    folderOf(call) {
      const copy = copies.find(call);
      return copy && folderOf(copy);
    },
    isEnginesOwn: false,
    fix: () => 'Write its source and its version out, with no variable in them.',
  };
  try {
    const [module] = lowerRoot(folder, { readsTofu: true, installed }).stacks;
    if (!module) throw new Error('A folder is lowered to one stack.');
    return module;
  } catch (thrown) {
    if (!StagecraftError.is(thrown)) throw thrown;
    throw new StagecraftError(thrown.diagnostics.map((diagnostic) => copies.relabel(diagnostic)));
  }
}

function unreadIn(root: Module, copies: Copies): Diagnostic[] {
  const blocks = modulesIn(root).flatMap((module) => module.blocks);
  return blocks.flatMap(({ call, address }) => {
    if (!call?.unread) return [];
    const failure = copies.failureOf(call);
    const cause = failure && {
      message: `${failure.message} So ${address} is unread, and its outputs have no types.`,
      details: failure.details,
      fix: `${failure.fix} Then run \`npx synth get\` again.`,
    };
    return copies.relabel({ ...call.unread, ...cause });
  });
}
