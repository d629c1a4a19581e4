import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { isFileSite } from '../../diagnostics/site';
import { splitFlag } from '../../engine/flags';
import { isMapping, isSequence, membersOf } from '../../expr/values';
import { convert } from '../../expr/values/convert';
import type { Value } from '../../expr/values/value';
import type { VariableDeclaration } from '../../frontend/hcl/lower/variables';
import { engineModulesOf } from '../../frontend/hcl/read/installed';
import { variablesOfRoot } from '../../frontend/hcl/root';
import {
  checkGiven,
  filesOfStack,
  finalValues,
  readAssignments,
  takesExpression,
} from '../../frontend/hcl/variable-values';
import type { Assignment, GivenVariables } from '../../frontend/hcl/variable-values';
import type { Unit } from './unit';

/** Every way in which a run is given variables, other than those that the engine finds by itself. */
export interface VariableSources extends GivenVariables {
  /** What follows `--`. */
  readonly planArgs: readonly string[];
  /** What `TF_CLI_ARGS` and `TF_CLI_ARGS_plan` add to each plan. */
  readonly ambientPlanArgs: readonly string[];
}

const VAR_FLAG = /^-var=([^=]*)=(.*)$/s;

/** Before any stack is touched: a value that no stack declares, a file that is not there, a variable with no value. */
export function checkVariables(units: readonly Unit[], all: readonly Unit[], given: VariableSources): void {
  const declared = Object.keys(given.vars).length > 0 ? all.flatMap((unit) => unit.variables()) : [];
  const diagnostics = checkGiven(given, declared);
  // The engine says what a plain root lacks, since it may not need a value for every command.
  for (const unit of given.varFiles.every((file) => fs.existsSync(file))
    ? units.filter(({ manifest }) => manifest)
    : []) {
    const assigned = new Set(assignmentsIn(unit, unit.variables(), given).map(({ variable }) => variable));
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

/**
 * The arguments of each plan. Values go to the engine in private files, those of a `-var` after `--` too, since every
 * user of a machine can read a process's arguments.
 */
export function planArguments(unit: Unit, given: VariableSources, scratch: string): string[] {
  const { vars, varFiles, planArgs } = given;
  const inEnvironment = ephemeralEnvironment(unit, given);

  function inPrivateFile(name: string, value: string): string | [] | undefined {
    const variable = unit.variables().find((declared) => declared.name === name);
    if (!variable) return undefined;
    if (Object.hasOwn(inEnvironment, `TF_VAR_${name}`)) return [];
    const [extension, text] = takesExpression(variable)
      ? ['tfvars', `${name} = (${value}\n)\n`]
      : ['tfvars.json', JSON.stringify({ [name]: value })];
    const file = path.join(fs.mkdtempSync(path.join(scratch, 'variable-')), `${name}.${extension}`);
    fs.writeFileSync(file, text, { mode: 0o600 });
    return `-var-file=${file}`;
  }

  const { own, others } = splitFlag(planArgs, 'var|var-file');
  return [
    ...[...ownFilesOf(unit).varFiles, ...varFiles].map((file) => `-var-file=${file}`),
    ...Object.entries(vars).flatMap(([name, value]) => inPrivateFile(name, value) ?? []),
    ...own.flatMap((flag) => {
      const [, name, value = ''] = VAR_FLAG.exec(flag) ?? [];
      // The engine refuses a name that is not declared, and needs no value for that.
      return name === undefined ? flag : (inPrivateFile(name, value) ?? `-var=${name}=`);
    }),
    ...others,
  ];
}

/**
 * The ephemeral values that flags give. They go to the engine in its environment, so that not even a killed run leaves
 * one in a file. A variable file would beat the environment, so a value that must beat one goes the usual way.
 */
export function ephemeralEnvironment(unit: Unit, given: VariableSources): Record<string, string> {
  const ephemeral = unit.variables().filter((variable) => variable.ephemeral);
  const assignments = ephemeral.length > 0 ? assignmentsIn(unit, ephemeral, { ...given, ambientPlanArgs: [] }) : [];
  return Object.fromEntries(
    ephemeral.flatMap((variable) => {
      const texts = assignments.filter((one) => one.variable === variable).map(({ text }) => text);
      const last = texts.includes(undefined) ? undefined : texts.at(-1);
      return last === undefined ? [] : [[`TF_VAR_${variable.name}`, last]];
    }),
  );
}

/** The names of the ephemeral variables that are given a value in any way. */
export function givenEphemerals(unit: Unit, given: VariableSources): string[] {
  const ephemeral = unit.variables().filter((variable) => variable.ephemeral);
  return [
    ...new Set(
      (ephemeral.length > 0 ? assignmentsIn(unit, ephemeral, given) : []).map(({ variable }) => variable.name),
    ),
  ];
}

/** The value of each variable that has one. */
export function valuesOf(unit: Unit, given: VariableSources): Map<string, Value> {
  const values = finalValues(assignmentsIn(unit, unit.variables(), given));
  return new Map(
    unit.variables().flatMap(({ name, type, default: fallback }) => {
      const value = values.get(name) ?? fallback;
      return value ? [[name, convert(value, type)]] : [];
    }),
  );
}

/** Every string and number that a sensitive or ephemeral variable is given, in any way. */
export function secretsOf(unit: Unit, given: VariableSources, withEphemeral = true): string[] {
  const sensitive = unit.variables().filter((variable) => (variable.ephemeral ? withEphemeral : variable.sensitive));
  if (sensitive.length === 0) return [];
  return [
    ...assignmentsIn(unit, sensitive, given).flatMap(({ text, site, value }) =>
      [text ?? (isFileSite(site) ? site.text : undefined) ?? [], leavesOf(value)].flat(),
    ),
    ...defaultsOf(sensitive),
  ];
}

/** The defaults of the sensitive variables in the modules that `init` has installed. */
export function secretsInModules({ directory, readsTofu }: Unit): string[] {
  const folders = new Set(engineModulesOf(directory).flatMap(({ Key, Dir }) => (Key ? Dir : [])));
  return [...folders].flatMap((folder) => {
    const module = path.resolve(directory, folder);
    try {
      const variables = fs.existsSync(module) ? variablesOfRoot(module, readsTofu, 'sensitive') : [];
      return defaultsOf(variables.filter(({ sensitive }) => sensitive));
    } catch (thrown) {
      // The engine reports a module that cannot be read, if the root still calls it.
      if (StagecraftError.is(thrown)) return [];
      throw thrown;
    }
  });
}

/** From the weakest to the strongest. The engine puts the flags from its environment before the others. */
function assignmentsIn(unit: Unit, declared: readonly VariableDeclaration[], given: VariableSources): Assignment[] {
  const inFlags = (args: readonly string[]): GivenVariables[] =>
    splitFlag(args, 'var|var-file').own.flatMap((flag): GivenVariables[] => {
      const [, name, value = ''] = VAR_FLAG.exec(flag) ?? [];
      if (name !== undefined) return [{ vars: { [name]: value }, varFiles: [] }];
      return [{ vars: {}, varFiles: [path.resolve(unit.directory, flag.slice('-var-file='.length))] }];
    });
  const sources = [...inFlags(given.ambientPlanArgs), ownFilesOf(unit), given, ...inFlags(given.planArgs)];
  // A file that is not there is reported by `checkVariables`, or by the engine.
  const present = sources.map(({ vars, varFiles }) => ({ vars, varFiles: varFiles.filter((f) => fs.existsSync(f)) }));
  return readAssignments(declared, present, unit.directory);
}

const ownFilesOf = ({ name, manifest }: Unit): GivenVariables => filesOfStack(name, manifest?.varFiles);

const defaultsOf = (variables: readonly VariableDeclaration[]): string[] =>
  variables.flatMap((variable) => (variable.default ? leavesOf(variable.default) : []));

function leavesOf(value: Value): string[] {
  if (value.kind === 'string' || value.kind === 'number') return [String(value.value)];
  return isSequence(value) || isMapping(value) ? membersOf(value).flatMap(leavesOf) : [];
}
