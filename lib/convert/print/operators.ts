import { BOOL, isPrimitive as isPrimitiveType, NUMBER } from '../../codegen/infer/types';
import { isNull, type Conditional, type Expr, type Operation, type Operator } from '../../expr/syntax/node';
import { isPrimitive, kindOf } from '../../frontend/constructs/tokens/methods/kind';
import { declarationOf, localOf } from '../../program/records';
import { literalCode, tokenCode, type Code } from './code';
import { asToken, receiver, typeOf, type Context } from './context';

const METHODS: Readonly<Record<Exclude<Operator, '==' | '!='>, string>> = {
  ...{ '+': 'plus', '-': 'minus', '*': 'times', '/': 'dividedBy', '%': 'modulo', negate: 'negate' },
  ...{ '<': 'lessThan', '<=': 'atMost', '>': 'greaterThan', '>=': 'atLeast', '&&': 'and', '||': 'or', '!': 'not' },
};

export function printOperation(context: Context, { operator, operands }: Operation): Code {
  const [left, right] = operands as [Expr, Expr?];
  if (operator === 'negate' && left.kind === 'literal' && typeof left.value === 'number')
    return literalCode(-left.value);
  if (operator === '==' || operator === '!=') return printComparison(context, operator, left, right ?? left);
  const wanted = ['&&', '||', '!'].includes(operator) ? BOOL : NUMBER;
  const subject = receiver(context, left, wanted).text;
  const other = right && context.print(right, wanted).text;
  // The engine makes a bool of either side. A conditional, which `and` and `or` are, would make a string of both.
  const mayBeText = right && wanted === BOOL && typeOf(context, right).kind !== 'bool';
  return tokenCode(
    `${subject}.${METHODS[operator]}(${mayBeText ? `${context.use('Fn')}.tobool(${other ?? ''})` : (other ?? '')})`,
  );
}

function printComparison(context: Context, operator: '==' | '!=', left: Expr, right: Expr): Code {
  const [first, second] = left.kind === 'literal' ? [right, left] : [left, right];
  const subject = receiver(context, first, typeOf(context, second)).text;
  if (operator === '==' && isNull(second)) return tokenCode(`${subject}.isNull()`);
  const other = context.print(second, typeOf(context, first)).text;
  // `equals` is the engine's `==` only if it sees that one side is a primitive. Otherwise it compares by content.
  if ([first, second].some((side) => isPlainlyPrimitive(context, side)))
    return tokenCode(`${subject}.${operator === '==' ? 'equals' : 'notEquals'}(${other})`);
  return tokenCode(`${subject}.isIdenticalTo(${other})${operator === '==' ? '' : '.not()'}`);
}

function isPlainlyPrimitive(context: Context, expr: Expr): boolean {
  if (expr.kind === 'operation') return expr.operator !== '&&' && expr.operator !== '||';
  if (expr.kind === 'bound') return expr.binder.kind !== 'loop' && expr.part === 'key';
  if (expr.kind !== 'reference') return expr.kind !== 'conditional' && isPrimitive(kindOf(expr));
  const [local, variable] = [localOf(expr.target), declarationOf(expr.target)];
  if (local) return isPlainlyPrimitive(context, local.value);
  if (variable?.kind !== 'variable') return expr.attribute === 'terraform.workspace';
  const isWrapped =
    context.module !== context.source.root && (variable.sensitive === true || variable.validations.length > 0);
  return !isWrapped && isPrimitive(kindOf(expr));
}

export function printConditional(context: Context, expr: Conditional): Code {
  const { condition, whenTrue, whenFalse } = expr;
  const types = [whenTrue, whenFalse].map((branch) => typeOf(context, branch));
  // The engine makes a string of the other branch in silence, and `ifElse` wants that said.
  const isMixed = types.every(isPrimitiveType) && types.filter(({ kind }) => kind === 'string').length === 1;
  const subject = asToken(context, context.print(condition, BOOL)).text;
  const branches = [whenTrue, whenFalse].map((branch, at) => {
    const { text } = context.print(branch);
    return isMixed && types[at]?.kind !== 'string' ? `${context.use('Fn')}.tostring(${text})` : text;
  });
  return tokenCode(`${subject}.ifElse(${branches.join(', ')})`);
}
