import { ts } from 'ts-morph';
import { isOperation, methodCall, operatorOf, returnedBy, unwrap } from './syntax';
import type { TokenTypes } from './token-types';

/** String methods whose result still holds the tokens of the receiver and of the arguments. */
const CARRYING_METHODS = new Set([
  'concat',
  'toString',
  'valueOf',
  'trim',
  'trimStart',
  'trimEnd',
  'replace',
  'replaceAll',
]);

/** Follows strings back to where they were made, since their type does not say that they embed a token. */
export class Embedding {
  private readonly embedding = new Map<ts.Node, boolean>();
  private readonly assignments = new Map<ts.SourceFile, Map<string, ts.BinaryExpression[]>>();

  constructor(private readonly types: TokenTypes) {}

  /** Whether the expression is a string that embeds a token. */
  embeds(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    if (!this.embedding.has(node)) {
      // Ends the walk where a definition leads back to itself.
      this.embedding.set(node, false);
      this.embedding.set(node, this.trace(node));
    }
    return this.embedding.get(node) === true;
  }

  /** Whether the expression is a token, or a string that embeds one. */
  isLate(expression: ts.Expression): boolean {
    return this.types.factsOf(expression) !== undefined || this.embeds(expression);
  }

  /** The same, at any depth of an array or object. */
  contains(expression: ts.Expression, seen = new Set<ts.Node>()): boolean {
    const node = unwrap(expression);
    if (seen.has(node)) return false;
    seen.add(node);
    const items = this.types.itemsOf(node);
    if (this.isLate(node) || (items && this.types.factsOfType(items))) return true;
    return this.membersOf(node).some((member) => this.contains(member, seen));
  }

  private membersOf(node: ts.Expression): readonly ts.Expression[] {
    if (ts.isArrayLiteralExpression(node)) return node.elements;
    if (ts.isSpreadElement(node)) return [node.expression];
    if (ts.isObjectLiteralExpression(node)) {
      return node.properties.flatMap((member) =>
        ts.isSpreadAssignment(member) ? member.expression : this.valuesOfDeclaration(member),
      );
    }
    const call = methodCall(node);
    if (call && ts.isCallExpression(node) && this.types.itemsOf(call.receiver)) {
      if (call.method === 'map') return node.arguments.flatMap(returnedBy);
      if (call.method === 'filter' || call.method === 'concat') return [call.receiver, ...node.arguments];
    }
    return this.sourcesOf(node);
  }

  private trace(node: ts.Expression): boolean {
    if (!this.types.is(node, ts.TypeFlags.StringLike | ts.TypeFlags.Any) && !this.isWidenedToInput(node)) return false;
    if (ts.isTemplateExpression(node)) return node.templateSpans.some(({ expression }) => this.isLate(expression));
    if (isOperation(node, '+', '+=', '??', '||')) return this.embeds(node.left) || this.embeds(node.right);
    if (ts.isConditionalExpression(node)) return this.embeds(node.whenTrue) || this.embeds(node.whenFalse);
    if (ts.isCallExpression(node)) {
      const given = (): boolean => node.arguments.some((argument) => this.isLate(argument));
      if (node.expression.getText() === 'String') return given();
      const call = methodCall(node);
      if (call?.method === 'join' && this.types.itemsOf(call.receiver)) return this.contains(call.receiver) || given();
      if (call && CARRYING_METHODS.has(call.method)) return this.isLate(call.receiver) || given();
    }
    return this.sourcesOf(node).some((source) => this.embeds(source));
  }

  private isWidenedToInput(node: ts.Expression): boolean {
    return this.types.factsOfType(this.types.checker.getTypeAtLocation(node))?.certain === false;
  }

