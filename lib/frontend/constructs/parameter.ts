import { CallSite } from '../../diagnostics/call-site';
import { error, refuse } from '../../diagnostics/diagnostic';
import { invalid } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { asParameter, validated } from '../../program/parameter';
import { checkOptions, fixedFlag, fixedText, type Report } from './problems';
import { readConditions } from './read-options';
import { toExpr } from './tokens/input';
import { tokenOf } from './tokens/token';
import type { Token } from './tokens/types';
import { readDefault, readType, type Chosen, type VariableProps } from './variable';

export type ParameterProps<Value, Text extends string> = Pick<
  VariableProps<Value, Text>,
  'type' | 'default' | 'nullable' | 'sensitive' | 'validations'
>;

const PROPS = ['type', 'default', 'nullable', 'sensitive', 'validations'];

/** Treats a prop of your own construct as a module treats a variable: gives it its default, converts it, and validates it. */
export function parameter<Given = never, const Text extends string = string>(
  given: unknown,
  props: ParameterProps<NoInfer<Chosen<Given, Text>>, Text> = {},
): Token<Chosen<Given, Text>> {
  const site = new CallSite(parameter);
  let problem: Expr | undefined;
  const report: Report = (message, fix) => void (problem ??= invalid(error(site, message, fix)));
  checkOptions(props, PROPS, 'the props of a parameter', refuse);
  const type = readType(fixedText(props.type, "A parameter's type", report) ?? 'any', report);
  const sensitive = fixedFlag(props.sensitive, 'sensitive', report);
  const fallback = props.default === undefined ? undefined : toExpr(props.default, site, 'default');
  if (given === undefined && !fallback) report('This parameter has no value and no default.', 'Give it either.');
  const value = asParameter(given === undefined ? undefined : toExpr(given, site), {
    type,
    sensitive,
    default: fallback && readDefault(fallback, type, sensitive, report),
    nullable: fixedFlag(props.nullable, 'nullable', report),
  });
  const validations = readConditions(props.validations?.(tokenOf(value)), 'validations', site, report);
  return tokenOf(problem ?? validated(value, validations));
}
