import { ts } from '@ts-morph/common';
import { leadsToThrow } from '../guards';
import { problemAt } from '../problem';
import { argumentsText, isNot, isOperation, methodCall, operatorOf, returnedBy, unwrap } from '../syntax';
import { truthMisleads } from '../token-types';
import { type Context, describe, type Rule } from './rule';

const PREDICATE_METHODS = new Set(['filter', 'find', 'findLast', 'findIndex', 'findLastIndex', 'some', 'every']);
const ASSERTION = /^(?:console\.assert|assert(?:\.strict)?(?:\.ok)?)$/;

/** Code that tests an expression's truth, and the same code written with a boolean token. */
interface TruthTest {
  readonly tested: ts.Expression;
  readonly shown: ts.Node;
  readonly rewrite: (test: string) => string;
  /** It only refuses a falsy value, and chooses nothing. */
  readonly validates?: boolean;
}

export const condition: Rule = (node, context) => {
  const truthTest = truthTestOf(node, context);
  if (!truthTest) return undefined;
  const { shown, rewrite } = truthTest;
  const tested = decidingOperand(truthTest.tested);
  if (context.types.isHandle(tested)) {
    const message = 'What count(), forEach() or when() returns is always truthy, even if there are no instances.';
    // Quoting a whole call would put one repeat inside the arguments of another.
    const handle = ts.isCallExpression(tested) ? `${tested.expression.getText()}(…)` : tested.getText();
    return problemAt(shown, 'token', message, rewrite(`${handle}.length.greaterThan(0)`));
  }
  if (isOnlyTokens(tested, context)) {
    const message = `${describe(tested, context)}, so it is never empty, whatever its value turns out to be.`;
    return problemAt(shown, 'string', message, rewrite(wholeTest(truthTest.tested, context)));
  }
  const facts = context.types.factsOf(tested);
  if (!facts || !truthMisleads(facts)) return undefined;
  // Refusing an empty Input is right for a plain value, and rightly lets a token pass.
  if (truthTest.validates && !facts.certain && !facts.holds(ts.TypeFlags.BooleanLike)) return undefined;
  const message = `${describe(tested, context)}, which is always truthy, whatever its value turns out to be.`;
  const presence = facts.optional ? `, or ${tested.getText()} !== undefined to test for presence` : '';
  return problemAt(shown, 'token', message, rewrite(wholeTest(truthTest.tested, context)) + presence);
};

export const fallback: Rule = (node, context) => {
  if (!isOperation(node, '??', '??=')) return undefined;
  const facts = context.types.factsOf(node.left);
  if (!facts || facts.optional || !(facts.certain || facts.holds(ts.TypeFlags.Null))) return undefined;
  const message = `${describe(node.left, context)}, which is never null in JavaScript, so the fallback is not used.`;
  const replacement = `${assigned(node)}${context.types.lift(node.left)}.orElse(${node.right.getText()})`;
  return problemAt(node, 'token', message, replacement);
};

export const predicate: Rule = (node, { types }) => {
  const call = methodCall(node);
  if (!call || !ts.isCallExpression(node) || !PREDICATE_METHODS.has(call.method)) return undefined;
  const [callback] = node.arguments;
  const items = types.itemsOf(call.receiver);
  if (!callback || !items) return undefined;

  const isBoolean = callback.getText() === 'Boolean';
  const signatures = types.checker.getTypeAtLocation(callback).getCallSignatures();
  const results = ts.isFunctionLike(callback)
    ? returnedBy(callback).map((returned) => types.factsOf(decidingOperand(returned)))
    : (isBoolean ? [items] : signatures.map((signature) => signature.getReturnType())).map((type) =>
        types.factsOfType(type),
      );
  if (!results.some((facts) => facts && truthMisleads(facts))) return undefined;
  const message = `The callback of a plain array's ${call.method}() returns a token, which is always truthy.`;
  const method = call.method.startsWith('find') ? 'find' : call.method;
  const test = isBoolean ? '(item) => …' : argumentsText(node);
  return problemAt(node, 'token', message, `token(${call.receiver.getText()}).${method}(${test})`);
};