  /** The expressions that a name, a property or a call of the user's own function may have its value from. */
  private sourcesOf(node: ts.Expression): ts.Expression[] {
    const { checker } = this.types;
    if (ts.isCallExpression(node)) {
      const declaration = checker.getResolvedSignature(node)?.declaration;
      return declaration ? returnedBy(declaration) : [];
    }
    const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
    if (!ts.isIdentifier(node) && !isAccess) return [];

    const declaration = this.symbolOf(node)?.valueDeclaration;
    const declared = declaration ? this.valuesOfDeclaration(declaration) : [];
    const written = isAccess && declared.length === 0 ? this.fromLiteral(node.expression, this.keyOf(node)) : [];
    let sources = [...declared, ...written];
    for (const assignment of this.assignmentsBefore(node)) {
      const alwaysRuns = ts.findAncestor(node, (ancestor) => ancestor === assignment.parent.parent) !== undefined;
      if (alwaysRuns && operatorOf(assignment) === '=') sources = [];
      sources.push(assignment.right);
    }
    return sources;
  }

  private keyOf(node: ts.PropertyAccessExpression | ts.ElementAccessExpression): string | undefined {
    if (ts.isPropertyAccessExpression(node)) return node.name.text;
    return ts.isLiteralExpression(node.argumentExpression) ? node.argumentExpression.text : undefined;
  }

  /** A member of the literal that a variable holds, for when its annotation hides the literal from the compiler. */
  private fromLiteral(owner: ts.Expression, key: string | undefined): ts.Expression[] {
    const declaration = this.symbolOf(owner)?.valueDeclaration;
    const literals = [owner, ...(declaration ? this.valuesOfDeclaration(declaration, false) : [])].map(unwrap);
    return literals.flatMap((literal) => {
      if (ts.isArrayLiteralExpression(literal)) return literal.elements.filter((_, index) => String(index) === key);
      if (!ts.isObjectLiteralExpression(literal)) return [];
      const named = literal.properties.filter(({ name }) => name && 'text' in name && name.text === key);
      return named.flatMap((member) => this.valuesOfDeclaration(member));
    });
  }

  private valuesOfDeclaration(declaration: ts.Node, destructure = true): ts.Expression[] {
    if (ts.isShorthandPropertyAssignment(declaration)) return [declaration.name];
    if (ts.isGetAccessorDeclaration(declaration)) return returnedBy(declaration);
    if (ts.isBindingElement(declaration)) {
      const { parent: pattern, propertyName, name } = declaration;
      const owner = destructure && ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
      const key = ts.isArrayBindingPattern(pattern)
        ? String(pattern.elements.indexOf(declaration))
        : (propertyName ?? name).getText();
      return owner ? this.fromLiteral(owner, key) : [];
    }
    const holdsValue =
      ts.isVariableDeclaration(declaration) ||
      ts.isPropertyAssignment(declaration) ||
      ts.isPropertyDeclaration(declaration);
    return holdsValue && declaration.initializer ? [declaration.initializer] : [];
  }

  private symbolOf(node: ts.Expression): ts.Symbol | undefined {
    const { checker } = this.types;
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  }

  private assignmentsBefore(use: ts.Expression): ts.BinaryExpression[] {
    const file = use.getSourceFile();
    const byTarget = this.assignments.get(file) ?? assignmentsIn(file);
    this.assignments.set(file, byTarget);
    const symbol = this.symbolOf(use);
    return (byTarget.get(use.getText()) ?? []).filter(
      ({ end, left }) => end <= use.pos && this.symbolOf(left) === symbol,
    );
  }
}

function assignmentsIn(file: ts.SourceFile): Map<string, ts.BinaryExpression[]> {
  const byTarget = new Map<string, ts.BinaryExpression[]>();
  const visit = (node: ts.Node): void => {
    node.forEachChild(visit);
    if (!isOperation(node, '=', '+=', '??=', '||=')) return;
    const target = node.left.getText();
    byTarget.set(target, [...(byTarget.get(target) ?? []), node]);
  };
  visit(file);
  return byTarget;
}
