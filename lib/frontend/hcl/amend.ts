import type { FileSite } from '../../diagnostics/site';
import { readFile } from './read/file';
import { nested, type SyntaxBlock } from './read/syntax';

/** Changes to a module that no override file can make. */
export interface Amendments {
  /** The names of the outputs that lose their preconditions. */
  readonly outputs: string[];
  /** The `to` of each import block that is left out, as it is written. */
  readonly imports: string[];
  /** A new expression for `enabled`, by a block's type and labels, as in `resource.aws_vpc.main`. */
  readonly enabled: Map<string, string>;
}

/** A block or an argument, and what takes its place, if anything does. */
type Edit = readonly [site: FileSite, replacement?: string];

/** The text of a configuration file with the amendments. Every other line keeps its number. */
export function amend(file: string, text: string, amendments: Amendments): string {
  const isJson = file.endsWith('.json');
  const edits = readFile(file, 'configuration').blocks.flatMap((block) => editsOf(block, amendments, isJson));
  return edits.reduceRight((edited, [{ start = 0, end = 0 }, replacement]) => {
    const [before, lineBreaks, after] = [
      edited.slice(0, start),
      edited.slice(start, end).replace(/[^\n]/g, ''),
      edited.slice(end),
    ];
    if (replacement !== undefined || !isJson) return before + (replacement ?? '') + lineBreaks + after;
    // In JSON a block is the value of a member, or an item of a list, which goes with one of its commas.
    if (/:\s*$/.test(before)) return `${before}[]${lineBreaks}${after}`;
    return /^\s*,/.test(after)
      ? before + lineBreaks + after.replace(',', '')
      : before.replace(/,(?=\s*$)/, '') + lineBreaks + after;
  }, text);
}

function editsOf(block: SyntaxBlock, { outputs, imports, enabled }: Amendments, isJson: boolean): Edit[] {
  const { type, labels, attributes } = block;
  if (type === 'output')
    return outputs.includes(labels.join()) ? nested(block, 'precondition').map(({ site }) => [site]) : [];
  if (type === 'import') return imports.includes(attributes.get('to')?.site.text ?? '') ? [[block.site]] : [];
  const expression = enabled.get([type, ...labels].join('.'));
  const written = nested(block, 'lifecycle')[0]?.attributes.get('enabled');
  if (expression === undefined || !written) return [];
  return [[written.site, isJson ? `"enabled": ${JSON.stringify(`\${${expression}}`)}` : `enabled = ${expression}`]];
}