function truthTestOf(node: ts.Node, context: Context): TruthTest | undefined {
  if (ts.isIfStatement(node)) {
    const rewrite = (test: string): string => `when(scope, 'id', ${test}, (scope) => …)`;
    return { tested: node.expression, shown: node.expression, rewrite };
  }
  if (ts.isWhileStatement(node) || ts.isDoStatement(node) || ts.isForStatement(node)) {
    const tested = ts.isForStatement(node) ? node.condition : node.expression;
    const rewrite = (test: string): string =>
      `count(scope, 'id', n, (scope, i) => …), or when(scope, 'id', ${test}, …)`;
    return tested && { tested, shown: tested, rewrite };
  }
  if (ts.isConditionalExpression(node)) {
    const rewrite = (test: string): string => `${test}.ifElse(${node.whenTrue.getText()}, ${node.whenFalse.getText()})`;
    return { tested: node.condition, shown: node, rewrite };
  }
  if (isNot(node)) {
    return { tested: node.operand, shown: node, rewrite: (test) => `${test}.not()`, validates: leadsToThrow(node) };
  }
  if (ts.isCallExpression(node) && ASSERTION.test(node.expression.getText()) && node.arguments[0]) {
    const rewrite = (test: string): string =>
      `lifecycle: { preconditions: [{ condition: ${test}, message: … }] } on a resource`;
    return { tested: node.arguments[0], shown: node, rewrite, validates: true };
  }
  if (ts.isCallExpression(node) && node.expression.getText() === 'Boolean' && node.arguments[0]) {
    return { tested: node.arguments[0], shown: node, rewrite: (test) => test };
  }
  if (isOperation(node, '&&', '||', '&&=', '||=')) {
    return { tested: node.left, shown: node, rewrite: (test) => assigned(node) + rewriteLogic(node, test, context) };
  }
  return undefined;
}

function rewriteLogic(node: ts.BinaryExpression, test: string, { types }: Context): string {
  const isAnd = operatorOf(node).startsWith('&&');
  const right = node.right.getText();
  const givesBoolean =
    types.is(node.right, ts.TypeFlags.BooleanLike) || types.factsOf(node.right)?.holds(ts.TypeFlags.BooleanLike);
  if (givesBoolean) return `${test}.${isAnd ? 'and' : 'or'}(${right})`;
  if (isAnd && ts.isNewExpression(node.right)) return `when(scope, 'id', ${test}, (scope) => ${right})`;
  return isAnd ? `${test}.ifElse(${right}, null)` : `${test}.ifElse(${node.left.getText()}, ${right})`;
}

/** A string with text of its own is truthy whatever its tokens hold. One with none only seems so. */
function isOnlyTokens(expression: ts.Expression, { strings }: Context): boolean {
  const hasNoText = (made: ts.Expression): boolean =>
    ts.isTemplateExpression(made)
      ? !made.head.text && made.templateSpans.every(({ literal }) => !literal.text)
      : ts.isCallExpression(made) && made.expression.getText() === 'String';
  return strings.embeds(expression) && strings.isAlways(expression, hasNoText);
}

/** The left of `&&` and `||` is reported at its own operator. */
function decidingOperand(expression: ts.Expression): ts.Expression {
  const node = unwrap(expression);
  return isOperation(node, '&&', '||') ? decidingOperand(node.right) : expression;
}

/** A boolean token that says what JavaScript's test of the value would have said. */
function wholeTest(expression: ts.Expression, context: Context): string {
  const node = unwrap(expression);
  if (isOperation(node, '&&', '||')) {
    const method = operatorOf(node) === '&&' ? 'and' : 'or';
    return `${wholeTest(node.left, context)}.${method}(${wholeTest(node.right, context)})`;
  }
  const facts = context.types.factsOf(node);
  const lifted = context.types.lift(node);
  if (!facts) {
    const [span, ...more] = ts.isTemplateExpression(node) ? node.templateSpans : [];
    if (!isOnlyTokens(node, context)) return lifted;
    const isFlag = span && more.length === 0 && context.types.factsOf(span.expression)?.holds(ts.TypeFlags.BooleanLike);
    return isFlag ? wholeTest(span.expression, context) : `${lifted}.isEmpty().not()`;
  }
  const { holds, optional } = facts;
  if (holds(ts.TypeFlags.BooleanLike)) {
    const present = optional ? `token(${node.getText()} ?? false)` : lifted;
    return holds(ts.TypeFlags.Null) ? `${present}.orElse(false)` : present;
  }
  if (holds(ts.TypeFlags.Null)) return `${lifted}.isNull().not()`;
  return holds(ts.TypeFlags.NumberLike) ? `${lifted}.notEquals(0)` : `${lifted}.isEmpty().not()`;
}

function assigned(node: ts.BinaryExpression): string {
  return operatorOf(node).endsWith('=') ? `${node.left.getText()} = ` : '';
}
