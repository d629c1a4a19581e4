// The manual, parsed. A new page under docs/ needs no entry anywhere in the tests.
import fs from 'node:fs';
import path from 'node:path';
import { parsers } from 'prettier/plugins/markdown';
import { REPOSITORY } from '../support/project';

export interface MarkdownNode {
  readonly type: string;
  readonly value?: string;
  readonly lang?: string | null;
  readonly url?: string;
  readonly children?: readonly MarkdownNode[];
  readonly position: { readonly start: { readonly line: number } };
}

export interface Page {
  /** From the repository's root, with forward slashes. */
  readonly name: string;
  readonly root: MarkdownNode;
}

export async function parsePage(name: string, text: string): Promise<Page> {
  return { name, root: await parsers.markdown.parse(text, {} as never) };
}

export function readPages(): Promise<Page[]> {
  const files = fs.readdirSync(path.join(REPOSITORY, 'docs'), { recursive: true, encoding: 'utf8' });
  const docs = files.filter((file) => file.endsWith('.md')).map((file) => `docs/${file.replaceAll(path.sep, '/')}`);
  const names = ['README.md', ...docs.sort()];
  return Promise.all(names.map((name) => parsePage(name, fs.readFileSync(path.join(REPOSITORY, name), 'utf8'))));
}

export function nodesOf(node: MarkdownNode, ...types: string[]): MarkdownNode[] {
  const below = (node.children ?? []).flatMap((child) => nodesOf(child, ...types));
  return types.includes(node.type) ? [node, ...below] : below;
}

export const textOf = (node: MarkdownNode): string => node.value ?? (node.children ?? []).map(textOf).join('');
