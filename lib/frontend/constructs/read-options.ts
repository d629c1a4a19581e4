import type { IDependable } from 'constructs';
import { isIdentifier, toProviderName } from '../../address/names';
import type { CallSite } from '../../diagnostics/call-site';
import type { Expr } from '../../expr/syntax/node';
import type { ActionTriggerRecord, ConditionRecord, MoveRecord, Naming } from '../../program/program';
import type { OptionsRecord, ProvisionerRecord } from '../../program/program';
import { NO_OPTIONS } from '../../program/records';
import { namingOf, readArguments } from './arguments';
import { blockRecordOf } from './block-record';
import type { BlockSort } from './class-metadata';
import type { ActionTrigger, Condition, Lifecycle, Move, Provisioner, ResourceOptions } from './options';
import { checkOptions, fixedFlag, fixedList, fixedText, type Report } from './problems';
import { readProvider } from './provider';
import { readAttributePath, readFormerAddress, splitStack } from './read-addresses';
import { readDependencies } from './read-dependencies';
import { toExpr } from './tokens/input';
import { exprOf, isToken } from './tokens/token';

export interface Owner {
  readonly kind: BlockSort;
  readonly type: string;
  readonly naming: Naming;
  readonly site: CallSite;
  readonly report: Report;
}

const DATA_OPTIONS = ['dependsOn', 'provider', 'lifecycle', 'logicalId'];
const DATA_LIFECYCLE = ['preconditions', 'postconditions'];
const ALLOWED = {
  data: { options: DATA_OPTIONS, lifecycle: DATA_LIFECYCLE, owner: 'a data source' },
  ephemeral: { options: DATA_OPTIONS, lifecycle: DATA_LIFECYCLE, owner: 'an ephemeral resource' },
  action: { options: ['provider', 'logicalId'], lifecycle: [], owner: 'an action' },
  resource: {
    options: [...DATA_OPTIONS, 'provisioners', 'importId', 'importIdentity', 'movedFrom'],
    lifecycle: [
      'createBeforeDestroy',
      'preventDestroy',
      'ignoreChanges',
      'replaceTriggeredBy',
      'actionTriggers',
      ...DATA_LIFECYCLE,
    ],
    owner: 'a resource',
  },
};
const EVENTS = ['beforeCreate', 'afterCreate', 'beforeUpdate', 'afterUpdate'];
const PROVISIONER_NAMING = namingOf(true);

export type GivenTrigger = IDependable | Expr;

/** A construct stands for the blocks that it holds in the end, so these are read when the tree is lowered. */
const givenTriggers = new WeakMap<OptionsRecord, readonly GivenTrigger[]>();

export const triggersGivenIn = (options: OptionsRecord): readonly GivenTrigger[] => givenTriggers.get(options) ?? [];

export function readOptions(options: ResourceOptions, owner: Owner): OptionsRecord {
  const { site, report } = owner;
  const allowed = ALLOWED[owner.kind];
  if (!checkOptions(options, allowed.options, `the options of ${allowed.owner}`, report)) return NO_OPTIONS;
  const { provider, importId, importIdentity, movedFrom = [], lifecycle: given = {} } = options;
  const isUsable = checkOptions(given, allowed.lifecycle, `the lifecycle of ${allowed.owner}`, report);
  const lifecycle = isUsable ? given : {};
  const chosen = provider && readProvider(provider, 'The option "provider"', report);
  const imported = importId ?? importIdentity ?? undefined;
  if (imported !== undefined && imported !== (importIdentity ?? imported))
    report('An object is imported by its id or by its identity, not by both.', 'Remove importId or importIdentity.');
  const moves = (Array.isArray(movedFrom) ? movedFrom : [movedFrom]) as readonly Move[];
  const record: OptionsRecord = {
    provider: chosen?.record,
    providerKey: chosen?.key,
    createBeforeDestroy: fixedFlag(lifecycle.createBeforeDestroy, 'createBeforeDestroy', report),
    preventDestroy: fixedFlag(lifecycle.preventDestroy, 'preventDestroy', report),
    ignoreChanges: readIgnored(lifecycle.ignoreChanges, owner),
    preconditions: readConditions(lifecycle.preconditions, 'preconditions', site, report),
    postconditions: readConditions(lifecycle.postconditions, 'postconditions', site, report),
    provisioners: fixedList(options.provisioners, 'provisioners', report).flatMap((one) => readProvisioner(one, owner)),
    importId:
      imported === undefined
        ? undefined
        : toExpr(imported, site, imported === importId ? 'importId' : 'importIdentity'),
    importsByIdentity: imported !== undefined && imported !== importId,
    actionTriggers: fixedList(lifecycle.actionTriggers, 'actionTriggers', report).flatMap((one) =>
      readActionTrigger(one, owner),
    ),
    moves: moves.flatMap((move) => readMove(move, owner)),
  };
  const triggers = fixedList(lifecycle.replaceTriggeredBy, 'replaceTriggeredBy', report).flatMap<GivenTrigger>(
    (trigger) => (isToken(trigger) ? exprOf(trigger) : readDependencies([trigger], 'replaceTriggeredBy', report)),
  );
  givenTriggers.set(record, triggers);
  return record;
}

