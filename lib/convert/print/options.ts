import { toMemberName } from '../../address/names';
import { BOOL, STRING } from '../../codegen/infer/types';
import { providerNameOf } from '../../frontend/hcl/requirements';
import { pathOf } from '../../frontend/hcl/lower/settings';
import type { Expr } from '../../expr/syntax/node';
import type { BlockRecord, ConditionRecord, Dependent, ProviderRecord } from '../../program/program';
import type { ProvisionerRecord, Trigger } from '../../program/program';
import { dependenciesOf, verbatimTriggersOf } from '../source/dependencies';
import { importOf } from '../source/imports';
import { formerAddressOf } from '../source/moves';
import { provisionerArgumentsOf } from '../source/paths';
import { keyText, listText, memberText, objectText, quoted } from './code';
import type { Context } from './context';
import { attributeOf } from './instances';

type Members = Parameters<typeof objectText>[0];

const unlessEmpty = (members: Members): string | undefined =>
  Object.values(members).some(Boolean) ? objectText(members) : undefined;

export const conditionsText = (context: Context, conditions: readonly ConditionRecord[]): string | undefined =>
  listText(
    conditions.map(({ condition, message }) =>
      objectText({ condition: context.print(condition, BOOL).text, message: context.print(message, STRING).text }),
    ),
  );

export const dependenciesText = (context: Context, owner: Dependent): string[] =>
  dependenciesOf(owner, context.module).map((block) => context.codeOf(block).text);

/** The last argument of a block's constructor. `logicalId` is needed if its construct path is not its name. */
export function optionsText(context: Context, block: BlockRecord, logicalId: string | undefined): string | undefined {
  const { options, call } = block;
  const { source, module } = context;
  const imported = importOf(block, module);
  const former = module === source.root ? formerAddressOf(block, source) : undefined;
  return unlessEmpty({
    logicalId: logicalId && quoted(logicalId),
    provider: call ? undefined : providerOf(context, block),
    providers: providersText(context, block),
    dependsOn: listText(dependenciesText(context, block)),
    lifecycle: lifecycleText(context, block),
    provisioners: listText(options.provisioners.map((one) => provisionerText(context, one))),
    [imported?.isByIdentity ? 'importIdentity' : 'importId']:
      imported && context.print(imported.id, imported.isByIdentity ? undefined : STRING).text,
    movedFrom: former && quoted(former),
  });
}

function providerText(context: Context, provider: ProviderRecord, key: Expr | undefined): string {
  return `${context.codeOf(provider).text}${key ? `.instance(${context.print(key, STRING).text})` : ''}`;
}

function providerOf(context: Context, block: BlockRecord): string | undefined {
  const { provider, providerKey } = block.options;
  if (provider) return providerText(context, provider, providerKey);
  const syntax = context.source.folders.syntaxOf(block);
  const name = pathOf(syntax.attributes.get('provider')?.expr) || providerNameOf(syntax);
  return context.takesProviders && context.source.catalogue.providerOf(block)
    ? memberText('providers', name)
    : undefined;
}

export function providersText(context: Context, { call }: BlockRecord): string | undefined {
  const entries = [...(call?.providers ?? [])].map(
    ([name, provider]) => [name, providerText(context, provider, call?.providerKeys?.get(name))] as const,
  );
  return unlessEmpty(Object.fromEntries(entries));
}

function lifecycleText(context: Context, block: BlockRecord): string | undefined {
  const { createBeforeDestroy, preventDestroy, ignoreChanges, preconditions, postconditions } = block.options;
  const isVerbatim = verbatimTriggersOf(block, context.source.folders.syntaxOf(block), context.module) !== undefined;
  const triggers = isVerbatim ? [] : (context.module.triggers.get(block) ?? []);
  const ignored = (path: string): string => quoted(path.replace(/^\w+/, toMemberName));
  return unlessEmpty({
    createBeforeDestroy: createBeforeDestroy?.toString(),
    preventDestroy: preventDestroy?.toString(),
    ignoreChanges: ignoreChanges === 'all' ? quoted('all') : listText(ignoreChanges?.map(ignored) ?? []),
    replaceTriggeredBy: listText(triggers.map((trigger) => triggerText(context, trigger))),
    actionTriggers: listText(
      (block.options.actionTriggers ?? []).map(({ events, actions, condition }) =>
        objectText({
          events: listText(events.map((event) => quoted(toMemberName(event)))),
          actions: listText(actions.map((action) => context.codeOf(action).text)),
          condition: condition && context.print(condition, BOOL).text,
        }),
      ),
    ),
    preconditions: conditionsText(context, preconditions),
    postconditions: conditionsText(context, postconditions),
  });
}

function triggerText(context: Context, { block, path: [attribute, ...steps] }: Trigger): string {
  const name = context.codeOf(block).text;
  if (attribute === undefined) return name;
  // `TerraformData.output` may be wrapped, and the fields of a nested block would need their camelCase names.
  if (steps.length === 0 && attribute !== 'output')
    return attributeOf(context, { name, block }, String(attribute)).text;
  const path = steps.map((step) => (typeof step === 'number' ? `.at(${step})` : `.get(${quoted(step)})`));
  return `${name}.attr<any>(${quoted(String(attribute))})${path.join('')}`;
}

function provisionerText(context: Context, provisioner: ProvisionerRecord): string {
  const { type, atDestroy, continuesOnFailure, connection } = provisioner;
  const entries = (args: ReadonlyMap<string, Expr>): string[] =>
    [...args].map(([name, value]) => `${keyText(toMemberName(name))}: ${context.print(value).text}`);
  return `{ ${[
    `type: ${quoted(type)}`,
    ...(atDestroy ? ["when: 'destroy'"] : []),
    ...(continuesOnFailure ? ["onFailure: 'continue'"] : []),
    ...entries(provisionerArgumentsOf(provisioner, context.source.directory)),
    ...(connection ? [`connection: { ${entries(connection).join(', ')} }`] : []),
  ].join(', ')} }`;
}
