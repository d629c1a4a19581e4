import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import type { DeclaredVariable, Unit } from './unit';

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
  for (const unit of varFiles.length > 0 ? [] : units.filter((one) => !one.hasVariableFiles)) {
    for (const variable of await unit.variables()) {
      const isGiven = Object.hasOwn(vars, variable.name) || process.env[`TF_VAR_${variable.name}`] !== undefined;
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

/** The values of sensitive variables that came by a flag or from the environment. */
export async function secretsOf(unit: Unit, { vars }: GivenVariables): Promise<string[]> {
  const hasAny = Object.keys(vars).length > 0 || Object.keys(process.env).some((name) => name.startsWith('TF_VAR_'));
  const sensitive = hasAny ? (await unit.variables()).filter((variable) => variable.isSensitive) : [];
  return sensitive.flatMap(({ name }) =>
    [vars[name], process.env[`TF_VAR_${name}`]].filter((value) => value !== undefined),
  );
}
