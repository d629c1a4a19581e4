import type { LinkedStack } from '../analysis/link';
import * as build from '../expr/syntax/build';
import type { Printer } from '../expr/syntax/print';
import { READS_KEY } from '../manifest/manifest';
import { constantOf } from '../program/constants';
import type { ProviderRecord, StackRecord, VariableRecord } from '../program/program';
import { configOf } from '../program/records';
import { writeBody, writeConditions } from './bodies';
import { dictionary, literalJson, toJson, withoutEmpty, type Json, type JsonObject } from './json';

export function writeSettings({ record, blocks, providers: declared }: LinkedStack, projectPath: string): JsonObject {
  const providers = [...declared, ...new Set(blocks.flatMap(({ requires }) => requires ?? []))];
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
