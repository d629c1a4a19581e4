import { ts } from '@ts-morph/common';
import { isGuarded, isKnownPresent, lastAssigned } from './guards';
import { unwrap } from './syntax';

/** How the compiler names the property whose key is the unique symbol `LATE`. */
const BRAND = '__@LATE@';
const UNDEFINED = ts.TypeFlags.Undefined | ts.TypeFlags.Void;
const NULLISH = UNDEFINED | ts.TypeFlags.Null;
const MAY_BE_FALSY = ts.TypeFlags.StringLike | ts.TypeFlags.NumberLike | ts.TypeFlags.BooleanLike | ts.TypeFlags.Null;

/** What is known of a value that may be a token. */
export interface TokenFacts {
  /** It is never a plain value, as an `Input` may be. */
  readonly certain: boolean;
  /** It may be missing in JavaScript, so that a test of it may be one for presence. */
  readonly optional: boolean;
  /** Its type says so, where `optional` also counts a lookup that may miss. */
  readonly typedOptional: boolean;
  /** The kinds of value that the token may stand for. */
  readonly holds: (flags: number) => boolean;
}

/** Answers questions about tokens from the compiler's types. */
export class TokenTypes {
  private readonly values = new Map<ts.Type, ts.Type | undefined>();

  constructor(readonly checker: ts.TypeChecker) {}

  factsOf(expression: ts.Expression): TokenFacts | undefined {
    const node = unwrap(expression);
    const type = this.checker.getTypeAtLocation(node);
    const facts = this.factsOfType(type);
    if (!facts || isGuarded(node)) return undefined;
    // A cast from an Input to its plain type is the user's word that this one is plain.
    const outer = this.checker.getTypeAtLocation(expression);
    if (!facts.certain && !this.factsOfType(outer) && !(outer.flags & ts.TypeFlags.Any)) return undefined;
    return { ...facts, optional: facts.optional || (this.mayBeMissing(node) && !isKnownPresent(node)) };
  }

  factsOfType(type: ts.Type): TokenFacts | undefined {
    const parts = this.partsOf(type);
    const tokens = parts.flatMap((part) => this.valueOf(part) ?? []);
    if (tokens.length === 0) return undefined;
    const values = tokens.flatMap((value) => this.partsOf(value));
    const has = (types: ts.Type[], flags: number): boolean => types.some((part) => part.flags & flags);
    const holdsNull = has(values, ts.TypeFlags.Null);
    // `enabled && token` gives false or a token.
    const booleans = parts.filter(({ flags }) => flags & ts.TypeFlags.BooleanLiteral);
    const orFalse = booleans.length === 1 && booleans.every((part) => this.checker.typeToString(part) === 'false');
    const optional = orFalse || has(parts, holdsNull ? UNDEFINED : NULLISH);
    return {
      certain: parts.every((part) => part.flags & NULLISH || this.valueOf(part)),
      optional,
      typedOptional: optional,
      holds: (flags) => has(values, flags),
    };
  }

  /** Whether the expression is what `count`, `forEach` or `when` returned, and cannot be missing. */
  isHandle(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    const isRepeated = (part: ts.Type): boolean => {
      const length = part.getProperty('length');
      const owner = length?.valueDeclaration?.parent;
      if (!owner || !ts.isInterfaceDeclaration(owner) || owner.name.text !== 'Repeated') return false;
      return this.factsOfType(this.checker.getTypeOfSymbol(length)) !== undefined;
    };
    const parts = this.partsOf(this.checker.getTypeAtLocation(node));
    return parts.every(isRepeated) && !this.mayBeMissing(node);
  }

  /** Whether every type that the expression may have, null and undefined aside, has one of the flags. */
  is(expression: ts.Expression, flags: number): boolean {
    const parts = this.partsOf(this.checker.getTypeAtLocation(expression));
    return parts.some((part) => part.flags & flags) && parts.every((part) => part.flags & (flags | NULLISH));
  }

