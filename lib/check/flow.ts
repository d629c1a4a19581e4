import { ts } from '@ts-morph/common';
import { isOperation, methodCall, operatorOf, returnedBy, unwrap } from './syntax';
import type { TokenTypes } from './token-types';

/** Array methods whose callback takes an item first. */
const VISITING = /^(?:map|flatMap|forEach|filter|find(?:Last)?(?:Index)?|some|every)$/;
/** Array methods whose result has the receiver's items. */
const KEEPING = /^(?:filter|concat|slice|sort|reverse|toSorted|toReversed)$/;

/** Where a value may come from. A parameter's value depends on the call, so it is left for the reader to resolve. */
export type Source = ts.Expression | ts.ParameterDeclaration;

interface FileIndex {
  /** By the last name of the target. */
  readonly assignments: Map<string, ts.BinaryExpression[]>;
  /** By the last name of the callee. */
  readonly calls: Map<string, (ts.CallExpression | ts.NewExpression)[]>;
}

/** Takes one step back from a use of a value to where it was given. */
export class Flow {
  private readonly indexes = new Map<ts.SourceFile, FileIndex>();

  constructor(private readonly types: TokenTypes) {}

  /** What a name, a property or an item may have its value from. */
  sourcesOf(node: ts.Expression, seen = new Set<ts.Node>()): Source[] {
    const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
    if (!ts.isIdentifier(node) && !isAccess) return [];

    const declaration = this.declarationOf(node);
    let sources = declaration ? this.sourcesOfDeclaration(declaration, seen) : [];
    if (isAccess && sources.length === 0) sources = this.memberOf(node.expression, keyOf(node));
    if (ts.isElementAccessExpression(node) && sources.length === 0) sources = this.itemsOf(node.expression, seen);
    for (const assignment of this.assignmentsReaching(node)) {
      const alwaysRuns = ts.findAncestor(node, (ancestor) => ancestor === assignment.parent.parent) !== undefined;
      if (alwaysRuns && operatorOf(assignment) === '=') sources = [];
      sources.push(assignment.right);
    }
    return sources;
  }

  /** The expressions that were put in a plain array. */
  itemsOf(array: Source, seen = new Set<ts.Node>()): ts.Expression[] {
    if (ts.isParameter(array)) return [];
    const node = unwrap(array);
    if (seen.has(node) || !this.types.itemsOf(node)) return [];
    seen.add(node);
    const spread = (item: ts.Expression): ts.Expression[] =>
      ts.isSpreadElement(item) ? this.itemsOf(item.expression, seen) : [item];
    const flatten = (item: ts.Expression): ts.Expression[] =>
      this.types.itemsOf(item) ? this.itemsOf(item, seen) : spread(item);
    if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(spread);

    const call = methodCall(node);
    if (call && ts.isCallExpression(node)) {
      if (call.method === 'map') return node.arguments.flatMap(returnedBy);
      if (call.method === 'flatMap') return node.arguments.flatMap(returnedBy).flatMap(flatten);
      const added = call.method === 'concat' ? node.arguments.flatMap(flatten) : [];
      return KEEPING.test(call.method) ? [...this.itemsOf(call.receiver, seen), ...added] : [];
    }
    const initial = this.sourcesOf(node, seen).flatMap((source) => this.itemsOf(source, seen));
    return [...initial, ...this.pushedBefore(node).flatMap(spread)];
  }

  /** The values of an object literal's members. */
  valuesOf(literal: ts.ObjectLiteralExpression): ts.Expression[] {
    return literal.properties.flatMap((member) => (ts.isSpreadAssignment(member) ? member.expression : heldBy(member)));
  }

  /** A member of the literal that a variable holds, for when its annotation hides the literal from the compiler. */
  memberOf(owner: ts.Expression, key: string | undefined): ts.Expression[] {
    const declaration = this.declarationOf(owner);
    const literals = [owner, ...(declaration ? heldBy(declaration) : [])].map(unwrap);
    return literals.flatMap((literal) => {
      if (ts.isArrayLiteralExpression(literal)) return literal.elements.filter((_, index) => String(index) === key);
      if (!ts.isObjectLiteralExpression(literal)) return [];
      return literal.properties.filter(({ name }) => name && 'text' in name && name.text === key).flatMap(heldBy);
    });
  }

  /** The parameter and the key, if the expression reads `props.key` or a `key` destructured from a parameter. */
  optionOf(node: ts.Expression): { parameter: ts.ParameterDeclaration; key: string } | undefined {
    if (ts.isPropertyAccessExpression(node)) {
      const parameter = this.declarationOf(node.expression);
      return parameter && ts.isParameter(parameter) ? { parameter, key: node.name.text } : undefined;
    }
    const element = this.declarationOf(node);
    if (!element || !ts.isBindingElement(element) || !ts.isParameter(element.parent.parent)) return undefined;
    return { parameter: element.parent.parent, key: keyOfElement(element) };
  }

