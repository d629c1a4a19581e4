import type { ts } from '@ts-morph/common';
import type { Embedding } from '../embedding';
import type { Problem } from '../problem';
import type { TokenTypes } from '../token-types';

export interface Context {
  readonly types: TokenTypes;
  readonly strings: Embedding;
}

export type Rule = (node: ts.Node, context: Context) => Problem | undefined;

/** The start of a sentence on why the expression has no value yet. */
export function describe(expression: ts.Expression, { types }: Context): string {
  const facts = types.factsOf(expression);
  const text = expression.getText();
  const subject = text.length > 60 || /[\n`]/.test(text) ? 'This value' : `\`${text}\``;
  if (!facts) return `${subject} embeds a token`;
  return `${subject} ${facts.certain ? 'is' : 'may be'} a token`;
}

export function kindOf(expression: ts.Expression, { types }: Context): 'token' | 'string' {
  return types.factsOf(expression) ? 'token' : 'string';
}
