import type { StaticType } from '../../codegen/infer/types';
import { spansOf } from '../../expr/parse/spans';
import type { Expr } from '../../expr/syntax/node';
import { castText, keyText, tokenCode, type Code } from './code';
import { asToken, type Context } from './context';
import { withoutMarks } from './marks';

/** HCL converts a value wherever it must. So code is printed with no cast, and gets one if the compiler objects to it. */
export function marked(context: Context, print: () => Code, wanted?: StaticType): Code {
  return context.marks.around((cast) => {
    const code = print();
    return cast === 0
      ? code
      : tokenCode(`${asToken(context, code).text}.as<${cast === 1 ? castText(wanted) : 'any'}>()`);
  });
}

export const entryText = (name: string, { text }: Code): string =>
  withoutMarks(text) === name ? text : `${keyText(name)}: ${text}`;

/** The members of a list or an object between their brackets, each below its comments. `spans` says where they were. */
export function membersText(
  { comments, file, source }: Context,
  brackets: '[]' | '{}',
  members: readonly (() => string | undefined)[],
  spans: ReturnType<typeof spansOf>,
): string {
  const written = members.map((print, at) => {
    const [text, span] = [print(), spans?.members[at]];
    if (text === undefined || !file || !spans || !span) return text;
    const ends = spans.members.map(({ end }) => end).filter((end) => end <= span.start);
    const starts = spans.members.map(({ start }) => start).filter((start) => start >= span.end);
    const above = ends.length > 0 ? '' : comments.between(file, spans.start, span.start);
    const own = comments.ofMember(file, span, Math.max(spans.start, ...ends), Math.min(spans.end, ...starts));
    return above + own ? `\n${above}${own}${text}` : text;
  });
  const texts = written.filter((text) => text !== undefined);
  const below = file && spans ? comments.between(file, spans.start, spans.end) : '';
  // The formatter keeps an object on several lines if it starts with a line break.
  const hadLines = file && spans && source.folders.textOf(file).slice(spans.start, spans.end).includes('\n');
  const opening = brackets === '{}' && hadLines && texts.length > 1 ? '\n' : '';
  return `${brackets.charAt(0)}${opening}${texts.join(', ')}${below && `\n${below}`}${brackets.charAt(1)}`;
}

export const listOfItems = (
  context: Context,
  tuple: Expr & { kind: 'tuple' },
  print: (item: Expr, at: number) => Code,
): Code => ({
  text: membersText(
    context,
    '[]',
    tuple.items.map((item, at) => () => print(item, at).text),
    spansOf(tuple),
  ),
  isToken: false,
});
