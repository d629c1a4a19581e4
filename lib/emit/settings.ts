import type { LinkedStack } from '../analysis/link';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import * as build from '../expr/syntax/build';
import type { Printer } from '../expr/syntax/print';
import { READS_KEY } from '../manifest/manifest';
import { constantOf } from '../program/constants';
import type { ProviderRecord, StackRecord, VariableRecord } from '../program/program';
import { configOf } from '../program/records';
import { writeBody, writeConditions } from './bodies';
import { dictionary, literalJson, toJson, withoutEmpty, type Json, type JsonObject } from './json';

export function writeSettings(stack: LinkedStack, projectPath: string): JsonObject {
  const { record, blocks, providers: declared, functionProviders = [] } = stack;
  const providers = [...declared, ...new Set(blocks.flatMap(({ requires }) => requires ?? [])), ...functionProviders];
  const required = dictionary();
  for (const name of new Set(providers.map((provider) => provider.name))) {
    const named = providers.filter((provider) => provider.name === name);
    const source = named.find((provider) => provider.source)?.source;
    const version = [...new Set(named.flatMap((provider) => provider.version ?? []))].join(', ') || undefined;
    if (source ?? version) required[name] = { source, version };
  }
  const config = constantOf(configOf(record.backend), projectPath);
  const settings = config && literalJson(config);
  return {
    ...(record.backend.type === 'cloud' ? { cloud: settings } : { backend: { [record.backend.type]: settings } }),
    ...withoutEmpty({ required_version: record.requiredVersion, required_providers: required }),
  };
}

export function writeProviders(stack: LinkedStack, printer: Printer, plain: Printer): JsonObject {
  const json = dictionary();
  const write = (provider: ProviderRecord): Json => {
    const { site, alias, each } = provider;
    const inner = each ? printer.inside(each, () => ({ key: 'each.key', value: 'each.value' })) : printer;
    // A local that the stack shares may read more than OpenTofu allows here.
    const json = { '//': site.source, alias, for_each: each && toJson(each.collection, plain) };
    return writeBody(stack.bodies.get(provider) ?? provider.args, inner, json);
  };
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
    ephemeral: variable.ephemeral,
    deprecated: variable.deprecated,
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
  const config = toJson(configOf(backend), printer) as JsonObject;
  return {
    '//': site.source,
    ...(backend.type === 'cloud'
      ? { backend: 'remote', config: asRemoteBackend(config, site) }
      : { backend: toJson(build.literal(backend.type), printer), config, workspace: '${terraform.workspace}' }),
    // This lands in the reader's state, where a deploy of the other stack looks before it drops an output.
    defaults: { [READS_KEY]: { stack: name, outputs: outputs.toSorted() } },
  };
}

/** The engine reads a state in the `cloud` through the backend `remote`, which takes nothing from the environment but the token. */
function asRemoteBackend({ workspaces, ...rest }: JsonObject, site: StackRecord['site']): JsonObject {
  if (rest.organization === undefined) {
    const message = "Another stack reads this stack's state, and needs the name of its organization for that.";
    throw new StagecraftError([error(site, message, "Add organization to the config of this stack's backend.")]);
  }
  const [selection] = [workspaces].flat() as (JsonObject | undefined)[];
  return { ...rest, workspaces: { name: selection?.name ?? '${terraform.workspace}' } };
}
