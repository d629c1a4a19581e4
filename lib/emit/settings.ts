import { error, type Diagnostic } from '../diagnostics/diagnostic';
import * as build from '../expr/syntax/build';
import { has, Trait } from '../expr/syntax/node';
import type { Printer } from '../expr/syntax/print';
import { READS_KEY } from '../manifest/manifest';
import { configOf } from '../frontend/constructs/backend';
import { constantOf } from '../frontend/constructs/constants';
import type { ProviderRecord } from '../frontend/constructs/provider';
import type { StackRecord } from '../frontend/constructs/stack';
import type { VariableRecord } from '../frontend/constructs/variable';
import type { LinkedStack } from '../analysis/link';
import { writeBody, writeConditions } from './bodies';
import { dictionary, literalJson, toJson, withoutEmpty, type Json, type JsonObject } from './json';

const INTERPOLATION = /[$%]\{/;

/** The engine reads a backend before anything else, and only OpenTofu reads its strings as templates. */
export function checkBackend({ backend, site, name }: StackRecord): Diagnostic[] {
  return [...backend.config].flatMap(([setting, expr]) => {
    if (has(expr, Trait.invalid)) return [];
    const value = constantOf(expr, '.');
    const subject = `The backend setting "${setting}" of the stack "${name}"`;
    if (!value)
      return error(
        site,
        `${subject} holds a token, but the engine needs it first of all.`,
        'Write it out, or read it from the context.',
      );
    if (!INTERPOLATION.test(JSON.stringify(literalJson(value)))) return [];
    const fix = "Give this setting through the backend's environment variable.";
    return error(site, `${subject} contains "\${" or "%{", which OpenTofu and Terraform read differently.`, fix);
  });
}

export function writeSettings({ record, blocks, providers: declared }: LinkedStack, projectPath: string): JsonObject {
  const providers = [...declared, ...new Set(blocks.flatMap(({ spec }) => spec.requires ?? []))];
  const required = dictionary();
  for (const name of new Set(providers.map((provider) => provider.name))) {
    const named = providers.filter((provider) => provider.name === name);
    const source = named.find((provider) => provider.source)?.source;
    const version = [...new Set(named.flatMap((provider) => provider.version ?? []))].join(', ') || undefined;
    if (source ?? version) required[name] = { source, version };
  }
  const config = constantOf(configOf(record.backend), projectPath);
  return withoutEmpty({
    backend: { [record.backend.type]: config && literalJson(config) },
    required_providers: required,
  });
}

export function writeProviders(stack: LinkedStack, printer: Printer): JsonObject {
  const json = dictionary();
  const write = (provider: ProviderRecord): Json =>
    writeBody(stack.bodies.get(provider) ?? provider.args, printer, {
      '//': provider.site.source,
      alias: provider.alias,
    });
  for (const { name } of stack.providers) json[name] ??= stack.providers.filter((one) => one.name === name).map(write);
  return json;
}

export function writeVariable(variable: VariableRecord, printer: Printer): JsonObject {
  const validation = writeConditions(variable.validations, printer);
  return {
    '//': variable.site.source,
    type: variable.typeText,
    description: variable.description,
    default: variable.default && literalJson(variable.default),
    sensitive: variable.sensitive,
    nullable: variable.nullable,
    validation: validation.length > 0 ? validation : undefined,
  };
}

/** Reads another stack's state, in the workspace of the same name. */
export function writeRemoteState(
  { backend, site, name }: StackRecord,
  outputs: readonly string[],
  printer: Printer,
): JsonObject {
  return {
    '//': site.source,
    backend: toJson(build.literal(backend.type), printer),
    config: toJson(configOf(backend), printer),
    workspace: '${terraform.workspace}',
    // This lands in the reader's state, where a deploy of the other stack looks before it drops an output.
    defaults: { [READS_KEY]: { stack: name, outputs: outputs.toSorted() } },
  };
}
