import fs from 'node:fs';
import path from 'node:path';

const CONFIGURATION = /^[^.].*\.(tf|tofu)(\.json)?$/;
export const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

/** The files that the engine reads, overrides last. OpenTofu takes a `.tofu` file in place of a `.tf` of the same name. */
export function configurationFiles(directory: string, readsTofu: boolean): string[] {
  const all = fs
    .readdirSync(directory)
    .filter((name) => CONFIGURATION.test(name))
    .sort();
  const read = all.filter((name) =>
    /\.tofu(\.json)?$/.test(name) ? readsTofu : !(readsTofu && all.includes(name.replace(/\.tf(\.json)?$/, '.tofu$1'))),
  );
  return [...read.filter((name) => !OVERRIDE.test(name)), ...read.filter((name) => OVERRIDE.test(name))].map((name) =>
    path.join(directory, name),
  );
}

export const textOf = (file: string): string => new TextDecoder().decode(fs.readFileSync(file));

/** Whether any file holds the word, which is far cheaper to find out than what the files say. */
export const mentions = (directory: string, readsTofu: boolean, word: RegExp): boolean =>
  configurationFiles(directory, readsTofu).some((file) => word.test(textOf(file)));

/** The folder of each module that the engine has installed for a root, by its call path, as in `storage.mounts`. */
export function installedModules(root: string): Map<string, string> {
  const file = path.resolve(root, process.env.TF_DATA_DIR ?? '.terraform', 'modules/modules.json');
  const { Modules = [] } = (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {}) as {
    Modules?: { Key: string; Dir: string }[];
  };
  return new Map(Modules.map(({ Key, Dir }) => [Key, path.resolve(root, Dir)]));
}
