import fs from 'node:fs';
import path from 'node:path';

/** A text, or what is too large to hold and writes its own draft, in a folder on the target's disk. */
export type Content = string | { readonly draftFolder: string; write(draft: string): void };

/**
 * Writes every text beside its target before it renames any, in the order given.
 * So a full disk or a locked folder changes nothing, and no reader sees half a file.
 */
export function replaceFiles(contents: ReadonlyMap<string, Content>): void {
  const newFolders: string[] = [];
  const drafts = new Map<string, string>();
  try {
    for (const [file, content] of contents) {
      makeFolder(path.dirname(file), newFolders);
      // The engines ignore a name that starts with a dot.
      const isText = typeof content === 'string';
      const [folder, name] = isText ? [path.dirname(file), path.basename(file)] : [content.draftFolder, drafts.size];
      const draft = path.join(folder, `.${name}.${process.pid}.tmp`);
      drafts.set(draft, file);
      if (isText) fs.writeFileSync(draft, content);
      else content.write(draft);
    }
    for (const [draft, file] of drafts) fs.renameSync(draft, file);
  } catch (thrown) {
    for (const draft of drafts.keys()) if (fs.existsSync(draft)) fs.unlinkSync(draft);
    newFolders.reverse().forEach(removeIfEmpty);
    throw thrown;
  }
}

export function removeIfEmpty(folder: string): void {
  if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

function makeFolder(folder: string, made: string[]): void {
  if (fs.existsSync(folder)) return;
  const parent = path.dirname(folder);
  if (parent !== folder) makeFolder(parent, made);
  fs.mkdirSync(folder, { recursive: true });
  made.push(folder);
}
