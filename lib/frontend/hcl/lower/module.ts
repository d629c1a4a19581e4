import { formatAddress, parsePath, withoutKeys } from '../../../address/address';
import type { FileSite } from '../../../diagnostics/site';
import * as build from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import type { BlockRecord, Dependent, ImportRecord, LocalRecord, Module, OutputRecord } from '../../../program/program';
import type { ProviderRecord, RemovedRecord, RepeatRecord, StackRecord, Trigger } from '../../../program/program';
import type { CheckRecord, MovedRecord, VariableRecord } from '../../../program/program';
import { NO_OPTIONS, type Draft } from '../../../program/records';
import type { Declarations } from '../read/declarations';
import { nested, reject, type SyntaxBlock } from '../read/syntax';
import { argumentsOf, conditionsOf, namingOf, optionsOf } from './bodies';
import { Names, type ExternalInputs } from './names';
import { entriesOf, flagOf, itemsIn, pathOf, stepsOf, textOf } from './settings';
import { readVariable } from './variables';

/** The call that a module is lowered for. */
export interface Caller {
  readonly block: Draft<BlockRecord>;
  /** What it gives to each variable. */
  readonly inputs: ReadonlyMap<string, NonNullable<VariableRecord['given']>>;
}

export interface Placement {
  readonly stack: StackRecord;
  readonly caller: Caller | undefined;
  readonly folder: string | undefined;
  readonly directory: string;
}

/** A module whose own calls are yet to be followed. */
export interface Lowered {
  readonly module: Module;
  readonly calls: readonly Caller[];
  /** Each entry of a `depends_on`, which may name an output of one of those calls. */
  readonly dependsOn: readonly (readonly [Dependent, readonly Expr[]])[];
}

const META = ['count', 'for_each', 'depends_on', 'lifecycle'];
const OF_RESOURCE = [...META, 'provider', 'provisioner', 'connection'];
const OF_CALL = [...META, 'source', 'version', 'providers'];
const PENDING = build.literal(null);

