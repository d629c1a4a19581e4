import { ts } from '@ts-morph/common';

/** The expression without the parentheses and assertions that leave its value as it is. */
export function unwrap(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node);
  return isWrapper ? unwrap(node.expression) : node;
}

export function operatorOf(node: ts.BinaryExpression): string {
  return ts.tokenToString(node.operatorToken.kind) ?? '';
}

export function isOperation(node: ts.Node, ...operators: string[]): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && operators.includes(operatorOf(node));
}

export function isNot(node: ts.Node): node is ts.PrefixUnaryExpression {
  return ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken;
}

export function methodCall(node: ts.Node): { receiver: ts.Expression; method: string } | undefined {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined;
  return { receiver: node.expression.expression, method: node.expression.name.text };
}

export function argumentsText(call: ts.CallExpression): string {
  return call.arguments.map((argument) => argument.getText()).join(', ');
}

/** What a function returns, leaving out the functions inside it. */
export function returnedBy(declaration: ts.Node): ts.Expression[] {
  const body = ts.isFunctionLike(declaration) && 'body' in declaration ? declaration.body : undefined;
  if (!body) return [];
  if (!ts.isBlock(body)) return [body];
  const returned: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) returned.push(node.expression);
    else if (!ts.isFunctionLike(node)) node.forEachChild(visit);
  };
  visit(body);
  return returned;
}
