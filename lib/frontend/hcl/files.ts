import { parseTree, type Node as JsonNode } from 'jsonc-parser';
import sortedLastIndex from 'lodash/sortedLastIndex';
import * as build from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { readExpression, unescape, type Dialect } from './expressions';
import { partOf, partsOf, type Node, type Parse } from './parser';

export interface Attribute {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  /** As written. In JSON, a string's own text. */
  readonly text: string;
  /** Its value, if that is plain text. */
  readonly literal: () => string | undefined;
  readonly expr: (dialect?: Dialect) => Expr;
}

/** A top-level block. The attributes of its nested blocks are listed with its own, under their paths. */
export interface HclBlock {
  readonly type: string;
  readonly labels: readonly string[];
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  readonly attributes: readonly Attribute[];
  /** False spares reading the attributes. */
  readonly mayHave: (name: string) => boolean;
}

const LABEL_COUNTS: Readonly<Record<string, number>> = {
  resource: 2,
  data: 2,
  ephemeral: 2,
  module: 1,
  variable: 1,
  output: 1,
  provider: 1,
  check: 1,
};
/** In JSON these hold references as bare strings. */
const BARE = new Set(['depends_on', 'to']);

export function readNativeFile(file: string, text: string, parse: Parse): HclBlock[] {
  const attributesIn = (body: Node | undefined, prefix: string): Attribute[] =>
    partsOf(body).flatMap((node) => {
      const name = prefix + (partOf(node, 'identifier')?.text ?? '');
      if (node.type !== 'attribute') return attributesIn(partOf(node, 'body'), `${name}.`);
      const value = partOf(node, 'expression');
      let plain: Expr | undefined;
      const expr = (dialect?: Dialect): Expr =>
        dialect ? readExpression(value, dialect) : (plain ??= readExpression(value));
      const literal = (): string | undefined => {
        const heredoc = /^<<-?\w+\r?\n(.*)\n\s*\w+$/s.exec(value?.text ?? '')?.[1];
        const read = expr();
        return (
          heredoc?.replace(/^[ \t]+/gm, '') ??
          (read.kind === 'literal' && read.value !== null ? String(read.value) : undefined)
        );
      };
      return { name, file, line: node.startPosition.row + 1, text: value?.text ?? '', literal, expr };
    });
  const blocks = partsOf(partOf(parse(text), 'body')).filter(({ type }) => type === 'block');
  return blocks.map((node) => {
    const names = partsOf(node).filter(({ type }) => type !== 'body');
    const [type = '', ...labels] = names.map((name) =>
      name.type === 'string_lit' ? unescape(name.text.slice(1, -1)) : name.text,
    );
    let attributes: Attribute[] | undefined;
    return {
      type,
      labels,
      file,
      line: node.startPosition.row + 1,
      endLine: node.endPosition.row + 1,
      mayHave: (name) => node.text.includes(name.slice(name.lastIndexOf('.') + 1)),
      get attributes() {
        return (attributes ??= attributesIn(partOf(node, 'body'), ''));
      },
    };
  });
}

export function readJsonFile(file: string, text: string, parse: Parse): HclBlock[] {
  const lineAt = lineFinder(text);
  const propertiesOf = (node: JsonNode | undefined): [string, JsonNode][] =>
    (node?.type === 'object' ? (node.children ?? []) : []).flatMap(({ children: [key, value] = [] }) =>
      key && value && key.value !== '//' ? [[key.value as string, value]] : [],
    );

  function expressionOf(node: JsonNode, isBare: boolean, dialect: Dialect | undefined): Expr {
    if (node.type === 'array')
      return build.tuple((node.children ?? []).map((item) => expressionOf(item, isBare, dialect)));
    if (node.type === 'object') {
      const entries = propertiesOf(node);
      return build.object(
        entries.map(([key]) => (key.includes('${') ? templateOf(key, dialect) : key)),
        entries.map(([, value]) => expressionOf(value, isBare, dialect)),
      );
    }
    if (typeof node.value !== 'string') return build.literal(node.value as number | boolean | null);
    return templateOf(isBare && !node.value.startsWith('${') ? `\${${node.value}}` : node.value, dialect);
  }

  function templateOf(source: string, dialect: Dialect | undefined): Expr {
    if (!/[$%]\{/.test(source)) return build.literal(source);
    const heredoc = parse(`x = <<END_OF_TEMPLATE\n${source}\nEND_OF_TEMPLATE`).descendantsOfType('heredoc_template')[0];
    const parts = partsOf(heredoc).filter(
      ({ type, text: part }) => type !== 'heredoc_identifier' && part.trim() !== '',
    );
    const [, only, ...others] = parts;
    // A string that is one interpolation is that value, whatever its type.
    const isOneValue = only?.type === 'template_interpolation' && others.length === 0 && only.text === source;
    return readExpression(isOneValue ? only : (heredoc?.parent ?? undefined), dialect);
  }

  function blocksOf(type: string, labels: string[], node: JsonNode): HclBlock[] {
    if (node.type === 'array') return (node.children ?? []).flatMap((item) => blocksOf(type, labels, item));
    if (labels.length < (LABEL_COUNTS[type] ?? 0))
      return propertiesOf(node).flatMap(([label, inner]) => blocksOf(type, [...labels, label], inner));
    const attributes = propertiesOf(node).map(([name, value]) => {
      const literal = (): string | undefined =>
        value.children || value.value === null ? undefined : String(value.value);
      const written = literal() ?? text.slice(value.offset, value.offset + value.length);
      return {
        name,
        file,
        line: lineAt(value.offset),
        text: written,
        literal,
        expr: (dialect?: Dialect) => expressionOf(value, BARE.has(name), dialect),
      };
    });
    const [line, endLine] = [lineAt(node.offset), lineAt(node.offset + node.length)];
    return [{ type, labels, file, line, endLine, attributes, mayHave: () => true }];
  }

  return propertiesOf(parseTree(text)).flatMap(([type, node]) => blocksOf(type, [], node));
}

function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return (offset) => sortedLastIndex(starts, offset);
}
