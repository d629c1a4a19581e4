import fs from 'node:fs';
import path from 'node:path';
import { readFile } from './read/file';
import { configurationFiles } from './read/folder';
import { nested, type SyntaxBlock } from './read/syntax';

type JsonBody = Readonly<Record<string, unknown>>;

/**
 * A root's files, by name, cut down to its `encryption` block and the variables and locals which that may read. OpenTofu
 * can open the state with these and no module. It is empty if the root has no such block.
 */
export function encryptionOfRoot(directory: string): Map<string, string> {
  const files = configurationFiles(directory, true);
  const isEncryption = (block: SyntaxBlock): boolean =>
    block.type === 'terraform' && (block.attributes.has('encryption') || nested(block, 'encryption').length > 0);
  const mayHaveIt = files.filter((file) => fs.readFileSync(file).includes('encryption'));
  if (!mayHaveIt.some((file) => readFile(file, 'configuration').blocks.some(isEncryption))) return new Map();
  return new Map(
    files.map((file) => {
      const text = new TextDecoder().decode(fs.readFileSync(file));
      return [path.basename(file), file.endsWith('.json') ? fromJson(text) : fromNative(file, text)];
    }),
  );
}

function fromNative(file: string, text: string): string {
  const textOf = ({ site }: SyntaxBlock): string => `${text.slice(site.start, site.end)}\n`;
  return readFile(file, 'configuration')
    .blocks.flatMap((block) => {
      if (block.type === 'variable' || block.type === 'locals') return textOf(block);
      return block.type === 'terraform'
        ? nested(block, 'encryption').map((one) => `terraform {\n${textOf(one)}}\n`)
        : [];
    })
    .join('');
}

function fromJson(text: string): string {
  const bodies = [JSON.parse(text) as JsonBody].flat().map(({ variable, locals, terraform = [] }) => ({
    variable,
    locals,
    terraform: [terraform as JsonBody].flat().map(({ encryption }) => ({ encryption })),
  }));
  return JSON.stringify(bodies);
}
