import fs from 'node:fs';
import path from 'node:path';

/**
 * Writes every text beside its target before it renames any, in the order given.
 * So a full disk or a locked folder changes nothing, and no reader sees half a file.
 */
export function replaceFiles(texts: ReadonlyMap<string, string>): void {
  const newFolders: string[] = [];
  const drafts = new Map<string, string>();
  try {
    for (const [file, text] of texts) {
      makeFolder(path.dirname(file), newFolders);
      // The engines ignore a name that starts with a dot.
      const draft = path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}.tmp`);
      drafts.set(draft, file);
      fs.writeFileSync(draft, text);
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