  /** The type of the items, if the expression is a plain array. */
  itemsOf(expression: ts.Expression): ts.Type | undefined {
    const type = this.checker.getTypeAtLocation(expression).getNonNullableType();
    return this.isArray(type) ? type.getNumberIndexType() : undefined;
  }

  /** Whether the expression is an array, plain or behind a token. */
  isList(expression: ts.Expression): boolean {
    const type = this.checker.getTypeAtLocation(expression).getNonNullableType();
    return this.partsOf(type).every((part) => this.isArray((this.valueOf(part) ?? part).getNonNullableType()));
  }

  /** Code for the expression as a token, which has the methods that an Input lacks. */
  lift(expression: ts.Expression): string {
    const node = unwrap(expression);
    const isChain = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) || ts.isCallExpression(node);
    const parts = this.partsOf(this.checker.getTypeAtLocation(node));
    const hasMethods = parts.every((part) => this.valueOf(part) && part.getProperty('equals'));
    return isChain && hasMethods ? node.getText() : `token(${node.getText()})`;
  }

  /** Types leave out that a lookup may miss, and narrow a variable to what it was last given. */
  private mayBeMissing(node: ts.Expression, isInitializer = false): boolean {
    if (ts.isElementAccessExpression(node) || ts.isPropertyAccessExpression(node)) {
      const owner = this.checker.getTypeAtLocation(node.expression);
      const key = ts.isElementAccessExpression(node) ? node.argumentExpression : node.name;
      const isNamed = (ts.isLiteralExpression(key) || ts.isPropertyAccessExpression(node)) && 'text' in key;
      const isIndexed = owner.getStringIndexType() ?? owner.getNumberIndexType();
      if (isIndexed && !(isNamed && owner.getProperty(key.text))) return true;
    }
    const symbol = this.checker.getSymbolAtLocation(node);
    if (!symbol) return false;
    if (this.partsOf(this.checker.getTypeOfSymbol(symbol)).some(({ flags }) => flags & UNDEFINED)) return true;
    const declaration = symbol.valueDeclaration;
    if (!declaration || isInitializer) return false;
    if (ts.isBindingElement(declaration) && ts.isArrayBindingPattern(declaration.parent)) {
      return this.checker.isArrayType(this.checker.getTypeAtLocation(declaration.parent));
    }
    if (!ts.isVariableDeclaration(declaration) && !ts.isPropertyDeclaration(declaration)) return false;
    if (declaration.initializer) return this.mayBeMissing(unwrap(declaration.initializer), true);
    if (!ts.isVariableDeclarationList(declaration.parent) || declaration.parent.flags & ts.NodeFlags.Const)
      return false;
    const assigned = lastAssigned(node);
    return assigned.length === 0 || assigned.some((value) => this.mayBeMissing(unwrap(value), true));
  }

  private isArray(type: ts.Type): boolean {
    return this.partsOf(type).every((part) => this.checker.isArrayType(part) || this.checker.isTupleType(part));
  }

  private partsOf(type: ts.Type): ts.Type[] {
    if (type.isUnion()) return type.types.flatMap((part) => this.partsOf(part));
    const bound = type.flags & ts.TypeFlags.Instantiable ? this.checker.getBaseConstraintOfType(type) : undefined;
    return bound && bound !== type ? this.partsOf(bound) : [type];
  }

  /** The `T` of a `Late<T>`. */
  private valueOf(type: ts.Type): ts.Type | undefined {
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return undefined;
    if (!this.values.has(type)) {
      const brand = type.getProperties().find(({ escapedName }) => String(escapedName).startsWith(BRAND));
      this.values.set(type, brand && this.checker.getTypeOfSymbol(brand));
    }
    return this.values.get(type);
  }
}

/** Whether testing the value's truth asks about what the token stands for, and not whether there is one. */
export function truthMisleads({ certain, optional, typedOptional, holds }: TokenFacts): boolean {
  // Where a plain `false` may be given too, the test is one of the value.
  if (holds(ts.TypeFlags.BooleanLike)) return !(certain && typedOptional);
  return !optional && (certain || holds(MAY_BE_FALSY));
}