export function readConditions(
  given: readonly Condition[] | undefined,
  what: string,
  site: CallSite,
  report: Report,
): ConditionRecord[] {
  return fixedList(given, what, report)
    .filter((check) => checkOptions(check, ['condition', 'message'], `each of ${what}`, report))
    .map((check) => ({
      condition: toExpr(check.condition, site, `${what}.condition`),
      message: toExpr(check.message, site, `${what}.message`),
    }));
}

function readIgnored(given: Lifecycle['ignoreChanges'], { naming, report }: Owner): OptionsRecord['ignoreChanges'] {
  if (given === undefined || given === 'all') return given;
  return fixedList(given, 'ignoreChanges', report).flatMap((item) => {
    const text = fixedText(item, 'Each of ignoreChanges', report);
    const path = text === undefined ? [] : readAttributePath(text, naming);
    if (path !== undefined) return path;
    report(
      `${JSON.stringify(text)} in ignoreChanges does not name an argument.`,
      `Write a name, or a path such as tags.Name, tags["my key"] or rule[0].port.`,
    );
    return [];
  });
}

function readProvisioner(given: Provisioner | undefined, { site, report }: Owner): ProvisionerRecord[] {
  if (isToken(given) || !isIdentifier(given?.type)) {
    report('This provisioner has no type.', "Write it as { type: 'local-exec', command: ... }.");
    return [];
  }
  const { type, when = 'create', onFailure = 'fail', connection, ...args } = given;
  if (!['create', 'destroy'].includes(when) || !['fail', 'continue'].includes(onFailure)) {
    report(
      'This provisioner has a "when" or an "onFailure" that the engine does not know.',
      "Give when as 'create' or 'destroy', and onFailure as 'fail' or 'continue'.",
    );
  }
  return [
    {
      type,
      atDestroy: when === 'destroy',
      continuesOnFailure: onFailure === 'continue',
      args: readArguments(args, PROVISIONER_NAMING, site, report),
      connection: connection && readArguments(connection, PROVISIONER_NAMING, site, report),
    },
  ];
}

function readActionTrigger(given: ActionTrigger, { site, report }: Owner): ActionTriggerRecord[] {
  if (!checkOptions(given, ['events', 'actions', 'condition'], 'each of actionTriggers', report)) return [];
  const events = fixedList(given.events, 'events', report);
  const named = fixedList(given.actions, 'actions', report);
  const actions = named.flatMap((one) => blockRecordOf(one) ?? []).filter(({ mode }) => mode === 'action');
  if (events.length === 0 || !events.every((event) => EVENTS.includes(event)))
    report('An action trigger needs events that Terraform knows.', `Use some of: ${EVENTS.join(', ')}.`);
  if (actions.length === 0 || actions.length < named.length)
    report('An action trigger needs a list of actions.', 'Pass what new RawAction() or a subclass of Action gave.');
  const condition =
    given.condition === undefined ? undefined : toExpr(given.condition, site, 'actionTriggers.condition');
  return [{ events: events.filter((event) => EVENTS.includes(event)).map(toProviderName), actions, condition }];
}

function readMove(move: Move, { type, report }: Owner): MoveRecord[] {
  if (typeof move !== 'string' && !checkOptions(move, ['from', 'key'], 'movedFrom', report)) return [];
  const { from, key } = typeof move === 'string' ? { from: move, key: undefined } : move;
  const text = fixedText(from, 'movedFrom', report);
  const { stack, rest } = splitStack(text ?? '');
  const address = readFormerAddress(rest, type);
  if (address) {
    const asPath =
      stack !== undefined && !rest.startsWith(address.resource) ? readFormerAddress(text ?? '', type) : undefined;
    return [
      {
        from: address,
        key: typeof key === 'number' ? key : fixedText(key, 'The key of a move', report),
        stack,
        asPath,
      },
    ];
  }
  report(
    `movedFrom cannot read ${JSON.stringify(text ?? '')} as a construct path or an address.`,
    `Write the former path below the stack, such as 'network/subnet', or the former address, such as '${type}.old'.`,
  );
  return [];
}
