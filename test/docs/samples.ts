// Turns the code blocks of the manual into the files of one project, and compiles that against the built package.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { project, readFiles, REPOSITORY } from '../support/project';
import { builtSurface } from '../support/surface';
import { nodesOf, type Page } from './pages';

export interface Block {
  readonly page: string;
  /** Of the opening fence. */
  readonly line: number;
  readonly language: string;
  readonly code: string;
}

const EXTENSIONS: Record<string, string> = { ts: 'ts', typescript: 'ts', js: 'js', javascript: 'js' };
const ESCAPES = /@ts-(ignore|nocheck|expect-error)|stagecraft-ignore/;

const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    lib: ['es2023', 'esnext.decorators'],
    module: 'node20',
    moduleDetection: 'force',
    types: ['node', 'jest'],
    typeRoots: [path.join(REPOSITORY, 'node_modules/@types')],
    strict: true,
    checkJs: true,
    skipLibCheck: true,
    noEmit: true,
    paths: { vitest: ['./vitest.d.ts'] },
  },
};

const parse = (code: string) => ts.createSourceFile('sample.ts', code, ts.ScriptTarget.Latest);
const placeOf = ({ page, line }: Block, offset = 0) => `${page}:${line + offset}`;
const importsPackage = ({ code }: Block) => /\bfrom 'stagecraft[/']/.test(code);

export function blocksOf({ name, root }: Page): Block[] {
  return nodesOf(root, 'code').map(({ lang, value, position }) => {
    return { page: name, line: position.start.line, language: lang?.toLowerCase() ?? '', code: value! };
  });
}

export const isSample = ({ language }: Block) => Object.hasOwn(EXTENSIONS, language);

/** It gets no context. */
export const isWholeApp = (block: Block) => isSample(block) && importsPackage(block) && /\.synth\(\)/.test(block.code);

/** Samples that silence the compiler, and blocks of another language, or none, that have a statement of TypeScript. */
export function exemptionsIn(blocks: readonly Block[]): string[] {
  const statement = /^\s*(import .*['"];?|(export )?(const|let) [\w[{].* = .*|new [A-Z]\w*[<(].*|[\w.]+\(.*\);)$/m;
  return blocks.flatMap((block) => {
    if (isSample(block)) return ESCAPES.test(block.code) ? [`${placeOf(block)}: it silences the compiler`] : [];
    return block.language !== 'text' && statement.test(block.code)
      ? [`${placeOf(block)}: mark it as ts, or as text if it is a program's output`]
      : [];
  });
}

/** The names that the top-level statements of a file declare, import or export. */
function namesDeclaredIn(node: ts.Node): string[] {
  const found: string[] = [];
  const { name } = node as ts.NamedDeclaration;
  if (ts.isExpressionStatement(node) || ts.isBlock(node) || ts.isIterationStatement(node, false)) return found;
  if (name && ts.isIdentifier(name)) return [name.text];
  if (name) return namesDeclaredIn(name);
  ts.forEachChild(node, (child) => void found.push(...namesDeclaredIn(child)));
  return found;
}

export interface Samples {
  readonly directory: string;
  /** Where a line of one of the project's files is in the manual. */
  placeOf(file: string, line: number): string;
}

/** Each sample is a file whose first line imports the context that it lacks. */
export function writeSamples(blocks: readonly Block[]): Samples {
  const read = (name: string) => fs.readFileSync(path.join(__dirname, name), 'utf8');
  const context = { './context': namesDeclaredIn(parse(read('context.ts').replace(/^import .*/gm, ''))) };
  const { exports } = builtSurface();

  const preludeOf = (block: Block) => {
    if (isWholeApp(block) || EXTENSIONS[block.language] === 'js') return '';
    const words = new Set(block.code.match(/\w+/g));
    for (const name of namesDeclaredIn(parse(block.code))) words.delete(name);
    const modules = Object.entries(importsPackage(block) ? context : { ...exports, ...context });
    return modules
      .map(([from, names]) => `import { ${names.filter((name) => words.has(name)).join(', ')} } from '${from}';`)
      .join(' ');
  };

  const samples = new Map(blocks.map((block, at) => [`sample-${at}.${EXTENSIONS[block.language]}`, block]));
  const generated = Object.entries(readFiles(path.join(REPOSITORY, 'examples/aws/.gen')));
  const directory = project({
    ...Object.fromEntries([...samples].map(([file, block]) => [file, `${preludeOf(block)}\n${block.code}\n`])),
    ...Object.fromEntries(generated.map(([name, text]) => [`.gen/${name}`, text])),
    'context.ts': read('context.ts'),
    'vitest.d.ts': read('vitest.d.ts'),
    'tsconfig.json': JSON.stringify(TSCONFIG),
  });
  const fastCheck = 'node_modules/fast-check';
  fs.symlinkSync(path.join(REPOSITORY, fastCheck), path.join(directory, fastCheck), 'junction');
  return {
    directory,
    placeOf(file, line) {
      const block = samples.get(path.basename(file));
      return block ? placeOf(block, line - 1) : `${file}:${line}`;
    },
  };
}

export function compileErrorsOf(samples: Samples): string[] {
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(TSCONFIG, ts.sys, samples.directory);
  const program = ts.createProgram(fileNames, options);
  return [...errors, ...ts.getPreEmitDiagnostics(program)].map(({ file, start = 0, messageText }) => {
    const place = file
      ? samples.placeOf(file.fileName, file.getLineAndCharacterOfPosition(start).line + 1)
      : 'tsconfig';
    return `${place}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
  });
}
