import { printable } from '../../diagnostics/printable';
import { groupsOf, type Box, type Picture } from './picture';

const LATE = '#c2410c';
const LATE_FILL = '#fff7ed';
const OUTLINE = '#64748b';
const STAGE_FILL = '#f1f5f9';
const NOT_IN_XML = /[\p{Surrogate}\ufffe\uffff]/gu;
/** SVG and HTML would drop these, or show several as one. */
const LOOSE_SPACE = /^ | $|(?<= ) /g;

const plainText = (line: string): string =>
  printable(line)
    .replace(NOT_IN_XML, (found) => `\\u${found.charCodeAt(0).toString(16)}`)
    .replace(LOOSE_SPACE, '\u00a0');

/** With no fonts to measure, Graphviz takes each byte of a character outside ASCII for this many ems. */
const EMS_PER_BYTE = 0.278;
/** Takes room in the layout, and is then removed. `plainText` leaves none in a name. */
const FILLER = '\uffff';

/** Generous, since the reader's fonts are not known. */
function emsOf(character: string): number {
  if (/\p{Extended_Pictographic}/u.test(character)) return 1.35;
  if (Buffer.byteLength(character) > 2) return 1.05;
  return /\p{Lu}/u.test(character) ? 0.9 : /\p{L}/u.test(character) ? 0.7 : 0;
}

function withRoom(text: string): string {
  const estimate = (part: string): number => Buffer.byteLength(part) * EMS_PER_BYTE;
  const outsideAscii = text.match(/\P{ASCII}/gu) ?? [];
  const lacking = outsideAscii.reduce((sum, one) => sum + Math.max(0, emsOf(one) - estimate(one)), 0);
  return text + FILLER.repeat(Math.ceil(lacking / estimate(FILLER)));
}

type Fit = (text: string) => string;

/** Graphviz reads backslash escapes and HTML entities even in a quoted label. */
const dotText = (lines: readonly string[], fit: Fit): string =>
  `"${lines.map((line) => fit(plainText(line)).replace(/[\\"]/g, '\\$&').replaceAll('&', '&amp;')).join('\\n')}"`;

/**
 * Mermaid reads HTML, Markdown and directives in a label, so only the plainest characters stay as they are. It even takes
 * a line that holds `direction TB` anywhere for that statement.
 */
const MERMAID_SYNTAX =
  /[^\p{L}\p{N} /×?,._-]|(?<![\p{L}\p{N}])[-._]|_(?![\p{L}\p{N}])|(?<=direction) |(?<=^\d+|www)\./gu;

/** A line break, an icon, a formula and its own mark for an escape, which it finds even when escaped. A word joiner parts them unseen. */
const READ_AFTER_ESCAPES = /\\(?=n)|:(?=fa-)|\$(?=\$)|ﬂ(?=°)|¶(?=ß)/g;

const mermaidText = (lines: readonly string[]): string =>
  `"${lines
    .map((line) =>
      plainText(line)
        .replace(READ_AFTER_ESCAPES, '$&\u2060')
        .replace(MERMAID_SYNTAX, (found) => `#${found.codePointAt(0) ?? 0};`),
    )
    .join('<br/>')}"`;

const wholeStacks = ({ boxes }: Picture): Box[] => boxes.filter(({ stack }) => stack === undefined);

function dotBox({ id, lines, isLate, isFolded }: Box, fit: Fit): string {
  const styles = [
    ...(isLate ? [`color="${LATE}"`, `fillcolor="${LATE_FILL}"`] : []),
    ...(isFolded ? ['shape=box3d', 'margin="0.2,0.12"'] : []),
  ];
  return `${id} [${[`label=${dotText(lines, fit)}`, ...styles].join(', ')}];`;
}

export const toDot = (picture: Picture): string => dotOf(picture, (text) => text);

function dotOf(picture: Picture, fit: Fit): string {
  const clusters = groupsOf(picture).flatMap(({ stack, stages }, at) => [
    `  subgraph cluster_${at} {`,
    `    label=${dotText([`Stack ${stack}`], fit)}; style=rounded; color="${OUTLINE}";`,
    ...stages.flatMap(({ stage, boxes }) => [
      `    subgraph cluster_${at}_${stage} {`,
      `      label="Stage ${stage}"; style="rounded,filled"; color="${STAGE_FILL}";`,
      ...boxes.map((box) => `      ${dotBox(box, fit)}`),
      '    }',
    ]),
    '  }',
  ]);
  return [
    'digraph stages {',
    '  graph [rankdir=LR, fontname=Helvetica, fontsize=12, labeljust=l, bgcolor=white, nodesep=0.2, pad=0.15];',
    `  node [shape=box, style=filled, fillcolor=white, color="${OUTLINE}", fontname=Helvetica, fontsize=11, margin="0.18,0.07"];`,
    '  edge [color="#94a3b8", arrowsize=0.7, fontname=Helvetica, fontsize=10];',
    ...clusters,
    ...wholeStacks(picture).map((box) => `  ${dotBox(box, fit)}`),
    ...picture.arrows.map(
      ({ from, to, causesStage }) =>
        `  ${from} -> ${to}${causesStage ? ` [color="${LATE}", fontcolor="${LATE}", penwidth=2.2, label="decides"]` : ''};`,
    ),
    // Last, or the clusters would inherit where it stands.
    ...(picture.caption ? [`  label=${dotText([picture.caption], fit)}; fontcolor="${OUTLINE}";`] : []),
    '}',
  ].join('\n');
}

const mermaidBox = ({ id, lines, isLate, isFolded }: Box): string =>
  `${id}${isFolded ? `[[${mermaidText(lines)}]]` : `[${mermaidText(lines)}]`}${isLate ? ':::late' : ''}`;

export function toMermaid(picture: Picture): string {
  const groups = groupsOf(picture).flatMap(({ stack, stages }, at) => [
    `  subgraph s${at}[${mermaidText([`Stack ${stack}`])}]`,
    '    direction LR',
    ...stages.flatMap(({ stage, boxes }) => [
      `    subgraph s${at}_${stage}["Stage ${stage}"]`,
      '      direction LR',
      ...boxes.map((box) => `      ${mermaidBox(box)}`),
      '    end',
    ]),
    '  end',
  ]);
  const deciding = picture.arrows.flatMap(({ causesStage }, at) => (causesStage ? [at] : []));
  return [
    ...(picture.caption ? ['---', `title: ${picture.caption}`, '---'] : []),
    'flowchart LR',
    ...groups,
    ...wholeStacks(picture).map((box) => `  ${mermaidBox(box)}`),
    ...picture.arrows.map(({ from, to, causesStage }) => `  ${from} ${causesStage ? '==>|decides|' : '-->'} ${to}`),
    ...(deciding.length > 0 ? [`  linkStyle ${deciding.join()} stroke:${LATE}`] : []),
    `  classDef late stroke:${LATE},fill:${LATE_FILL},color:#000`,
  ].join('\n');
}

export async function toSvg(picture: Picture): Promise<string> {
  const { instance } = require('@viz-js/viz') as typeof import('@viz-js/viz');
  return (await instance()).renderString(dotOf(picture, withRoom), { format: 'svg' }).replaceAll(FILLER, '').trimEnd();
}
