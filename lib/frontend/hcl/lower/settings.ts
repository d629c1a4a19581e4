import { formatAddress, type Key } from '../../../address/address';
import type { Expr } from '../../../expr/syntax/node';
import { convert } from '../../../expr/values/convert';
import { EvaluationError, resultOrFailure } from '../../../expr/values/evaluation-error';
import { BOOL, STRING, type Type } from '../../../expr/values/type';
import type { Value } from '../../../expr/values/value';
import { constantOf } from '../../../program/constants';
import type { SyntaxBody } from '../read/syntax';

/** An argument that the engine reads before it evaluates anything. Undefined if it is absent or no constant. */
function settingOf(body: SyntaxBody | undefined, name: string, type: Type): Value | undefined {
  const expr = body?.attributes.get(name)?.expr;
  const value = expr && constantOf(expr);
  const converted = value && resultOrFailure(() => convert(value, type));
  return converted instanceof EvaluationError ? undefined : converted;
}

export function textOf(body: SyntaxBody | undefined, name: string): string | undefined {
  const value = settingOf(body, name, STRING);
  return value?.kind === 'string' ? value.value : undefined;
}

export function flagOf(body: SyntaxBody | undefined, name: string): boolean | undefined {
  const value = settingOf(body, name, BOOL);
  return value?.kind === 'bool' ? value.value : undefined;
}

/** The items of an argument that is written as a list, such as `depends_on`. */
export function itemsIn(body: SyntaxBody | undefined, name: string): readonly Expr[] {
  const expr = body?.attributes.get(name)?.expr;
  return expr?.kind === 'tuple' ? expr.items : [];
}

/** The names and keys of a traversal such as `aws_vpc.main[0].id`. A key that is an expression stays one. */
export function stepsOf(expr: Expr | undefined): (Key | Expr)[] {
  const steps: (Key | Expr)[] = [];
  let start = expr;
  for (; start?.kind === 'index'; start = start.collection) {
    const { key } = start;
    steps.unshift(
      key.kind === 'literal' && (typeof key.value === 'string' || typeof key.value === 'number') ? key.value : key,
    );
  }
  // Terraform 0.11 had these in quotation marks, which the engine still takes.
  if (start?.kind === 'literal' && typeof start.value === 'string') return start.value.split('.');
  return start?.kind === 'reference' ? [start.attribute, ...steps] : [];
}

/** `aws.west` or `tags.Name`, as it would be written. */
export function pathOf(expr: Expr | undefined): string {
  return stepsOf(expr).reduce<string>((path, step) => {
    if (typeof step === 'object') return path;
    const isName = typeof step === 'string' && /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u.test(step);
    return isName ? `${path}${path && '.'}${step}` : formatAddress({ resource: path, key: step });
  }, '');
}

/** The members of an object as they are written, or of a list of objects. Nothing is evaluated: they may be bare references. */
export function entriesOf(expr: Expr | undefined): (readonly [string, Expr])[] {
  if (expr?.kind === 'tuple') return expr.items.flatMap(entriesOf);
  if (expr?.kind !== 'object') return [];
  return expr.values.flatMap((value, at) => {
    const key = expr.keys[at];
    return typeof key === 'string' ? [[key, value] as const] : [];
  });
}
