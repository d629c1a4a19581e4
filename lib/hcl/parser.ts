import fs from 'node:fs';
import { Language, Parser, type Node } from 'web-tree-sitter';

export type { Node };

/** Gives the syntax tree of HCL text. A tree with errors is still given: the engine is the judge of what is valid. */
export type Parse = (text: string) => Node;

let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  return (loading ??= load());
}

async function load(): Promise<Parse> {
  await Parser.init();
  // As bytes: given a path, it would start Node's ES module loader to read it.
  const grammar = fs.readFileSync(require.resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'));
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return (text) => {
    const tree = parser.parse(`${text}\n`);
    if (!tree) throw new Error('The HCL parser gave no tree.');
    return tree.rootNode;
  };
}

/** The children that carry meaning: no punctuation and no comments. */
export function partsOf(node: Node | undefined): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child) =>
      !/^comment$|^(block|tuple|object|quoted_template|template_interpolation|template_directive)_(start|end)$/.test(
        child.type,
      ),
  );
}

export const partOf = (node: Node | undefined, type: string): Node | undefined =>
  partsOf(node).find((child) => child.type === type);
