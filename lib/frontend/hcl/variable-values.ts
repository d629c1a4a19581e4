import fs from 'node:fs';
import path from 'node:path';
import { error, refuse, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import type { Site } from '../../diagnostics/site';
import { HclSyntaxError, parseExpression } from '../../expr/parse';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { stringValue } from '../../expr/values';
import { convert } from '../../expr/values/convert';
import { EvaluationError, inHclWords, resultOrFailure } from '../../expr/values/evaluation-error';
import { isPrimitiveType } from '../../expr/values/type';
import type { Value } from '../../expr/values/value';
import { attemptConstant } from '../../program/constants';
import type { VariableDeclaration } from './lower/variables';
import { readFile } from './read/file';
import { filesMatching } from './read/folder';
import { reject } from './read/syntax';

/** What a command was given for the variables. */
export interface GivenVariables {
  readonly vars: Readonly<Record<string, string>>;
  /** Absolute. */
  readonly varFiles: readonly string[];
}

/** One value that a variable is given, not yet converted to its type. */
export interface Assignment {
  readonly variable: VariableDeclaration;
  readonly value: Value;
  /** The line of a file, or the name of a flag or an environment variable. */
  readonly site: Site;
  /** As it was typed, where it is not from a file. */
  readonly text?: string;
}

/** On a command line and in the environment, the value of any other variable is plain text. */
export const takesExpression = ({ typeText, type }: VariableDeclaration): boolean =>
  typeText !== undefined && !isPrimitiveType(type);

/** The files in a root that the engine reads unasked, in its order. */
export function automaticFiles(root: string): string[] {
  const names = [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
    filesMatching(root, pattern),
  );
  return names.map((name) => path.join(root, name));
}

/** The files that a stack's own `varFiles` name. They come before all that a command is given. */
export function filesOfStack(stack: string, varFiles: readonly string[] = []): GivenVariables {
  const files = varFiles.map((file) => path.resolve(projectDirectory(), file));
  const missing = varFiles.find((_, at) => !fs.statSync(files[at] ?? '', { throwIfNoEntry: false })?.isFile());
  if (missing === undefined) return { vars: {}, varFiles: files };
  const message = `The stack "${stack}" lists ${missing} in its varFiles, and there is no such file.`;
  return refuse(message, 'Create the file, or remove it from varFiles. The path starts at the folder of cdk.json.');
}

/** A flag that names a file which is not there, or a variable which no root declares. */
export function checkGiven({ vars, varFiles }: GivenVariables, declared: readonly VariableDeclaration[]): Diagnostic[] {
  const names = new Set(declared.map(({ name }) => name));
  const fix = names.size > 0 ? `Use one of: ${[...names].join(', ')}.` : 'Remove it, or declare the variable.';
  return [
    ...varFiles
      .filter((file) => !fs.statSync(file, { throwIfNoEntry: false }) || fs.statSync(file).isDirectory())
      .map((file) =>
        error(
          undefined,
          `The variable file ${file} does not exist.`,
          'Give the path of a .tfvars file. A relative one starts from the current folder.',
        ),
      ),
    ...Object.keys(vars)
      .filter((name) => !names.has(name))
      .map((name) => error(undefined, `--var gives "${name}", but there is no such variable.`, fix)),
  ];
}

/**
 * Every value that the variables are given, from the weakest to the strongest: the environment, the files in `root`,
 * then of each `given` its `--var-file` and its `--var`. Throws a `StagecraftError` for one that cannot be read.
 */
export function readAssignments(
  declared: readonly VariableDeclaration[],
  given: GivenVariables | readonly GivenVariables[],
  root: string | undefined,
  environment: NodeJS.ProcessEnv = process.env,
): Assignment[] {
  const fromText = (textOf: (name: string) => string | undefined, source: (name: string) => string): Assignment[] =>
    declared.flatMap((variable) => {
      const [text, site] = [textOf(variable.name), { source: source(variable.name) }];
      if (text === undefined) return [];
      return {
        variable,
        site,
        text,
        value: takesExpression(variable) ? constantAt(site, parsed(text, site, variable)) : stringValue(text),
      };
    });
  const fromFile = (file: string): Assignment[] => {
    const { attributes, blocks } = readFile(file, 'variables');
    for (const { site } of blocks)
      reject(site, 'A variable file cannot hold a block.', 'Write each value as name = value.');
    return declared.flatMap((variable) => {
      const attribute = attributes.get(variable.name);
      return attribute ? { variable, site: attribute.site, value: constantAt(attribute.site, attribute.expr) } : [];
    });
  };
  return [
    ...fromText(
      (name) => environment[`TF_VAR_${name}`],
      (name) => `TF_VAR_${name}`,
    ),
    ...(root === undefined ? [] : automaticFiles(root)).flatMap(fromFile),
    ...[given].flat().flatMap(({ vars, varFiles }) => [
      ...varFiles.flatMap(fromFile),
      ...fromText(
        (name) => (Object.hasOwn(vars, name) ? vars[name] : undefined),
        (name) => `--var ${name}`,
      ),
    ]),
  ];
}

/** By name, what each variable is given last. Throws a `StagecraftError` if that does not fit its type. */
export function finalValues(assignments: readonly Assignment[]): Map<string, Value> {
  const last = new Map(assignments.map((one) => [one.variable.name, one]));
  const problems = [...last.values()].flatMap(({ variable, value, site }) => {
    const converted = resultOrFailure(() => convert(value, variable.type));
    if (!(converted instanceof EvaluationError)) return [];
    const message = `This value does not fit the variable "${variable.name}". ${converted.redacted}`;
    return error(site, message, `Give a value of the type that ${variable.site.source ?? 'the variable'} declares.`);
  });
  if (problems.length > 0) throw new StagecraftError(problems);
  return new Map([...last].map(([name, { value }]) => [name, value]));
}

function parsed(text: string, site: Site, { name }: VariableDeclaration): Expr {
  try {
    return parseExpression(text);
  } catch (thrown) {
    if (!(thrown instanceof HclSyntaxError)) throw thrown;
    const fix = `The variable "${name}" takes HCL, such as ["a", "b"] or { a = 1 }. Put it in single quotes for the shell.`;
    return reject(site, thrown.message, fix);
  }
}

function constantAt(site: Site, expr: Expr): Value {
  if (has(expr, Trait.refers))
    reject(site, "A variable's value cannot hold a bare name.", 'Put text between double quotes.');
  const value = attemptConstant(expr);
  return value instanceof EvaluationError
    ? reject(site, `This value cannot be computed. ${inHclWords(value.redacted)}`, 'Write it out.')
    : value;
}
