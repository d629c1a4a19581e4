import fs from 'node:fs';
import path from 'node:path';
import { matchers } from 'stagecraft/testing';
import { LIMITS } from '../../lib/expr/values/limits';
import { REPOSITORY } from '../support/project';
import { builtSurface } from '../support/surface';
import { type MarkdownNode, nodesOf, type Page, parsePage, readPages, textOf } from './pages';

let pages: Page[];
beforeAll(async () => {
  pages = await readPages();
});

const page = (name: string) => pages.find((one) => one.name === name)!.root;

/** As GitHub makes them. */
function anchorsOf({ root }: Page) {
  const slugs = nodesOf(root, 'heading').map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function brokenLinksOf(from: Page) {
  const links = nodesOf(from.root, 'link', 'image', 'definition').filter(({ url }) => !/^[a-z]+:/.test(url!));
  const resolves = ({ url }: MarkdownNode) => {
    const [file, anchor] = decodeURI(url!).split('#');
    const name = file ? path.posix.join(path.posix.dirname(from.name), file) : from.name;
    const target = [from, ...pages].find((one) => one.name === name);
    if (target) return anchor === undefined || anchorsOf(target).includes(anchor);
    return anchor === undefined && !name.startsWith('..') && fs.existsSync(path.join(REPOSITORY, name));
  };
  return links
    .filter((link) => !resolves(link))
    .map(({ url, position }) => `${from.name}:${position.start.line}: ${url}`);
}

/** What stands under a heading, up to the next. */
function section({ children = [] }: MarkdownNode, title: string) {
  const start = children.findIndex((node) => node.type === 'heading' && textOf(node) === title);
  const rest = start < 0 ? [] : children.slice(start + 1);
  const end = rest.findIndex((node) => node.type === 'heading');
  return end < 0 ? rest : rest.slice(0, end);
}

const rowsOf = (nodes: readonly MarkdownNode[]) => nodes.flatMap((node) => nodesOf(node, 'tableRow').slice(1));
const codeIn = (nodes: readonly MarkdownNode[]) => nodes.flatMap((node) => nodesOf(node, 'inlineCode')).map(textOf);

describe('links', () => {
  test('every relative link and anchor resolves', () => {
    expect(pages.flatMap(brokenLinksOf)).toEqual([]);
  });

  test('a missing file or anchor is found', async () => {
    const text = '# A `b()`\n\n[1](#a-b) [2](#a) [3](gone.md) [4](api.md#gone) [5](../LICENSE) ![6](gone.svg)';
    expect(brokenLinksOf(await parsePage('docs/new.md', text))).toEqual(
      ['#a', 'gone.md', 'api.md#gone', 'gone.svg'].map((url) => `docs/new.md:3: ${url}`),
    );
  });

  test("the README's tables have every page", () => {
    const tables = ['Start here', 'Guides', 'Reference'].flatMap((title) => section(page('README.md'), title));
    const listed = rowsOf(tables).map((row) => nodesOf(row, 'link')[0]?.url);
    expect(listed.sort()).toEqual(pages.map(({ name }) => name).filter((name) => name !== 'README.md'));
  });
});

describe('the API page', () => {
  test.each(Object.entries(builtSurface().exports))('has every export of %s once, and nothing else', (entry, names) => {
    const nodes = section(page('docs/api.md'), entry);
    expect(nodes).not.toEqual([]);
    const listed = (column: number) => codeIn(rowsOf(nodes).map((row) => row.children![column]!)).sort();
    const values = jest.requireActual<object>(entry);
    expect(listed(0)).toEqual(names.filter((name) => name in values));
    expect(listed(1)).toEqual(names.filter((name) => !(name in values)));
    expect(
      rowsOf(nodes)
        .filter((row) => nodesOf(row, 'link').length === 0)
        .map(textOf),
    ).toEqual([]);
  });

  test('has every matcher', () => {
    const listed = codeIn(section(page('docs/api.md'), 'stagecraft/testing/jest'));
    expect(listed.sort()).toEqual(Object.keys(matchers).sort());
  });
});

test('the table of sizes has the limits that are enforced', () => {
  const stated = rowsOf(section(page('docs/limits.md'), 'Sizes')).map((row) => textOf(row.children![1]!));
  expect(stated).toEqual(Object.values(LIMITS).map((limit) => limit.toLocaleString('en')));
});