/** Makes a record of everything first and binds the expressions afterwards, since HCL may name what comes later. */
export function lowerModule(declarations: Declarations, { stack, caller, folder, directory }: Placement): Lowered {
  const blocks: BlockRecord[] = [];
  const repeats: RepeatRecord[] = [];
  const providers: ProviderRecord[] = [];
  const variables: VariableRecord[] = [];
  const locals: LocalRecord[] = [];
  const outputs: OutputRecord[] = [];
  const imports: ImportRecord[] = [];
  const removed: RemovedRecord[] = [];
  const checks: CheckRecord[] = [];
  const moved: MovedRecord[] = [];
  const triggers = new Map<BlockRecord, Trigger[]>();
  const module: Module = {
    ...{ kind: 'module', language: 'hcl', caller: caller?.block, folder, dependencies: new Map(), bodies: new Map() },
    ...{ blocks, repeats, providers, variables, locals, outputs, imports, removed, checks, moved, triggers, directory },
  };
  const prefix = caller ? `${caller.block.address}.` : '';
  const names = new Names(module, prefix);
  const calls: Caller[] = [];
  const dependsOn: Lowered['dependsOn'][number][] = [];
  const bindings: (() => void)[] = [];

  function placed(
    name: string,
    address: string,
    site: FileSite,
  ): Pick<LocalRecord, 'name' | 'address' | 'path' | 'stack' | 'repeat' | 'site'> {
    const path = caller ? `${caller.block.path}${caller.block.serial === undefined ? '.' : '/'}${address}` : address;
    return { name, address: prefix + address, path, stack, repeat: caller?.block.repeat, site };
  }

  function repeat(owner: Draft<BlockRecord | ImportRecord>, syntax: SyntaxBlock): RepeatRecord | undefined {
    const written = {
      count: syntax.attributes.get('count'),
      forEach: syntax.attributes.get('for_each'),
      when: nested(syntax, 'lifecycle')[0]?.attributes.get('enabled'),
    };
    const [kind, second] = (['count', 'forEach', 'when'] as const).filter((one) => written[one]);
    const attribute = kind && written[kind];
    if (!kind || !attribute) return undefined;
    if (second)
      reject(
        attribute.site,
        `${owner.address} has both ${attribute.name} and ${written[second]?.name ?? ''}.`,
        'Keep one of them.',
      );
    const { name, path, repeat: parent } = owner;
    const chain = [...(parent?.chain ?? [])];
    const record: Draft<RepeatRecord> = {
      kind,
      name,
      path,
      stack,
      parent,
      chain,
      source: PENDING,
      max: undefined,
      site: attribute.site,
      owner,
    };
    chain.push(record);
    repeats.push(record);
    bindings.push(() => {
      const source = names.bind(attribute.expr);
      record.source =
        kind === 'when' ? build.conditional(source, build.literal(1), build.literal(0), attribute.site) : source;
    });
    return (owner.repeat = record);
  }

  function block(syntax: SyntaxBlock, among = blocks): BlockRecord {
    const isCall = syntax.type === 'module';
    const [type = '', name = ''] = isCall ? ['module', ...syntax.labels] : syntax.labels;
    const mode = syntax.type === 'ephemeral' || syntax.type === 'action' ? syntax.type : undefined;
    const isRead = syntax.type === 'data' || mode !== undefined;
    const record: Draft<BlockRecord> = {
      ...placed(name, `${isRead ? `${syntax.type}.` : ''}${type}.${name}`, syntax.site),
      ...{
        kind: isRead ? 'data' : 'resource',
        mode,
        type,
        serial: undefined,
        naming: namingOf(syntax),
        args: new Map(),
      },
      ...{ options: NO_OPTIONS, overrides: [], requires: undefined, call: undefined },
    };
    const around = { repeat: repeat(record, syntax) };
    among.push(record);
    names.declare(record);
    bindings.push(() => {
      record.args = argumentsOf(syntax, names, around, isCall ? OF_CALL : OF_RESOURCE);
      record.argumentSites = new Map([...syntax.attributes].map(([argument, { site }]) => [argument, site]));
      record.options = {
        ...optionsOf(syntax, names, around),
        provider: providerNamed(syntax.attributes.get('provider')?.expr),
        providerKey: providerKeyIn(syntax.attributes.get('provider')?.expr, around),
        actionTriggers: nested(nested(syntax, 'lifecycle')[0] ?? syntax, 'action_trigger').map((trigger) => {
          const condition = trigger.attributes.get('condition');
          return {
            events: itemsIn(trigger, 'events').map(pathOf),
            actions: itemsIn(trigger, 'actions').flatMap((item) => {
              const action = names.find(withoutKeys(pathOf(item)));
              return action?.kind === 'data' ? action : [];
            }),
            condition: condition && names.bind(condition.expr, around),
          };
        }),
      };
      dependsOn.push([record, itemsIn(syntax, 'depends_on').map((item) => names.bind(item))]);
      const triggeredBy = itemsIn(nested(syntax, 'lifecycle')[0], 'replace_triggered_by').flatMap(triggerOf);
      if (triggeredBy.length > 0) triggers.set(record, triggeredBy);
      if (isCall) call(record, syntax, around);
    });
    return record;
  }

  function check(syntax: SyntaxBlock): void {
    const [data] = nested(syntax, 'data').map((scoped) => block(scoped, []));
    const { labels, site } = syntax;
    bindings.push(() =>
      checks.push({ name: labels.join(), site, data, asserts: conditionsOf(syntax, 'assert', names, {}) }),
    );
  }

  function call(record: Draft<BlockRecord>, syntax: SyntaxBlock, around: ExternalInputs): void {
    const source =
      syntax.attributes.get('source') ??
      reject(syntax.site, `${record.address} has no source.`, 'Give it one, such as source = "./network".');
    const passed = syntax.attributes.get('providers')?.expr;
    const mapped = <Result>(read: (expr: Expr) => Result | undefined): Map<string, Result> =>
      new Map(
        entriesOf(passed).flatMap(([name, expr]) => {
          const result = read(expr);
          return result ? [[name, result] as const] : [];
        }),
      );
    // OpenTofu lets a source be made from variables. Then only the engine's own installation tells where it leads.
    record.call = {
      source: textOf(syntax, 'source') ?? source.site.text ?? '',
      version: textOf(syntax, 'version'),
      providers: mapped(providerNamed),
      providerKeys: mapped((expr) => providerKeyIn(expr, around)),
      module: undefined,
      unread: undefined,
    };
    const inputs = [...record.args].map(
      ([name, value]) => [name, { value, site: (syntax.attributes.get(name) ?? syntax).site }] as const,
    );
    calls.push({ block: record, inputs: new Map(inputs) });
  }

  function providerNamed(expr: Expr | undefined): ProviderRecord | undefined {
    const name = stepsOf(expr)
      .slice(0, 2)
      .filter((step) => typeof step === 'string')
      .join('.');
    return providers.find(({ address }) => address === prefix + name) ?? caller?.block.call?.providers.get(name);
  }

  function providerKeyIn(expr: Expr | undefined, around: ExternalInputs): Expr | undefined {
    const [, , key] = stepsOf(expr);
    return key === undefined ? undefined : typeof key === 'object' ? names.bind(key, around) : build.literal(key);
  }

  function triggerOf(expr: Expr): Trigger | [] {
    const [type, name, ...steps] = stepsOf(expr);
    const found = typeof type === 'string' && typeof name === 'string' ? names.find(`${type}.${name}`) : undefined;
    if (found?.kind !== 'resource') return [];
    const matching = found.repeat?.owner === found && found.repeat.kind !== 'when' && steps.length > 0;
    return { block: found, matching, path: steps.slice(matching ? 1 : 0).filter((step) => typeof step !== 'object') };
  }

  function variable(syntax: SyntaxBlock): void {
    const declared = readVariable(syntax);
    const record: Draft<VariableRecord> = {
      ...placed(declared.name, `var.${declared.name}`, syntax.site),
      ...declared,
      ...{ kind: 'variable', validations: [], caller: caller?.block, given: caller?.inputs.get(declared.name) },
    };
    variables.push(record);
    names.declare(record);
    bindings.push(() => (record.validations = conditionsOf(syntax, 'validation', names, {})));
  }

  function output(syntax: SyntaxBlock): void {
    const name = syntax.labels.join();
    const value =
      syntax.attributes.get('value') ?? reject(syntax.site, `The output "${name}" has no value.`, 'Give it one.');
    bindings.push(() => {
      const record: OutputRecord = {
        ...placed(name, `output.${name}`, value.site),
        ...{
          kind: 'output',
          value: names.bind(value.expr),
          type: readVariable(syntax).type,
          preconditions: conditionsOf(syntax, 'precondition', names, {}),
        },
        ...{ description: textOf(syntax, 'description'), sensitive: flagOf(syntax, 'sensitive') },
        ...{ ephemeral: flagOf(syntax, 'ephemeral'), deprecated: textOf(syntax, 'deprecated') },
      };
      outputs.push(record);
      dependsOn.push([record, itemsIn(syntax, 'depends_on').map((item) => names.bind(item))]);
    });
  }

  function provider(syntax: SyntaxBlock): void {
    const [name, alias] = [syntax.labels.join(), textOf(syntax, 'alias')];
    const record: Draft<ProviderRecord> = {
      ...placed(name, alias === undefined ? name : `${name}.${alias}`, syntax.site),
      ...{ kind: 'provider', alias, source: undefined, version: undefined, naming: namingOf(syntax), args: new Map() },
    };
    providers.push(record);
    bindings.push(() => {
      // With OpenTofu's `for_each`, `each` is any one entry of that argument.
      const instances = syntax.attributes.get('for_each');
      record.each = instances && build.loopOver(names.bind(instances.expr));
      const iterators = new Map(record.each && [['each', record.each]]);
      record.args = argumentsOf(syntax, names, { iterators }, ['alias', 'version', 'for_each']);
    });
  }

  function importOf(syntax: SyntaxBlock): void {
    const to = syntax.attributes.get('to')?.site.text ?? '';
    const [id, identity] = [syntax.attributes.get('id'), syntax.attributes.get('identity')];
    const record: Draft<ImportRecord> = {
      ...placed(to, `import of ${to}`, syntax.site),
      ...{ kind: 'import', id: PENDING, isByIdentity: !id, to: [] },
    };
    const around = { repeat: repeat(record, syntax) };
    imports.push(record);
    bindings.push(() => {
      record.id = names.bind((id ?? identity)?.expr ?? PENDING, around);
      record.to = stepsOf(syntax.attributes.get('to')?.expr).map((step) =>
        typeof step === 'object' ? names.bind(step, around) : step,
      );
    });
  }

  for (const { name, expr, site } of declarations.locals) {
    const record: Draft<LocalRecord> = { ...placed(name, `local.${name}`, site), kind: 'local', value: PENDING };
    locals.push(record);
    names.declare(record);
    bindings.push(() => (record.value = names.bind(expr)));
  }
  const lowerers: Readonly<Record<string, (syntax: SyntaxBlock) => unknown>> = {
    ...{
      resource: block,
      data: block,
      ephemeral: block,
      action: block,
      module: block,
      variable,
      output,
      provider,
      import: importOf,
      check,
    },
    moved: (syntax) => moved.push({ from: addressAt(syntax, 'from'), to: addressAt(syntax, 'to') }),
    removed: (syntax) =>
      removed.push({ address: prefix + pathOf(syntax.attributes.get('from')?.expr), destroy: destroyOf(syntax) }),
  };
  for (const syntax of declarations.blocks) lowerers[syntax.type]?.(syntax);
  for (const bind of bindings) bind();
  return { module, calls, dependsOn };
}

/** From its text, since the expression does not tell `a["b"]` from `a.b`. */
function addressAt({ attributes }: SyntaxBlock, name: string): string {
  const steps = parsePath(attributes.get(name)?.site.text?.replace(/("(?:[^"\\]|\\.)*")|\s/g, '$1') ?? '') ?? [];
  return steps.reduce(
    (address, { step, isName }) =>
      isName ? `${address}${address && '.'}${step}` : formatAddress({ resource: address, key: step }),
    '',
  );
}

function destroyOf(removed: SyntaxBlock): boolean | undefined {
  return flagOf(nested(removed, 'lifecycle')[0], 'destroy');
}
