import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { FileSite } from '../../../diagnostics/site';
import { HclSyntaxError, parseExpression, parseTemplate } from '../../../expr/parse';
import { numberLiteral } from '../../../expr/parse/expression';
import * as build from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import { GENERATED_NOTE } from '../../../manifest/manifest';
import { LABEL_COUNTS, type Attribute, type SourceFile, type SyntaxBlock, type SyntaxBody } from './syntax';

/** How the strings of an argument are read: as templates, as expressions with no `${}` around them, or as plain text. */
type Strings = 'template' | 'expression' | 'text';

const REFERENCES = ['depends_on', 'provider'];
/** By the type of the block. In any other argument, strings are templates. */
const EXPRESSIONS: Readonly<Record<string, readonly string[]>> = {
  ...{
    resource: REFERENCES,
    data: REFERENCES,
    ephemeral: REFERENCES,
    action: REFERENCES,
    module: ['depends_on', 'providers'],
  },
  ...{
    output: ['depends_on', 'type'],
    variable: ['type'],
    import: ['to', 'provider'],
    moved: ['from', 'to'],
    removed: ['from'],
  },
  ...{
    lifecycle: ['ignore_changes', 'replace_triggered_by'],
    dynamic: ['iterator'],
    provisioner: ['when', 'on_failure'],
  },
};
const TEXTS: Readonly<Record<string, readonly string[]>> = {
  variable: ['default', 'description', 'deprecated'],
  output: ['description', 'deprecated'],
};
/** JSON does not tell a nested block from an argument, so these are those of the language, with their label counts. */
const NESTED: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  resource: { lifecycle: 0, provisioner: 1, connection: 0 },
  ...{ data: { lifecycle: 0 }, ephemeral: { lifecycle: 0 }, module: { lifecycle: 0 }, removed: { lifecycle: 0 } },
  ...{ lifecycle: { precondition: 0, postcondition: 0 }, output: { precondition: 0 }, variable: { validation: 0 } },
  ...{ provisioner: { connection: 0 }, dynamic: { content: 0 }, check: { assert: 0, data: 2 } },
};
const WITHOUT_DYNAMIC = new Set(['locals', 'module', 'output', 'variable', 'import', 'terraform', 'dynamic']);

const own = <Item>(table: Readonly<Record<string, Item>> | undefined, key: string): Item | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;

const entriesOf = (node: Node): { key: string; value: Node; offset: number }[] =>
  (node.type === 'object' ? (node.children ?? []) : []).flatMap(({ children: [key, value] = [], offset }) =>
    key && value ? { key: key.value as string, value, offset } : [],
  );
const propertiesOf = (node: Node): ReturnType<typeof entriesOf> => entriesOf(node).filter(({ key }) => key !== '//');
const itemsOf = (node: Node): Node[] => (node.type === 'array' ? (node.children ?? []) : [node]);
const memberOf = (node: Node, name: string): Node | undefined => entriesOf(node).find(({ key }) => key === name)?.value;

/** Only the provider's schema says which of its arguments are blocks. One with a `dynamic` block in it surely is. */
function holdsDynamic(node: Node): boolean {
  return itemsOf(node)
    .flatMap(propertiesOf)
    .some(({ key, value }) => (key === 'dynamic' ? isDynamic(value) : holdsDynamic(value)));
}

function isDynamic(node: Node): boolean {
  const bodies = itemsOf(node)
    .flatMap(propertiesOf)
    .flatMap(({ value }) => itemsOf(value));
  return bodies.length > 0 && bodies.every((body) => memberOf(body, 'for_each') && memberOf(body, 'content'));
}

/** Reads a file in HCL's JSON syntax. Each method throws an `HclSyntaxError`. */
export class JsonReader {
  private readonly root: Node;
  private readonly isGenerated: boolean;
  /** In a file that Stagecraft wrote, each block names the line of TypeScript that it comes from. */
  private origin: { readonly source: string } | undefined;

  constructor(private readonly source: SourceFile) {
    const errors: ParseError[] = [];
    const root = parseTree(source.text, errors, { disallowComments: true });
    const [first] = errors;
    // The engine joins the members of a list of objects.
    if (first || !root || itemsOf(root).some(({ type }) => type !== 'object')) {
      const cause = first
        ? printParseErrorCode(first.error)
            .replace(/(?<=.)[A-Z]/g, ' $&')
            .toLowerCase()
        : 'no object';
      const fix = 'Write one JSON object, with double quotes, and with no comments or trailing commas.';
      throw new HclSyntaxError(`This is not valid JSON: ${cause}.`, fix, first?.offset ?? 0);
    }
    this.root = root;
    this.isGenerated = memberOf(root, '//')?.value === GENERATED_NOTE;
  }

