import { ts } from 'ts-morph';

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

/** Whether an `isToken` test on the way here has ruled out that `node` is a token. */
export function isGuarded(node: ts.Expression): boolean {
  const subject = node.getText();
  const rulesOut = (condition: ts.Expression, outcome: boolean): boolean => {
    const test = unwrap(condition);
    if (isNot(test)) return rulesOut(test.operand, !outcome);
    if (isOperation(test, outcome ? '&&' : '||')) return rulesOut(test.left, outcome) || rulesOut(test.right, outcome);
    if (outcome || !ts.isCallExpression(test)) return false;
    return /\bisToken\)?$/.test(test.expression.getText()) && argumentsText(test) === subject;
  };

  for (let child: ts.Node = node; !ts.isSourceFile(child); child = child.parent) {
    const { parent } = child;
    if (ts.isIfStatement(parent) && child !== parent.expression) {
      if (rulesOut(parent.expression, child === parent.thenStatement)) return true;
    } else if (ts.isConditionalExpression(parent) && child !== parent.condition) {
      if (rulesOut(parent.condition, child === parent.whenTrue)) return true;
    } else if (isOperation(parent, '&&', '||') && child === parent.right) {
      if (rulesOut(parent.left, operatorOf(parent) === '&&')) return true;
    } else if (ts.isBlock(parent) || ts.isSourceFile(parent)) {
      const earlier = parent.statements.filter(({ end }) => end <= child.pos).filter(ts.isIfStatement);
      if (earlier.some((guard) => leaves(guard.thenStatement) && rulesOut(guard.expression, false))) return true;
    }
  }
  return false;
}

function leaves(statement: ts.Statement | undefined): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement)) return leaves(statement.statements.at(-1));
  return ts.isReturnStatement(statement) || ts.isThrowStatement(statement) || ts.isBreakOrContinueStatement(statement);
}
