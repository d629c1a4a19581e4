import path from 'node:path';
import { Namer } from '../../codegen/spelling';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { lowerFolder, type TypedSource } from '../source/source';
import { printConstructClass, type ConstructClass } from './construct-class';
import type { Project } from './context';
import { ClassNames, SourceFile } from './file';
import { capitalised, identifierOf, Identifiers } from './identifiers';
import { Marks, type Casts } from './marks';
import { printStack } from './stack';

const CLASSES_FOLDER = 'constructs';

export interface Printed {
  /** By name, with no extension. The texts still have their marks. */
  readonly files: ReadonlyMap<string, string>;
  readonly findings: readonly Diagnostic[];
}

/** Prints the stack and the construct classes of a root, as often as the compiler asks for more casts. */
export class ProjectPrinter {
  private readonly classes = new Map<string | undefined, ConstructClass>();

  constructor(
    private readonly source: TypedSource,
    readonly className: string,
  ) {
    const [fileNames, names] = [new Namer([], '-'), new Identifiers()];
    names.take(className);
    // A class comes after those that it makes.
    const calls = source.inlining.modules().slice(1).reverse();
    for (const { directory = '' } of calls) {
      if (this.classes.has(directory)) continue;
      const stem = path.basename(directory).replace(/[^\p{L}\p{N}_-]/gu, '-');
      const title = capitalised(identifierOf(stem));
      this.classes.set(directory, {
        name: names.take(title, `${title}Construct`),
        file: `${CLASSES_FOLDER}/${fileNames.take(stem)}`,
        module: lowerFolder(directory, source.readsTofu),
        takesProviders: calls.some((one) => one.directory === directory && (one.caller?.call?.providers.size ?? 0) > 0),
      });
    }
  }

  get hasClasses(): boolean {
    return this.classes.size > 0;
  }

  print(casts: Casts): Printed {
    const { source, className } = this;
    const findings: Diagnostic[] = [];
    const constructOf: Project['constructOf'] = (call) => this.classes.get(source.inlining.classOf(call)?.directory);
    const project: Project = { source, marks: new Marks(casts), findings, constructOf };
    const identifiers = new Identifiers();
    const classNames = new ClassNames(identifiers);
    identifiers.take(className);
    for (const own of this.classes.values()) identifiers.take(`${classNames.of(own)}Props`);
    const files = new Map(
      [...this.classes.values()].map((own) => [
        own.file,
        printConstructClass(project, own, new SourceFile(own.file, classNames), identifiers),
      ]),
    );
    const ofStack = printStack(project, { className, identifiers, classNames, hasMoves: this.hasClasses });
    return { files: new Map([...files, ...ofStack]), findings };
  }
}