  configuration(): SyntaxBody {
    const blocks = itemsOf(this.root)
      .flatMap(propertiesOf)
      .flatMap(({ key, value }) => {
        const labelCount = LABEL_COUNTS.get(key);
        return labelCount === undefined ? [] : this.blocks(key, labelCount, [], value, true);
      });
    return { attributes: new Map(), blocks };
  }

  /** As a `.tfvars.json` file, in which every string is plain text. */
  variables(): SyntaxBody {
    const attributes = itemsOf(this.root)
      .flatMap(propertiesOf)
      .map(({ key, value, offset }) => this.attribute(key, value, offset, 'text'));
    return { attributes: new Map(attributes.map((one) => [one.name, one])), blocks: [] };
  }

  private blocks(type: string, labelCount: number, labels: string[], node: Node, isTopLevel = false): SyntaxBlock[] {
    return itemsOf(node).flatMap((item) => {
      if (item.type === 'null') return [];
      if (item.type !== 'object')
        throw new HclSyntaxError(`A "${type}" block must be a JSON object.`, 'Put its content in { }.', item.offset);
      if (labels.length < labelCount)
        return propertiesOf(item).flatMap(({ key, value }) =>
          this.blocks(type, labelCount, [...labels, key], value, isTopLevel),
        );
      const line = memberOf(item, '//')?.value as unknown;
      if (isTopLevel) this.origin = this.isGenerated && typeof line === 'string' ? { source: line } : undefined;
      return { type, labels, ...this.body(type, item), site: this.siteOf(item.offset, item) };
    });
  }

  private body(type: string, node: Node): SyntaxBody {
    const attributes = new Map<string, Attribute>();
    const blocks: SyntaxBlock[] = [];
    for (const { key, value, offset } of propertiesOf(node)) {
      const dynamic = WITHOUT_DYNAMIC.has(type)
        ? undefined
        : key === 'dynamic' && isDynamic(value)
          ? 1
          : holdsDynamic(value)
            ? 0
            : undefined;
      const labelCount = own(own(NESTED, type), key) ?? dynamic;
      const isText = type === 'terraform' || own(TEXTS, type)?.includes(key);
      const strings = own(EXPRESSIONS, type)?.includes(key) ? 'expression' : isText ? 'text' : 'template';
      if (labelCount === undefined) attributes.set(key, this.attribute(key, value, offset, strings));
      else blocks.push(...this.blocks(key, labelCount, [], value));
    }
    return { attributes, blocks };
  }

  private attribute(name: string, node: Node, offset: number, strings: Strings): Attribute {
    const text = node.type === 'string' ? (node.value as string) : this.textOf(node);
    return { name, expr: this.expression(node, strings), site: { ...this.siteOf(offset, node), text } };
  }

  private expression(node: Node, strings: Strings): Expr {
    switch (node.type) {
      case 'array':
        return build.tuple(itemsOf(node).map((item) => this.expression(item, strings)));
      case 'object': {
        const entries = entriesOf(node);
        const keys = entries.map(({ key, offset }) =>
          this.string(key, offset, strings === 'template' ? strings : 'text'),
        );
        return build.object(
          keys.map((key) => (key.kind === 'literal' && typeof key.value === 'string' ? key.value : key)),
          entries.map(({ value }) => this.expression(value, strings)),
        );
      }
      case 'string':
        return this.string(node.value as string, node.offset, strings);
      case 'number':
        return numberLiteral(this.textOf(node));
      default:
        return build.literal(node.value as boolean | null);
    }
  }

  private string(text: string, offset: number, strings: Strings): Expr {
    if (strings === 'text' || (strings === 'template' && !/[$%]\{/.test(text))) return build.literal(text);
    const site = { ...this.source.lineAt(offset), ...this.origin };
    try {
      return (strings === 'template' || text.startsWith('${') ? parseTemplate : parseExpression)(text, () => site);
    } catch (thrown) {
      throw thrown instanceof HclSyntaxError ? new HclSyntaxError(thrown.message, thrown.fix, offset) : thrown;
    }
  }

  private siteOf(start: number, { offset, length }: Node): FileSite {
    return { ...this.source.span(start, offset + length), ...this.origin };
  }

  private textOf({ offset, length }: Node): string {
    return this.source.text.slice(offset, offset + length);
  }
}
