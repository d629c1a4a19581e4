import type { Expr } from '../../expr/syntax/node';

/** What differs between explaining a program and explaining plain HCL. */
export interface Wording {
  readonly loop: string;
  readonly filter: string;
  /** Makes the length of any collection known. `readAt` is the line that reads the length. */
  readonly stateLength: (collection: string | undefined, readAt: string | undefined) => string;
  /** Makes the keys of any repeat known. */
  readonly chooseKeys: string;
  readonly flattenOnce: string;
  readonly excludeSeparator: string | undefined;
  readonly freeDataSource: string;
  /** Settles a test for null. */
  readonly ruleOutNull: ((subject: string | undefined, testedAt: string | undefined) => string) | undefined;
}

export const ADDED_UP = 'This number is the total over all instances of the repeats or modules around it.';

const CHOOSE_KEYS = 'Make the keys, and any test that picks among them, from values that you choose';

export const PROGRAM: Wording = {
  loop: 'map()',
  filter: 'filter()',
  stateLength: (collection, readAt = 'that line') =>
    `If you know how many there will be, say so with .assume({ length: n }) on ${collection ?? `what is counted at ${readAt}`}.`,
  chooseKeys: `${CHOOSE_KEYS}, with the late ones as values: { web: web.id }. If you know only how many there will be, use count() over .assume({ length: n }).`,
  flattenOnce: 'Use flat() or flatMap(), which flatten one level only, and so do not need the values.',
  excludeSeparator: 'Or say that no item holds the separator, with .assume({ excludes }) on the list.',
  freeDataSource:
    'Remove every reference to a resource from the arguments of the data source, from its provider and from its dependsOn.',
  ruleOutNull: (subject, testedAt = 'that line') =>
    `If it is never null, say so with .assume({ notNull: true }) on ${subject ?? `what is tested at ${testedAt}`}.`,
};

export const HCL: Wording = {
  loop: 'a for expression or a splat',
  filter: 'a for expression that filters',
  stateLength: (_, readAt = 'that line') =>
    `If you know how many there will be, write that number, or pass it in a variable, in place of length() at ${readAt}.`,
  chooseKeys: `${CHOOSE_KEYS}, with the late ones as values: { web = aws_instance.web.id }. If you know only how many there will be, use count with that number.`,
  flattenOnce: 'Use concat(lists...), which flattens one level only, and so does not need the values.',
  excludeSeparator: undefined,
  ruleOutNull: undefined,
  freeDataSource:
    'Remove every reference to a resource from the arguments and depends_on of the data source, and from the depends_on of any module around it.',
};

/** A value is never shown, since it may be a secret. */
export function nameOfStep(expr: Expr, { loop, filter }: Wording): string | undefined {
  switch (expr.kind) {
    case 'literal':
      return 'a constant';
    case 'tuple':
      return `a list of ${expr.items.length}`;
    case 'object':
      return `a map of ${expr.values.length}`;
    case 'assume':
      return `assume({ ${Object.keys(expr.claim).join(', ')} })`;
    case 'call':
      return expr.name ? `${expr.name}()` : undefined;
    case 'for':
      return expr.condition ? filter : expr.key ? 'keyed by its items' : loop;
    case 'operation':
      return `the operator ${expr.operator === 'negate' ? '-' : expr.operator}`;
    case 'index':
      return 'an item or a field';
    case 'conditional':
      return 'a condition';
    case 'template':
      return 'a template';
    case 'raw':
      return 'a raw expression';
    default:
      return undefined;
  }
}
