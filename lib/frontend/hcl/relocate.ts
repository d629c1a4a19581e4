import { Cursor, HclSyntaxError, type NameSpan } from '../../expr/parse/cursor';
import { ExpressionParser } from '../../expr/parse/expression';
import { quote } from '../../expr/syntax/quote';
import { readNative } from './read/native';
import { SourceFile } from './read/syntax';

/** How a copy of a file differs in its place from the original. */
export interface Relocation {
  /** The original's `path.module`, if the copy's is another. */
  readonly modulePath: string | undefined;
  /** What stands in front of each absolute path while the engine works on the copy. */
  readonly prefix: string;
}

const MAY_READ_PLACE = /abspath|fileset|\bpath\b/;
const MODULE_PATH = /^path\s*\.\s*module(?![\p{ID_Continue}-])/u;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

/** The text of a configuration file that has the same values in another place. Every line keeps its number. */
export function relocate(file: string, text: string, relocation: Relocation): string {
  if (!MAY_READ_PLACE.test(text)) return text;
  if (!file.endsWith('.json'))
    return rewrite(text, relocation, (onName) => readNative(new SourceFile(file, text), onName));
  return text.replace(JSON_STRING, (written) => {
    if (!MAY_READ_PLACE.test(written)) return written;
    const template = JSON.parse(written) as string;
    try {
      return JSON.stringify(
        rewrite(template, relocation, (onName) =>
          new ExpressionParser(new Cursor(template, undefined, onName)).template(),
        ),
      );
    } catch (thrown) {
      // Then it is one of the strings that the engine takes as they are, such as a description.
      if (thrown instanceof HclSyntaxError) return written;
      throw thrown;
    }
  });
}

type Edit = readonly [start: number, end: number, text: string];

function rewrite(text: string, relocation: Relocation, parse: (onName: (span: NameSpan) => void) => unknown): string {
  // The parser reads some places twice.
  const edits = new Map<number, Edit>();
  parse((span) => {
    for (const edit of editsFor(span, text, relocation)) edits.set(edit[0], edit);
  });
  return [...edits.values()]
    .sort(([one], [other]) => other - one)
    .reduce((edited, [start, end, replacement]) => {
      const lineBreaks = edited.slice(start, end).replace(/[^\n]/g, '');
      return edited.slice(0, start) + replacement + lineBreaks + edited.slice(end);
    }, text);
}

function editsFor(
  { name, start, end, argumentsStart }: NameSpan,
  text: string,
  { modulePath, prefix }: Relocation,
): Edit[] {
  if (argumentsStart === undefined) {
    const written = name === 'path' ? MODULE_PATH.exec(text.slice(start, start + 100))?.[0] : undefined;
    return written && modulePath !== undefined ? [[start, start + written.length, `(${quote(modulePath)})`]] : [];
  }
  const around = (opening: string, closing: string): Edit[] => [
    [start, argumentsStart, opening],
    [end - 1, end, closing],
  ];
  if (name === 'abspath') return around('trimprefix(abspath(', `), ${quote(prefix)})`);
  if (name !== 'fileset') return [];
  // The files of the real folder, where there are no links and no added files.
  const call = `fileset(trimprefix(abspath(given[0]), ${quote(prefix)}), given[1])`;
  return around('[for given in [[', `]] : ${call}][0]`);
}
