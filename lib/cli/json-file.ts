import fs from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../diagnostics/project';

export interface JsonFile {
  readonly root: Node;
  /** `cdk.json:3` */
  readonly sourceOf: (node: Node) => string;
}

const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put keys and strings in straight double quotes: "app": "main.ts"',
  InvalidEscapeCharacter: 'Write a backslash as \\\\, or use / in a path.',
  CommaExpected: 'Add a comma after the value before this one.',
};

/** Reads JSON as editors and shells save it: UTF-8 or UTF-16, with comments and trailing commas. */
export function readJsonFile(file: string): JsonFile {
  const name = portablePath(projectDirectory(), file);
  const text = legacyHookDecode(readBytes(file, name), 'utf-8');
  const lines = (end?: number): string[] => text.slice(0, end).split(/\r\n?|\n/);
  const sourceAt = (offset: number): string => `${name}:${lines(offset).length}`;
  const brokenAt = (offset: number, message: string, fix: string): StagecraftError => {
    const line = lines()[lines(offset).length - 1]?.trim().slice(0, 200);
    return new StagecraftError([error(sourceAt(offset), message, fix, line ? [line] : undefined)]);
  };

  const undecodable = text.search(/[\uFFFD\0]/);
  if (undecodable >= 0) throw brokenAt(undecodable, 'This line is not valid UTF-8.', 'Save the file as UTF-8.');

  const problems: ParseError[] = [];
  const root = parseTree(text, problems, { allowTrailingComma: true, allowEmptyContent: true });
  // Later problems only follow from the first.
  const [problem] = problems;
  if (problem) {
    const code = printParseErrorCode(problem.error);
    const cause = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    const fix = SYNTAX_FIXES[code] ?? 'Check the quotes, commas and brackets up to this line.';
    throw brokenAt(problem.offset, `This is not valid JSON: ${cause}.`, fix);
  }
  if (!root) throw brokenAt(0, 'The file is empty.', 'Write a JSON object in it, or delete it.');
  return { root, sourceOf: (node) => sourceAt(node.offset) };
}

function readBytes(file: string, name: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (thrown) {
    const message = `Cannot read the file: ${(thrown as Error).message}.`;
    throw new StagecraftError([error(name, message, 'Make it a file that you are allowed to read.')]);
  }
}
