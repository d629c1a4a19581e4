import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { isFileSite } from '../../diagnostics/site';
import { isMapping, isSequence, membersOf } from '../../expr/values';
import type { Value } from '../../expr/values/value';
import type { VariableDeclaration } from '../../frontend/hcl/lower/variables';
import { checkGiven, readAssignments, takesExpression, type GivenVariables } from '../../frontend/hcl/variable-values';
import type { Unit } from './unit';

/** Before any stack is touched: a value that no stack declares, a file that is not there, a variable with no value. */
export function checkVariables(units: readonly Unit[], all: readonly Unit[], given: GivenVariables): void {
  const declared = Object.keys(given.vars).length > 0 ? all.flatMap((unit) => unit.variables()) : [];
  const diagnostics = checkGiven(given, declared);
  // A plain root may get its values in ways that only the engine sees, such as `-- -var`.
  for (const unit of given.varFiles.every((file) => fs.existsSync(file))
    ? units.filter(({ manifest }) => manifest)
    : []) {
    const assigned = new Set(readAssignments(unit.variables(), given, unit.directory).map(({ variable }) => variable));
    for (const variable of unit.variables())
      if (!variable.default && !assigned.has(variable)) diagnostics.push(missingVariable(variable, unit));
  }
  if (diagnostics.length > 0) throw new StagecraftError(diagnostics);
}

export function missingVariable({ name, site, sensitive }: VariableDeclaration, unit: Unit): Diagnostic {
  const ways = [`--var ${name}=<value>`, '--var-file <file>', `the environment variable TF_VAR_${name}`];
  const fix = `Give it with ${(sensitive ? ways.reverse() : ways).join(', or ')}.`;
  return error(site, `The variable "${name}" of "${unit.name}" has no value and no default.`, fix);
}

/** Values go to the engine in private files, since every user of a machine can read a process's arguments. */
export function variableArguments(unit: Unit, { vars, varFiles }: GivenVariables, scratch: string): string[] {
  const declared = Object.keys(vars).length > 0 ? unit.variables().filter(({ name }) => Object.hasOwn(vars, name)) : [];
  const folder = declared.length > 0 ? fs.mkdtempSync(path.join(scratch, 'variables-')) : scratch;
  const files = declared.map((variable) => {
    const { name } = variable;
    const [file, text] = takesExpression(variable)
      ? [`${name}.tfvars`, `${name} = (${vars[name] ?? ''}\n)\n`]
      : [`${name}.tfvars.json`, JSON.stringify({ [name]: vars[name] })];
    fs.writeFileSync(path.join(folder, file), text, { mode: 0o600 });
    return path.join(folder, file);
  });
  return [...varFiles, ...files].map((file) => `-var-file=${file}`);
}

/** Every string and number that a sensitive variable is given, in any way. */
export function secretsOf(unit: Unit, given: GivenVariables): string[] {
  const sensitive = unit.variables().filter((variable) => variable.sensitive);
  if (sensitive.length === 0) return [];
  const assignments = readAssignments(sensitive, given, unit.directory);
  return [
    ...assignments.flatMap(({ text, site, value }) =>
      [text ?? (isFileSite(site) ? site.text : undefined) ?? [], leavesOf(value)].flat(),
    ),
    ...sensitive.flatMap((variable) => (variable.default ? leavesOf(variable.default) : [])),
  ];
}

function leavesOf(value: Value): string[] {
  if (value.kind === 'string' || value.kind === 'number') return [String(value.value)];
  return isSequence(value) || isMapping(value) ? membersOf(value).flatMap(leavesOf) : [];
}
