import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { FileSite } from '../../diagnostics/site';
import type { Module } from '../../program/program';
import { Ids } from '../source/ids';
import { importsInto } from '../source/imports';
import { orderOf, type Order, type Statement } from '../source/order';
import { isNamedAgain } from './blocks';
import { memberText, plainCode, type Code } from './code';
import { Comments } from './comments';
import type { Context, Project } from './context';
import { printExpression } from './expressions';
import type { SourceFile } from './file';
import { wishesFor, type Identifiers } from './identifiers';
import { printStatement } from './statements';

/** Where some of a module's statements are printed. */
export interface Place {
  readonly file: SourceFile;
  readonly scope: string;
  readonly identifiers: Identifiers;
  /** The parameter that holds the constants of another file, if the statement is in one. */
  readonly holderOf?: (statement: Statement) => string | undefined;
}

/** Prints the statements of the root, or of a module that becomes a class. */
export class ModulePrinter {
  readonly order: Order;
  readonly comments: Comments;
  readonly ids: Ids;
  private readonly constants = new Map<Statement, Code>();

  /** `alsoRead` are the statements that something other than a statement reads. */
  constructor(
    private readonly project: Project,
    private readonly module: Module,
    private readonly takesProviders = false,
    private readonly alsoRead: readonly Statement[] = [],
  ) {
    const { source } = project;
    this.order = orderOf(module, (call) => !source.inlining.classOf(call));
    const [first] = this.order.inCycles;
    if (first) {
      const names = this.order.inCycles.map((one) => ('address' in one ? one.address : one.name)).join(', ');
      const fix =
        'In TypeScript a value is declared before it is read. End the circle in a copy of the root, and convert the copy.';
      throw new StagecraftError([
        error(first.site, `This cannot be converted: these read each other in a circle: ${names}.`, fix),
      ]);
    }
    this.comments = new Comments(source.folders.at(module.directory ?? ''));
    this.ids = new Ids(module);
  }

  /** Chooses the names of the constants that these statements declare in one function. */
  name(statements: readonly Statement[], identifiers: Identifiers): void {
    const {
      module,
      project: { source },
    } = this;
    const read = new Set([...[...this.order.reads.values()].flat(), ...this.alsoRead]);
    const isNamed = (one: Statement): boolean =>
      read.has(one) ||
      one.kind === 'local' ||
      ((one.kind === 'resource' || one.kind === 'data') && isNamedAgain({ source, module }, one));
    // Variables and locals have the first choice, since their names are all that they have.
    const rank = ({ kind }: Statement): number => (kind === 'local' ? 0 : kind === 'variable' ? 1 : 2);
    for (const one of statements.filter(isNamed).sort((a, b) => rank(a) - rank(b)))
      this.constants.set(one, plainCode(identifiers.take(...wishesFor(one))));
  }

  nameOf(statement: Statement): string | undefined {
    return this.constants.get(statement)?.text;
  }

  contextAt({ file, scope, identifiers, holderOf }: Place, site: Context['site'], commented?: string): Context {
    const { module, ids, comments, takesProviders } = this;
    return {
      ...{ ...this.project, module, ids, comments, identifiers, takesProviders, scope, site },
      ...{ file: commented, bindings: new Map(), print: printExpression },
      use: (name) => file.use(name),
      useClass: (generated) => file.useClass(generated),
      codeOf: (statement) => {
        const [code, holder] = [this.constants.get(statement) ?? plainCode(''), holderOf?.(statement)];
        return holder ? { ...code, text: memberText(holder, code.text) } : code;
      },
    };
  }

  /** With their comments, and with a blank line after each but a short constant. */
  print(statements: readonly Statement[], place: Place): string {
    return statements
      .map((statement, at) => {
        const text = this.statementText(statement, place);
        const next = statements[at + 1];
        const isShort = statement.kind === 'local' && next?.kind === 'local' && !text.includes('\n');
        return `${text}\n${isShort ? '' : '\n'}`;
      })
      .join('');
  }

  private statementText(statement: Statement, place: Place): string {
    const { folders } = this.project.source;
    const syntax = statement.kind === 'local' || statement.kind === 'input' ? undefined : folders.syntaxOf(statement);
    const site = syntax?.site ?? (statement.site as FileSite);
    const isInOneFile = [...(syntax?.attributes.values() ?? []), ...(syntax?.blocks ?? [])].every(
      (one) => one.site.file === site.file,
    );
    const late = this.order.statements.flatMap((one) =>
      one.kind === 'input' && one.block === statement ? one.name : [],
    );
    const code = printStatement(this.contextAt(place, site, isInOneFile ? site.file : undefined), statement, late);
    const imports = statement.kind === 'resource' ? importsInto(statement, this.module) : [];
    const comments =
      statement.kind === 'input'
        ? "// This input is made from the module's own outputs, so it is given once the module exists.\n"
        : [...imports, { site }].map((one) => this.comments.around(one.site as FileSite)).join('');
    const name = this.nameOf(statement);
    if (name !== undefined) this.constants.set(statement, { ...code, text: name });
    const text = name === undefined ? code.text.replace(/\.value$/, '') : `const ${name} = ${code.text}`;
    return `${comments}${text};`;
  }
}
