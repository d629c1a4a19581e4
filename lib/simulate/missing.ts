import type { Cause } from '../analysis/waits/causes';
import { error, type Diagnostic } from '../diagnostics/diagnostic';
import type { Expr } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, membersOf } from '../expr/values';
import type { Unknown, Value } from '../expr/values/value';
import type { RepeatRecord, VariableRecord } from '../program/program';
import { declarationOf } from '../program/records';
import type { Placeholder, Placeholders } from './placeholders';

/** A value that a count cannot do without. */
export interface Missing {
  readonly value: Unknown;
  readonly placeholder: Placeholder;
  /** The step that needs it, or none if it is the repeat's source itself. */
  readonly consumer: Placeholder | undefined;
  /** It is a member of a collection that the step was given. */
  readonly isMember: boolean;
}

export interface Unresolved {
  readonly repeat: RepeatRecord;
  /** As a message starts. */
  readonly subject: string;
  readonly missing: readonly Missing[];
}

/** What the user called, and so how they give a value. */
export type Caller = 'simulate' | 'simulateRoot' | 'command';

const MOST_NAMED = 6;
/** These take expressions and not values, so no stand-in could do their work. */
const CATCHING = new Set(['try', 'can']);

/** Follows an unknown back to the attributes, variables and function calls that it is made from. */
export function findMissing(source: Value, placeholders: Placeholders, causes: readonly Cause[]): Missing[] {
  const found: Missing[] = [];
  const seen = new Set<Value>();
  const pending = [{ value: source, consumer: undefined as Placeholder | undefined, isMember: false }];
  for (const { value, consumer, isMember } of pending) {
    if (isKnown(value) || seen.has(value)) continue;
    seen.add(value);
    if (isSequence(value) || isMapping(value)) {
      for (const member of membersOf(value)) pending.push({ value: member, consumer, isMember: true });
    }
    const placeholder = placeholders.of(value);
    if (!placeholder || value.kind !== 'unknown') continue;
    const isOpaque =
      (placeholder.node.kind === 'call' || placeholder.node.kind === 'raw') && placeholder.operands.every(isKnown);
    if (
      placeholder.source ??
      (isOpaque || (placeholder.node.kind === 'reference' && placeholder.operands.length === 0))
    )
      found.push({ value, placeholder, consumer, isMember });
    for (const operand of placeholder.operands)
      pending.push({ value: operand, consumer: placeholder, isMember: false });
  }
  // The values of a map go into it as well as its keys, but synthesis knows which of them decide the count.
  const deciding = new Set(causes.map((cause) => cause.label.replace(/^[^:]*:/, '')));
  // A whole resource is an operand of each step that reads it from a list, whichever attribute is read.
  const attributes = found.filter(({ placeholder }) => !isWholeBlock(placeholder));
  const needed = attributes.filter(
    ({ placeholder }) => !placeholder.source || deciding.has(labelOf(placeholder.source.node)),
  );
  return [needed, attributes].find(({ length }) => length > 0) ?? found;
}

const isWholeBlock = ({ source }: Placeholder): boolean =>
  source?.node.attribute === '' && source.steps.length === 0 && source.node.target.kind !== 'variable';

function labelOf(node: Expr & { kind: 'reference' }): string {
  return [declarationOf(node.target)?.address, node.attribute].filter(Boolean).join('.');
}

export const explainMissing = ({ repeat, subject, missing }: Unresolved, caller: Caller): Diagnostic =>
  error(repeat.site, `${subject} needs a value that was not given: ${namesOf(missing)}.`, howToGive(missing, caller));

export const missingVariable = ({ name, site }: VariableRecord, caller: Caller): Diagnostic =>
  error(
    site,
    `var.${name} has no value and no default.`,
    caller === 'command'
      ? `Give it with --var ${name}=<value>, or with --var-file.`
      : `Give it: simulateRoot(folder, { variables: { ${/^[\w$]+$/.test(name) ? name : `'${name}'`}: value } }).`,
  );

const distinctIn = (missing: readonly Missing[]): Placeholder[] => [
  ...new Map(missing.map(({ placeholder }) => [placeholder.text, placeholder])).values(),
];

export function namesOf(missing: readonly Missing[]): string {
  const names = distinctIn(missing).map(({ text }) => text);
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  return names.length > 0 ? names.slice(0, MOST_NAMED).join(', ') + more : 'one that only the engine can compute';
}

export function howToGive(missing: readonly Missing[], caller: Caller): string {
  const shown = distinctIn(missing).slice(0, MOST_NAMED);
  if (shown.length > 0 && shown.every(isWholeBlock))
    return 'Only a state has all the attributes of a resource. Simulate with a state, or give the variable or the module output that it goes into.';
  const addresses = shown.filter((one) => one.source).map(({ text }) => text.replaceAll('[*]', ''));
  const calls = [
    ...new Set(shown.flatMap(({ node }) => (node.kind === 'call' && !CATCHING.has(node.name) ? node.name : []))),
  ];
  if (caller === 'command') {
    const flags = addresses.map((address) =>
      /^var\.[^.[]+$/.test(address)
        ? `--var ${address.slice(4)}=<value>`
        : `--given '${address.replaceAll("'", "'\\''")}=<json>'`,
    );
    return flags.length > 0
      ? `Give it with ${flags.join(' ')}, or take it from what is deployed with --state <file>.`
      : 'Only a test can give this value, with the option "functions".';
  }
  const pairs = addresses.map((address) => `['${address.replace(/['\\]/g, '\\$&')}', value]`);
  const functions = calls.map((name) => `${name.includes(':') ? `'${name}'` : name}: (...args) => value`);
  const options = [
    ...(pairs.length > 0 ? [`given: [${pairs.join(', ')}]`] : []),
    ...(functions.length > 0 ? [`functions: { ${functions.join(', ')} }`] : []),
  ];
  if (caller === 'simulateRoot')
    return options.length > 0
      ? `Give it: simulateRoot(folder, { ${options.join(', ')} }).`
      : 'Give the output or the attribute that it goes into.';
  return options.length > 0
    ? `Give it, by its token or its address: simulate(stack, { ${options.join(', ')} }).`
    : 'Keep that token in a constant, and give it: simulate(stack, { given: [[token, value]] }).';
}