  /** The calls of a function in its own file. */
  callsOf(callee: ts.SignatureDeclaration): (ts.CallExpression | ts.NewExpression)[] {
    const name = ts.getNameOfDeclaration(ts.isConstructorDeclaration(callee) ? callee.parent : callee);
    const calls = name && this.indexOf(callee).calls.get(name.getText());
    return (calls ?? []).filter((call) => this.calleeOf(call) === callee);
  }

  calleeOf(call: ts.CallExpression | ts.NewExpression): ts.Node | undefined {
    return this.types.checker.getResolvedSignature(call)?.declaration;
  }

  private sourcesOfDeclaration(declaration: ts.Node, seen: Set<ts.Node>): Source[] {
    if (ts.isParameter(declaration)) {
      const callback = declaration.parent;
      const call = methodCall(callback.parent);
      const isItem = call && VISITING.test(call.method) && callback.parameters[0] === declaration;
      return isItem ? this.itemsOf(call.receiver, seen) : [declaration];
    }
    if (ts.isBindingElement(declaration)) {
      const holder = declaration.parent.parent;
      const owner = ts.isVariableDeclaration(holder) ? holder.initializer : undefined;
      return owner ? this.memberOf(owner, keyOfElement(declaration)) : [];
    }
    const loop = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : undefined;
    return loop && ts.isForOfStatement(loop) ? this.itemsOf(loop.expression, seen) : heldBy(declaration);
  }

  private declarationOf(node: ts.Expression): ts.Declaration | undefined {
    const { checker } = this.types;
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.valueDeclaration;
  }

  /** A constructor has run before any use outside it, wherever it is written. */
  private assignmentsReaching(use: ts.Expression): ts.BinaryExpression[] {
    const named = this.indexOf(use).assignments.get(lastName(use)) ?? [];
    const declaration = this.declarationOf(use);
    const candidates = named.filter(({ left }) => this.declarationOf(left) === declaration);
    const isConstruction = ({ left }: ts.BinaryExpression): boolean => {
      const owner = ts.findAncestor(left, ts.isConstructorDeclaration);
      return (
        !!declaration && !!owner && left.getText().startsWith('this.') && !ts.findAncestor(use, (at) => at === owner)
      );
    };
    const earlier = candidates.filter(({ end, left }) => end <= use.pos && left.getText() === use.getText());
    return [...candidates.filter(isConstruction), ...earlier];
  }

  private pushedBefore(use: ts.Expression): ts.Expression[] {
    const { calls } = this.indexOf(use);
    return [...(calls.get('push') ?? []), ...(calls.get('unshift') ?? [])].flatMap((call) => {
      const array = call.end <= use.pos ? methodCall(call)?.receiver : undefined;
      const isSame = array?.getText() === use.getText() && this.declarationOf(array) === this.declarationOf(use);
      return isSame ? (call.arguments ?? []) : [];
    });
  }

  private indexOf(node: ts.Node): FileIndex {
    const file = node.getSourceFile();
    const index = this.indexes.get(file) ?? indexFile(file);
    this.indexes.set(file, index);
    return index;
  }
}

function heldBy(declaration: ts.Node): ts.Expression[] {
  if (ts.isShorthandPropertyAssignment(declaration)) return [declaration.name];
  if (ts.isGetAccessorDeclaration(declaration)) return returnedBy(declaration);
  const holdsValue =
    ts.isVariableDeclaration(declaration) ||
    ts.isPropertyAssignment(declaration) ||
    ts.isPropertyDeclaration(declaration);
  return holdsValue && declaration.initializer ? [declaration.initializer] : [];
}

function keyOf(node: ts.PropertyAccessExpression | ts.ElementAccessExpression): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isLiteralExpression(node.argumentExpression) ? node.argumentExpression.text : undefined;
}

function keyOfElement(element: ts.BindingElement): string {
  const { parent: pattern, propertyName, name } = element;
  return ts.isArrayBindingPattern(pattern)
    ? String(pattern.elements.indexOf(element))
    : (propertyName ?? name).getText();
}

function lastName(node: ts.Expression): string {
  return (ts.isPropertyAccessExpression(node) ? node.name : node).getText();
}

function indexFile(file: ts.SourceFile): FileIndex {
  const index: FileIndex = { assignments: new Map(), calls: new Map() };
  const add = <T>(map: Map<string, T[]>, named: ts.Expression, node: T): void => {
    const nodes = map.get(lastName(named)) ?? [];
    nodes.push(node);
    map.set(lastName(named), nodes);
  };
  const visit = (node: ts.Node): void => {
    node.forEachChild(visit);
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) add(index.calls, node.expression, node);
    else if (isOperation(node, '=', '+=', '??=', '||=')) add(index.assignments, node.left, node);
  };
  visit(file);
  return index;
}
