import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import type { DeclaredVariable, Unit } from './unit';
import { leavesOf, literalsIn, readVariableFile } from './variable-files';

const AUTOMATIC_FILE = /(^terraform|\.auto)\.tfvars(\.json)?$/;

export interface GivenVariables {
  readonly vars: Readonly<Record<string, string>>;
  /** Absolute. */
  readonly varFiles: readonly string[];
}

/** Before any stack is touched: a value that no stack declares, a file that is not there, a variable with no value. */
export async function checkVariables(
  units: readonly Unit[],
  all: readonly Unit[],
  { vars, varFiles }: GivenVariables,
): Promise<void> {
  const diagnostics = varFiles
    .filter((file) => !fs.existsSync(file))
    .map((file) => error(undefined, `The variable file ${file} does not exist.`, 'Correct the path.'));
  if (Object.keys(vars).length > 0) {
    const names = new Set((await Promise.all(all.map((unit) => unit.variables()))).flat().map(({ name }) => name));
    const fix = names.size > 0 ? `Use one of: ${[...names].join(', ')}.` : 'Remove it, or declare the variable.';
    for (const name of Object.keys(vars))
      if (!names.has(name))
        diagnostics.push(error(undefined, `--var gives "${name}", but there is no such variable.`, fix));
  }
  const files = varFiles.map(readVariableFile);
  for (const unit of files.includes(undefined) ? [] : units.filter((one) => !one.hasVariableFiles)) {
    for (const variable of await unit.variables()) {
      const isGiven =
        Object.hasOwn(vars, variable.name) ||
        files.some((file) => file?.has(variable.name)) ||
        process.env[`TF_VAR_${variable.name}`] !== undefined;
      if (variable.isRequired && !isGiven) diagnostics.push(missingVariable(variable, unit));
    }
  }
  if (diagnostics.length > 0) throw new StagecraftError(diagnostics);
}

export function missingVariable({ name, source, isSensitive }: DeclaredVariable, unit: Unit): Diagnostic {
  const ways = [`--var ${name}=<value>`, '--var-file <file>', `the environment variable TF_VAR_${name}`];
  const fix = `Give it with ${(isSensitive ? ways.reverse() : ways).join(', or ')}.`;
  return error(source, `The variable "${name}" of "${unit.name}" has no value and no default.`, fix);
}

/** Values go to the engine in private files, since every user of a machine can read a process's arguments. */
export async function variableArguments(
  unit: Unit,
  { vars, varFiles }: GivenVariables,
  scratch: string,
): Promise<string[]> {
  const declared =
    Object.keys(vars).length > 0 ? (await unit.variables()).filter(({ name }) => Object.hasOwn(vars, name)) : [];
  const folder = declared.length > 0 ? fs.mkdtempSync(path.join(scratch, 'variables-')) : scratch;
  const files = declared.map(({ name, isComplex }) => {
    const file = path.join(folder, isComplex ? `${name}.tfvars` : `${name}.tfvars.json`);
    fs.writeFileSync(file, isComplex ? `${name} = (${vars[name] ?? ''}\n)\n` : JSON.stringify({ [name]: vars[name] }), {
      mode: 0o600,
    });
    return file;
  });
  return [...varFiles, ...files].map((file) => `-var-file=${file}`);
}

/** Every string and number that a sensitive variable is given, in any way. */
export async function secretsOf(unit: Unit, { vars, varFiles }: GivenVariables): Promise<string[]> {
  const sensitive = (await unit.variables()).filter((variable) => variable.isSensitive);
  if (sensitive.length === 0) return [];
  const automatic = fs.readdirSync(unit.directory).filter((file) => AUTOMATIC_FILE.test(file));
  const files = [...varFiles, ...automatic.map((file) => path.join(unit.directory, file))].map(readVariableFile);
  return sensitive.flatMap(({ name, isComplex, defaultValue }) => {
    const texts = [Object.hasOwn(vars, name) ? vars[name] : undefined, process.env[`TF_VAR_${name}`]].filter(
      (text) => text !== undefined,
    );
    return [
      ...texts,
      ...(isComplex ? texts.flatMap(literalsIn) : []),
      ...files.flatMap((file) => file?.get(name) ?? []),
      ...leavesOf(defaultValue),
    ];
  });
}
