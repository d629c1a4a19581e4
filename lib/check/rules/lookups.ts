import { ts } from '@ts-morph/common';
import { problemAt } from '../problem';
import { isOperation, methodCall, operatorOf } from '../syntax';
import { describe, kindOf, type Rule } from './rule';

const ARITHMETIC = new Map([
  ['+', 'plus'],
  ['-', 'minus'],
  ['*', 'times'],
  ['/', 'dividedBy'],
  ['%', 'modulo'],
]);
const SEARCHES = new Set(['includes', 'indexOf', 'lastIndexOf', 'startsWith', 'endsWith']);

export const arithmetic: Rule = (node, context) => {
  if (!ts.isBinaryExpression(node)) return undefined;
  const { types } = context;
  const method = ARITHMETIC.get(operatorOf(node));
  const sides = [node.left, node.right];
  const late = method && sides.find((side) => types.factsOf(side)?.certain);
  if (!late) return undefined;
  const isText = (side: ts.Expression): boolean =>
    types.is(side, ts.TypeFlags.StringLike) || types.factsOf(side)?.holds(ts.TypeFlags.StringLike) === true;
  const replacement =
    method === 'plus' && sides.some(isText)
      ? `\`${sides.map((side) => (ts.isStringLiteral(side) ? side.text : `\${${side.getText()}}`)).join('')}\``
      : `${types.lift(node.left)}.${method}(${node.right.getText()})`;
  return problemAt(
    node,
    'token',
    `${describe(late, context)}, so ${operatorOf(node)} has no value to work on.`,
    replacement,
  );
};

export const indexing: Rule = (node, context) => {
  if (!ts.isElementAccessExpression(node)) return undefined;
  const { types, strings } = context;
  const { expression: owner, argumentExpression: key } = node;
  const isNumber = types.is(key, ts.TypeFlags.NumberLike);
  if (strings.embeds(owner)) {
    const replacement = `${types.lift(owner)}.split('').at(${key.getText()})`;
    return problemAt(node, 'string', `${describe(owner, context)}, so this reads its placeholder.`, replacement);
  }
  const replacement = (): string =>
    `${types.lift(owner)}.${isNumber || types.isList(owner) ? 'at' : 'get'}(${key.getText()})`;
  if (isNumber && types.factsOf(owner)?.certain) {
    return problemAt(node, 'token', `${describe(owner, context)}, which has no items to index.`, replacement());
  }
  // A key of an input may be a token, so writing one is fine.
  const isWritten = isOperation(node.parent, '=') && node.parent.left === node;
  if (isWritten || !strings.isLate(key)) return undefined;
  const message = `${describe(key, context)}, so this looks up its placeholder and finds nothing.`;
  return problemAt(node, kindOf(key, context), message, replacement());
};

export const keys: Rule = (node, context) => {
  const { types, strings } = context;
  if ((ts.isForInStatement(node) || ts.isForOfStatement(node)) && types.factsOf(node.expression)) {
    const replacement = `forEach(scope, 'id', ${node.expression.getText()}, (scope, value, key) => …)`;
    const message = `${describe(node.expression, context)}, so a loop cannot see its items.`;
    return problemAt(node.expression, 'token', message, replacement);
  }
  if (!isOperation(node, 'in')) return undefined;
  const late = [node.left, node.right].find((side) => strings.isLate(side));
  if (!late) return undefined;
  const message = `${describe(late, context)}, so \`in\` cannot tell whether the key is there.`;
  return problemAt(node, kindOf(late, context), message, `${types.lift(node.right)}.has(${node.left.getText()})`);
};

export const search: Rule = (node, context) => {
  const call = methodCall(node);
  const sought = call && ts.isCallExpression(node) ? node.arguments[0] : undefined;
  if (!call || !sought) return undefined;
  const { types, strings } = context;
  const { receiver, method } = call;
  const isSearch = SEARCHES.has(method) && (types.itemsOf(receiver) ?? types.is(receiver, ts.TypeFlags.StringLike));
  const isSetLookup = method === 'has' && isPlainSet(receiver, types.checker);
  if (!isSearch && !isSetLookup) return undefined;

  const items = types.itemsOf(receiver);
  const holdsTokens =
    items &&
    (types.factsOfType(items) ?? (types.is(sought, ts.TypeFlags.StringLike) && strings.contains(receiver))) &&
    !types.is(sought, ts.TypeFlags.Undefined | ts.TypeFlags.Null);
  if (!holdsTokens && !strings.isLate(sought)) return undefined;
  const cause = holdsTokens ? 'This array holds tokens' : describe(sought, context);
  const replacement = /indexOf/i.test(method)
    ? `Fn.index(${receiver.getText()}, ${sought.getText()})`
    : `${types.lift(receiver)}.${isSetLookup ? 'includes' : method}(${sought.getText()})`;
  return problemAt(node, 'token', `${cause}, so ${method}() compares placeholders and not values.`, replacement);
};

/** A set of tokens may rightly ask whether it holds this very one. A set of strings or numbers never does. */
function isPlainSet(node: ts.Expression, checker: ts.TypeChecker): boolean {
  return /^(?:Readonly)?Set<(?:string|number)>$/.test(checker.typeToString(checker.getTypeAtLocation(node)));
}
