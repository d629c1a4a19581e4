import type * as Yaml from 'yaml';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { undisputedLexemes } from './yaml-dialect';

let library: typeof Yaml | undefined;
// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
export const yaml = (): typeof Yaml => (library ??= require('yaml') as typeof Yaml);

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false } as const;

/** The mistakes that the engine refuses too. It tolerates some of the library's other findings. */
const SHARED_ERRORS: readonly (readonly [codeAndMessage: RegExp, cause: string])[] = [
  [/^BAD_DQ_ESCAPE/, 'a string has an escape that YAML does not know'],
  [/^BAD_SCALAR_START/, 'a value starts with a reserved character, and needs quotes'],
  [/^BLOCK_AS_IMPLICIT_KEY/, 'a mapping or a list starts where it cannot'],
  [/^MULTILINE_IMPLICIT_KEY|^MISSING_CHAR Implicit map keys/, 'a key spans lines, or lacks its colon'],
  [/^BAD_INDENT All|^MISSING_CHAR Sequence item without/, 'an item does not line up with those before it'],
  [/^MISSING_CHAR Flow \w+ must end/, 'a bracket is not closed'],
];

/** The content of the text's one document. */
export function parseYaml(text: string): Yaml.ParsedNode | null {
  const { Composer, Parser } = yaml();
  const parser = new Parser();
  const tokens: Yaml.CST.Token[] = [];
  for (const lexeme of undisputedLexemes(text, yaml())) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > LIMITS.nesting) throw new Undecidable();
  }
  const [document, second] = new Composer(OPTIONS).compose([...tokens, ...parser.end()]);
  if (!document) throw invalidYaml(text, 0, 'there is no document');
  const errors = [...document.errors, ...(second?.errors ?? [])].sort((left, right) => left.pos[0] - right.pos[0]);
  const [error] = errors;
  if (error) {
    const cause = SHARED_ERRORS.find(([pattern]) => pattern.test(`${error.code} ${error.message}`))?.[1];
    throw cause ? invalidYaml(text, error.pos[0], cause) : new Undecidable();
  }
  if (second) throw invalidYaml(text, second.range[0], 'a second document starts');
  return document.contents;
}

export function invalidYaml(text: string, offset: number, cause: string): EvaluationError {
  return new EvaluationError(
    `The text is not valid YAML: on line ${text.slice(0, offset).split('\n').length}, ${cause}.`,
    {
      argument: 0,
      fix: 'Check the indentation and the quotes of the YAML, or build it with Fn.yamlencode().',
    },
  );
}
