import fs from 'node:fs';
import path from 'node:path';
import isEqual from 'lodash/isEqual';
import { readFile } from './read/file';
import { configurationFiles } from './read/folder';
import { nested, type SyntaxBlock } from './read/syntax';

type JsonBody = Readonly<Record<string, unknown>>;

/**
 * A root's files, by name, cut down to its `encryption` block and the variables and locals which that may read. OpenTofu
 * can open the state with these and no module. It is empty if the root has no such block.
 */
export function encryptionOfRoot(directory: string, withFallback = true): Map<string, string> {
  const files = configurationFiles(directory, true);
  const isEncryption = (block: SyntaxBlock): boolean =>
    block.type === 'terraform' && (block.attributes.has('encryption') || nested(block, 'encryption').length > 0);
  const mayHaveIt = files.filter((file) => fs.readFileSync(file).includes('encryption'));
  if (!mayHaveIt.some((file) => readFile(file, 'configuration').blocks.some(isEncryption))) return new Map();
  return new Map(
    files.map((file) => {
      const text = new TextDecoder().decode(fs.readFileSync(file));
      return [
        path.basename(file),
        file.endsWith('.json') ? fromJson(text, withFallback) : fromNative(file, text, withFallback),
      ];
    }),
  );
}

/** Whether the root's encryption names a fallback for its state. */
export function hasStateFallback(directory: string): boolean {
  const mayHaveIt = configurationFiles(directory, true).some((file) => fs.readFileSync(file).includes('fallback'));
  return mayHaveIt && !isEqual(encryptionOfRoot(directory), encryptionOfRoot(directory, false));
}

function fromNative(file: string, text: string, withFallback: boolean): string {
  const textOf = ({ site }: SyntaxBlock): string => `${text.slice(site.start, site.end)}\n`;
  const encryptionText = (block: SyntaxBlock): string =>
    nested(block, 'state')
      .flatMap((state) => (withFallback ? [] : nested(state, 'fallback')))
      .reduce((whole, fallback) => whole.replaceAll(textOf(fallback).trimEnd(), ''), textOf(block));
  return readFile(file, 'configuration')
    .blocks.flatMap((block) => {
      if (block.type === 'variable' || block.type === 'locals') return textOf(block);
      return block.type === 'terraform'
        ? nested(block, 'encryption').map((one) => `terraform {\n${encryptionText(one)}}\n`)
        : [];
    })
    .join('');
}

function fromJson(text: string, withFallback: boolean): string {
  const bodies = [JSON.parse(text) as JsonBody].flat().map(({ variable, locals, terraform = [] }) => ({
    variable,
    locals,
    terraform: [terraform as JsonBody].flat().map(({ encryption }) => ({ encryption })),
  }));
  for (const { encryption = [] } of withFallback ? [] : bodies.flatMap(({ terraform }) => terraform))
    for (const { state = [] } of [encryption as JsonBody].flat())
      for (const one of [state as JsonBody].flat()) Reflect.deleteProperty(one, 'fallback');
  return JSON.stringify(bodies);
}
