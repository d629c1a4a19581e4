import path from 'node:path';
import { StructureKind, type ImportDeclarationStructure, type StatementStructures } from 'ts-morph';
import { printStatements } from '../../codegen/printer';
import type { GeneratedClass } from '../source/catalogue';
import { capitalised, identifierOf, type Identifiers } from './identifiers';

const PACKAGE = 'stagecraft';

/** One name for each class in the whole project, since two providers or modules may name one alike. */
export class ClassNames {
  private readonly names = new Map<string, string>();

  constructor(private readonly identifiers: Identifiers) {}

  of({ name, file }: GeneratedClass): string {
    const owner = capitalised(identifierOf(file.split('/').at(-2) ?? '')).replace(/^(Module|Construct)s$/, '$1');
    const own = this.names.get(file) ?? this.identifiers.take(name, owner + name);
    this.names.set(file, own);
    return own;
  }
}

/** A file of the project, with the imports that its code turns out to need. */
export class SourceFile {
  private readonly imports = new Map<string, Map<string, { alias?: string; isTypeOnly: boolean }>>();

  /** `name` starts at the project's folder, and has no extension. */
  constructor(
    readonly name: string,
    private readonly classNames: ClassNames,
  ) {}

  use(name: string, isTypeOnly = false): string {
    return this.import(PACKAGE, name, isTypeOnly);
  }

  useClass(generated: GeneratedClass): string {
    return this.useFrom(generated.file, generated.name, false, this.classNames.of(generated));
  }

  useFrom(file: string, name: string, isTypeOnly = false, alias = name): string {
    const relative = path.posix.relative(path.posix.dirname(this.name), file);
    return this.import(relative.startsWith('../') ? relative : `./${relative}`, name, isTypeOnly, alias);
  }

  print(statements: readonly (StatementStructures | string)[]): string {
    const rank = (specifier: string): string =>
      `${specifier === PACKAGE ? 0 : specifier.includes('.gen/') ? 1 : 2}${specifier}`;
    const imports = [...this.imports]
      .sort(([one], [other]) => rank(one).localeCompare(rank(other), 'en'))
      .map(([moduleSpecifier, names]): ImportDeclarationStructure => {
        const sorted = [...names].sort(([one], [other]) => one.localeCompare(other, 'en'));
        const isTypeOnly = sorted.every(([, one]) => one.isTypeOnly);
        const namedImports = sorted.map(([name, one]) => ({
          name,
          alias: one.alias,
          isTypeOnly: one.isTypeOnly && !isTypeOnly,
        }));
        return { kind: StructureKind.ImportDeclaration, moduleSpecifier, isTypeOnly, namedImports };
      });
    return printStatements([...imports, ...statements.flatMap((one) => ['\n', one])]);
  }

  private import(specifier: string, name: string, isTypeOnly: boolean, alias = name): string {
    const names = this.imports.get(specifier) ?? new Map<string, { alias?: string; isTypeOnly: boolean }>();
    names.set(name, {
      alias: alias === name ? undefined : alias,
      isTypeOnly: isTypeOnly && (names.get(name)?.isTypeOnly ?? true),
    });
    this.imports.set(specifier, names);
    return alias;
  }
}
