import type { Cause } from '../analysis/waits/causes';
import { error, type Diagnostic } from '../diagnostics/diagnostic';
import type { Expr } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, membersOf } from '../expr/values';
import type { Unknown, Value } from '../expr/values/value';
import type { RepeatRecord } from '../program/program';
import { declarationOf } from '../program/records';
import type { Placeholder, Placeholders } from './placeholders';

/** A value that a count cannot do without. */
export interface Missing {
  readonly value: Unknown;
  readonly placeholder: Placeholder;
  /** The step that needs it, or none if it is the repeat's source itself. */
  readonly user: Placeholder | undefined;
  /** It is a member of a collection that the step was given. */
  readonly isMember: boolean;
}

export interface Unresolved {
  readonly repeat: RepeatRecord;
  readonly missing: readonly Missing[];
}

const MOST_NAMED = 6;

/** Follows an unknown back to the attributes, variables and function calls that it is made from. */
export function findMissing(source: Value, placeholders: Placeholders, causes: readonly Cause[]): Missing[] {
  const found: Missing[] = [];
  const seen = new Set<Value>();
  const pending = [{ value: source, user: undefined as Placeholder | undefined, isMember: false }];
  for (const { value, user, isMember } of pending) {
    if (isKnown(value) || seen.has(value)) continue;
    seen.add(value);
    if (isSequence(value) || isMapping(value)) {
      for (const member of membersOf(value)) pending.push({ value: member, user, isMember: true });
    }
    const placeholder = placeholders.of(value);
    if (!placeholder || value.kind !== 'unknown') continue;
    const isOpaque =
      (placeholder.node.kind === 'call' || placeholder.node.kind === 'raw') && placeholder.operands.every(isKnown);
    if (placeholder.source ?? isOpaque) found.push({ value, placeholder, user, isMember });
    for (const operand of placeholder.operands) pending.push({ value: operand, user: placeholder, isMember: false });
  }
  // The values of a map go into it as well as its keys, but synthesis knows which of them decide the count.
  const deciding = new Set(causes.map((cause) => cause.label.replace(/^[^:]*:/, '')));
  const needed = found.filter(
    ({ placeholder }) => !placeholder.source || deciding.has(labelOf(placeholder.source.node)),
  );
  return needed.length > 0 ? needed : found;
}

function labelOf(node: Expr & { kind: 'reference' }): string {
  return [declarationOf(node.target)?.address, node.attribute].filter(Boolean).join('.');
}

export function explainMissing({ repeat, missing }: Unresolved): Diagnostic {
  const distinct = [...new Map(missing.map(({ placeholder }) => [placeholder.text, placeholder])).values()];
  const shown = distinct.slice(0, MOST_NAMED);
  const more = distinct.length > shown.length ? `, and ${distinct.length - shown.length} more` : '';
  const pairs = shown
    .filter((one) => one.source)
    .map(({ text }) => `['${text.replace('[*]', '').replace(/['\\]/g, '\\$&')}', value]`);
  const functions = new Set(
    shown.flatMap(({ node }) => (node.kind === 'call' ? `${node.name}: (...args) => value` : [])),
  );
  const options = [
    ...(pairs.length > 0 ? [`given: [${pairs.join(', ')}]`] : []),
    ...(functions.size > 0 ? [`functions: { ${[...functions].join(', ')} }`] : []),
  ];
  return error(
    repeat.site,
    `The ${repeat.kind} "${repeat.path}" needs a value that was not given: ${shown.map((one) => one.text).join(', ')}${more}.`,
    options.length > 0
      ? `Give it, by its token or its address: simulate(stack, { ${options.join(', ')} }).`
      : 'Keep that token in a constant, and give it: simulate(stack, { given: [[token, value]] }).',
  );
}
