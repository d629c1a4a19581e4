import { printable } from '../../diagnostics/printable';
import { groupsOf, type Picture } from './fold';

const LATE = '#c2410c';
const LATE_FILL = '#fff7ed';

/** Graphviz reads backslash escapes and HTML entities even in a quoted label. */
const dotText = (lines: readonly string[]): string =>
  `"${lines.map((line) => printable(line).replace(/[\\"]/g, '\\$&').replaceAll('&', '&amp;')).join('\\n')}"`;

/** Mermaid reads HTML, Markdown and directives in a label, so only the plainest characters stay as they are. */
const mermaidText = (lines: readonly string[]): string =>
  `"${lines.map((line) => printable(line).replace(/[^\p{L}\p{N} /×?,.-]|(?<![\p{L}\p{N}])[-.]/gu, (found) => `#${found.codePointAt(0) ?? 0};`)).join('<br/>')}"`;

export function toDot(picture: Picture): string {
  const clusters = groupsOf(picture).flatMap(({ stack, stages }, at) => [
    `  subgraph cluster_${at} {`,
    `    label=${dotText([`Stack ${stack}`])}; style=rounded; color="#64748b";`,
    ...stages.flatMap(({ stage, boxes }) => [
      `    subgraph cluster_${at}_${stage} {`,
      `      label="Stage ${stage}"; style="rounded,filled"; color="#f1f5f9";`,
      ...boxes.map(({ id, lines, isLate, isFolded }) => {
        const looks = [
          ...(isLate ? [`color="${LATE}"`, `fillcolor="${LATE_FILL}"`] : []),
          ...(isFolded ? ['shape=box3d'] : []),
        ];
        return `      ${id} [${[`label=${dotText(lines)}`, ...looks].join(', ')}];`;
      }),
      '    }',
    ]),
    '  }',
  ]);
  return [
    'digraph stages {',
    '  graph [rankdir=LR, fontname=Helvetica, fontsize=12, labeljust=l, bgcolor=white, nodesep=0.2, pad=0.15];',
    '  node [shape=box, style=filled, fillcolor=white, color="#64748b", fontname=Helvetica, fontsize=11, margin="0.18,0.07"];',
    '  edge [color="#94a3b8", arrowsize=0.7, fontname=Helvetica, fontsize=10];',
    ...clusters,
    ...picture.arrows.map(
      ({ from, to, causesStage }) =>
        `  ${from} -> ${to}${causesStage ? ` [color="${LATE}", fontcolor="${LATE}", penwidth=2.2, label="decides"]` : ''};`,
    ),
    '}',
  ].join('\n');
}

export function toMermaid(picture: Picture): string {
  const groups = groupsOf(picture).flatMap(({ stack, stages }, at) => [
    `  subgraph s${at}[${mermaidText([`Stack ${stack}`])}]`,
    ...stages.flatMap(({ stage, boxes }) => [
      `    subgraph s${at}_${stage}["Stage ${stage}"]`,
      ...boxes.map(
        ({ id, lines, isLate, isFolded }) =>
          `      ${id}${isFolded ? `[[${mermaidText(lines)}]]` : `[${mermaidText(lines)}]`}${isLate ? ':::late' : ''}`,
      ),
      '    end',
    ]),
    '  end',
  ]);
  const arrows = picture.arrows.map(
    ({ from, to, causesStage }) => `  ${from} ${causesStage ? '==>|decides|' : '-->'} ${to}`,
  );
  return ['flowchart LR', ...groups, ...arrows, `  classDef late stroke:${LATE},fill:${LATE_FILL},color:#000`].join(
    '\n',
  );
}

export async function toSvg(picture: Picture): Promise<string> {
  const { instance } = require('@viz-js/viz') as typeof import('@viz-js/viz');
  return (await instance()).renderString(toDot(picture), { format: 'svg' }).trimEnd();
}
