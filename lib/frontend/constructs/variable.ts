import { Construct, type IConstruct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { reference } from '../../expr/syntax/build';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { isKnown } from '../../expr/values';
import { convert } from '../../expr/values/convert';
import { EvaluationError, resultOrFailure } from '../../expr/values/evaluation-error';
import { parseType } from '../../expr/values/parse-type';
import { DYNAMIC, type Type } from '../../expr/values/type';
import type { Value } from '../../expr/values/value';
import { attemptConstant } from '../../program/constants';
import type { ConditionRecord, VariableRecord } from '../../program/program';
import type { Condition } from './options';
import { checkedScope, enclosingStack, nameIn } from './placement';
import { checkOptions, fixedFlag, fixedText, reporterFor, type Report } from './problems';
import { readConditions } from './read-options';
import { toExpr } from './tokens/input';
import { tokenOf } from './tokens/token';
import type { Input, Token } from './tokens/types';
import type { TypeOf } from './tokens/variable-type';

export interface VariableProps<Value, Text extends string> {
  /** As in HCL, such as `'list(string)'`. The type of `value` follows from it. Without one it takes any value, and `--var` gives it text. */
  readonly type?: Text;
  /** Without one, a value must be given at deploy. It cannot hold a token. */
  readonly default?: NoInfer<Input<Value>> | null;
  /** Hides it, and whatever is made from it, in plans and outputs. */
  readonly sensitive?: boolean;
  /** Its value reaches no plan and no state, and must be given again to apply a saved round. */
  readonly ephemeral?: boolean;
  readonly description?: string;
  /** The warning that the engine prints when the variable is given a value. */
  readonly deprecated?: string;
  /** With false, a null becomes the default. */
  readonly nullable?: boolean;
  readonly validations?: (value: NoInfer<Token<Value>>) => readonly Condition[];
  /** Its name for `--var` and `TF_VAR_`. @default its construct path, joined with `_` */
  readonly logicalId?: string;
}

const PROPS = [
  'type',
  'default',
  'sensitive',
  'ephemeral',
  'description',
  'deprecated',
  'nullable',
  'validations',
  'logicalId',
];
const RESERVED = [
  'count',
  'for_each',
  'source',
  'version',
  'providers',
  'provider',
  'lifecycle',
  'depends_on',
  'locals',
];
const variables = new WeakMap<IConstruct, VariableRecord>();

export function variableRecordOf(construct: IConstruct): VariableRecord | undefined {
  return variables.get(construct);
}

export type Chosen<Given, Text extends string> = [Given] extends [never] ? TypeOf<Text> : Given;

/** An input of the stack, given when it is planned. Inside a repeat it is still one variable. */
export class Variable<
  Given = never,
  /** @ts-ignore The compiler cannot see that `TypeOf` is covariant. */
  const out Text extends string = string,
> extends Construct {
  readonly value: Token<Chosen<Given, Text>>;

  constructor(scope: Construct, id: string, given: VariableProps<NoInfer<Chosen<Given, Text>>, Text>) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const props: Partial<typeof given> = checkOptions(given, PROPS, 'the props of a Variable', report) ? given : {};
    const stack = enclosingStack(this);
    const name = nameIn(stack, this, props.logicalId, report);
    if (RESERVED.includes(name)) report(`The engine reserves the variable name "${name}".`, 'Choose another id.');
    const typeText = fixedText(props.type, "A variable's type", report);
    const type = readType(typeText ?? 'any', report);
    const sensitive = fixedFlag(props.sensitive, 'sensitive', report);
    const validations: ConditionRecord[] = [];
    const fallback = props.default === undefined ? undefined : toExpr(props.default, site, 'default');
    const record: VariableRecord = {
      kind: 'variable',
      repeat: undefined,
      path: this.node.path,
      caller: undefined,
      given: undefined,
      stack,
      name,
      address: `var.${name}`,
      typeText,
      type,
      default: fallback && readDefault(fallback, type, sensitive, report),
      sensitive,
      description: fixedText(props.description, 'A description', report),
      ephemeral: fixedFlag(props.ephemeral, 'ephemeral', report),
      deprecated: fixedText(props.deprecated, 'deprecated', report),
      nullable: fixedFlag(props.nullable, 'nullable', report),
      validations,
      site,
    };
    variables.set(this, record);
    this.value = tokenOf(reference(record, '', { type, sensitive }));
    if (typeof props.validations === 'function') {
      validations.push(...readConditions(props.validations(this.value), 'validations', site, report));
    } else if ('validations' in props && (props.validations as unknown) !== undefined) {
      report('validations must be a function of the value.', 'Write it as (value) => [{ condition, message }].');
    }
  }
}

export function readType(text: string, report: Report): Type {
  const type = resultOrFailure(() => parseType(text));
  if (!(type instanceof EvaluationError)) return type;
  report(type.message, type.fix);
  return DYNAMIC;
}

function firstInvalidIn(expr: Expr): Diagnostic | undefined {
  const [first] = postOrder([expr], (node) => has(node, Trait.invalid));
  return first?.kind === 'invalid' ? first.diagnostic : undefined;
}

export function readDefault(expr: Expr, type: Type, sensitive: boolean | undefined, report: Report): Value | undefined {
  const value = attemptConstant(expr);
  const problem = value instanceof EvaluationError ? value : firstInvalidIn(expr);
  if (problem) {
    const cause = sensitive && problem instanceof EvaluationError ? problem.redacted : problem.message;
    report(`The default cannot be used. ${cause}`, problem.fix);
    return undefined;
  }
  if (value instanceof EvaluationError || !isKnown(value)) {
    report(
      "A variable's default must be plain data, with no token in it.",
      'Write the value out. To fall back on a token, give default: null and read value.orElse(token).',
    );
    return undefined;
  }
  const converted = resultOrFailure(() => convert(value, type));
  if (converted instanceof EvaluationError) {
    const cause = sensitive ? converted.redacted : converted.message;
    report(`The default does not fit the variable's type. ${cause}`, 'Change the default or the type.');
  }
  return value;
}
