import fs from 'node:fs';
import { Language, Parser, type Node } from 'web-tree-sitter';

export type { Node };

/** Gives the syntax tree of HCL text. A tree with errors is still given: the engine is the judge of what is valid. */
export type Parse = (text: string) => Node;

/** Valid HCL that the grammar refuses: after a token of this type and before this text, a harmless addition mends it. */
const GAPS: Readonly<Record<string, { readonly before: RegExp; readonly addition: string }>> = {
  // `1e9`
  numeric_lit: { before: /[eE][+-]?\d/y, addition: '.0' },
  // In an object, a bare name above a line such as `(key) = 1` is taken for a function.
  identifier: { before: /(?:[ \t]*(?:(?:#|\/\/).*)?\r?\n)+[ \t]*\(.*\)[ \t]*=(?!=)/y, addition: ',' },
};

let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  return (loading ??= load());
}

async function load(): Promise<Parse> {
  await Parser.init();
  // As bytes: given a path, it would start Node's ES module loader to read it.
  const grammar = fs.readFileSync(require.resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'));
  const parser = new Parser().setLanguage(await Language.load(grammar));
  const parse: Parse = (text) => {
    const tree = parser.parse(`${text}\n`);
    if (!tree) throw new Error('The HCL parser gave no tree.');
    // One error can hide the next.
    const next = tree.rootNode.hasError ? mended(text, tree.rootNode) : text;
    return next === text ? tree.rootNode : parse(next);
  };
  return parse;
}

/** Every line keeps its number. */
function mended(text: string, root: Node): string {
  let [result, copied] = ['', 0];
  for (const { type, endIndex, text: token } of root.descendantsOfType(Object.keys(GAPS))) {
    const gap = GAPS[type];
    if (!gap || token.includes('.')) continue;
    gap.before.lastIndex = endIndex;
    if (!gap.before.test(text)) continue;
    result += text.slice(copied, endIndex) + gap.addition;
    copied = endIndex;
  }
  return result + text.slice(copied);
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
