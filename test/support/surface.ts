// Prints what a package's declaration files let its users see.
import path from 'node:path';
import ts from 'typescript';
import { exports as packageExports } from '../../package.json';
import { REPOSITORY } from './project';

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const UNSEEN_MODIFIERS = [ts.SyntaxKind.ExportKeyword, ts.SyntaxKind.DeclareKeyword];

export interface Surface {
  /** The names that each entry point exports, sorted. */
  readonly exports: Record<string, string[]>;
  /** Every declaration that those reach, sorted by name, with no comment, import or file name. */
  readonly declarations: string;
  /** The types that a signature names and no entry point exports. The steps inside a conditional type are no signature. */
  readonly unexported: string[];
}

/** Of the built package, at every entry point of package.json that has types. */
export function builtSurface(): Surface {
  const entries = Object.entries(packageExports).flatMap(([subpath, target]) =>
    typeof target === 'string' ? [] : [[path.posix.join('stagecraft', subpath), path.relative('dist', target.types)]],
  );
  return surfaceOf(path.join(REPOSITORY, 'dist'), Object.fromEntries(entries));
}

/** `entries` gives the declaration file of each entry point, below `directory`. What lies outside is only named. */
export function surfaceOf(directory: string, entries: Record<string, string>): Surface {
  const files = Object.values(entries).map((file) => path.join(directory, file));
  const program = ts.createProgram(files, { module: ts.ModuleKind.Node20, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const isOurs = (node: ts.Node) => path.resolve(node.getSourceFile().fileName).startsWith(directory + path.sep);
  const targetOf = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  const reached = new Set<ts.Symbol>();
  /** The symbol's own name if it is declared at the top of one of our files, which also queues it for printing. */
  function reach(symbol: ts.Symbol | undefined): string | undefined {
    const target = symbol && targetOf(symbol);
    const first = target?.declarations?.[0];
    if (!target || !first || ts.isSourceFile(first) || isAugmentation(first) || !isOurs(first) || !isTopLevel(first))
      return undefined;
    reached.add(target);
    return target.name;
  }

  function print(root: ts.Node): string {
    const { transformed } = ts.transform(root, [
      (context) => {
        const visit = (node: ts.Node): ts.Node | undefined => {
          if (UNSEEN_MODIFIERS.includes(node.kind) || isPrivateMember(node)) return undefined;
          if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node))
            return ts.factory.createIdentifier('_');
          if (ts.isStringLiteral(node)) return ts.factory.createStringLiteral(node.text, true);
          if (ts.isIdentifier(node)) {
            return ts.factory.createIdentifier(reach(checker.getSymbolAtLocation(node)) ?? node.text);
          }
          const visited = ts.visitEachChild(node, visit, context);
          if (ts.isTupleTypeNode(visited)) {
            return ts.setEmitFlags(ts.factory.createTupleTypeNode(visited.elements), ts.EmitFlags.SingleLine);
          }
          return sortMembers(withoutFile(visited));
        };
        return (node) => visit(node)!;
      },
    ]);
    return printer.printNode(ts.EmitHint.Unspecified, transformed[0]!, root.getSourceFile());
  }

  const exports: Surface['exports'] = {};
  const exported = new Set<ts.Symbol>();
  const texts: [name: string, text: string][] = [];
  for (const [entry, name] of Object.entries(entries)) {
    const file = program.getSourceFile(path.join(directory, name))!;
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(file)!);
    exports[entry] = symbols.map((symbol) => symbol.name).sort();
    for (const symbol of symbols) {
      exported.add(targetOf(symbol));
      const declared = reach(symbol) ?? targetOf(symbol).name;
      if (declared !== symbol.name) texts.push([symbol.name, `export { ${declared} as ${symbol.name} };`]);
    }
  }
  const statements = program.getSourceFiles().flatMap((file) => (isOurs(file) ? file.statements : []));
  for (const added of statements.filter(isAugmentation)) texts.push([added.name.text, print(added)]);
  // The set grows as its members are printed.
  for (const { name, declarations = [] } of reached) {
    const whole = declarations.map((one) => (ts.isVariableDeclaration(one) ? one.parent.parent : one));
    texts.push([name, whole.map(print).join('\n')]);
  }
  texts.sort(([nameA, a], [nameB, b]) => compare(nameA, nameB) || compare(a, b));
  return { exports, declarations: texts.map(([, text]) => text).join('\n\n'), unexported: unexported() };

  function unexported() {
    const named = new Set(exported);
    function visit(node: ts.Node): void {
      if (isPrivateMember(node) || (ts.isConditionalTypeNode(node) && ts.findAncestor(node, ts.isTypeAliasDeclaration)))
        return;
      const symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
      if (symbol && reached.has(targetOf(symbol))) named.add(targetOf(symbol));
      ts.forEachChild(node, visit);
    }
    statements.filter(isAugmentation).forEach(visit);
    // This set too grows as its members are visited.
    for (const { declarations = [] } of named) declarations.filter(isOurs).forEach(visit);
    const missing = [...named].filter((symbol) => symbol.flags & ts.SymbolFlags.Type && !exported.has(symbol));
    return missing.map(({ name }) => name).sort();
  }
}

const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

function isTopLevel(declaration: ts.Node) {
  return ts.isSourceFile(ts.isVariableDeclaration(declaration) ? declaration.parent.parent.parent : declaration.parent);
}

/** `declare global` or `declare module 'other'`, which needs no export to be seen. */
function isAugmentation(node: ts.Node): node is ts.ModuleDeclaration {
  return ts.isModuleDeclaration(node) && (ts.isStringLiteral(node.name) || node.name.text === 'global');
}

/** A private constructor stays, since it forbids `new`. */
function isPrivateMember(node: ts.Node) {
  if (!ts.isClassElement(node) || ts.isConstructorDeclaration(node)) return false;
  return Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) && !node.name?.getText().startsWith('#');
}

/** `import('./file').Name` as `Name`. */
function withoutFile(node: ts.Node): ts.Node {
  if (!ts.isImportTypeNode(node) || !node.qualifier) return node;
  return node.isTypeOf
    ? ts.factory.createTypeQueryNode(node.qualifier, node.typeArguments)
    : ts.factory.createTypeReferenceNode(node.qualifier, node.typeArguments);
}

/** By name. Overloads keep their order, which decides what a call means. */
function sortMembers(node: ts.Node): ts.Node {
  const nameOf = ({ name }: ts.NamedDeclaration) => (name && 'text' in name ? name.text : '');
  const sorted = <Member extends ts.NamedDeclaration>(members: readonly Member[]) =>
    [...members].sort((a, b) => compare(nameOf(a), nameOf(b)));
  const { factory } = ts;
  if (ts.isTypeLiteralNode(node)) return factory.createTypeLiteralNode(sorted(node.members));
  if (ts.isInterfaceDeclaration(node)) {
    const { modifiers, name, typeParameters, heritageClauses, members } = node;
    return factory.createInterfaceDeclaration(modifiers, name, typeParameters, heritageClauses, sorted(members));
  }
  if (ts.isClassDeclaration(node)) {
    const { modifiers, name, typeParameters, heritageClauses, members } = node;
    return factory.createClassDeclaration(modifiers, name, typeParameters, heritageClauses, sorted(members));
  }
  return node;
}
