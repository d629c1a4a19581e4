import path from 'node:path';
import { formatAddress } from '../address/address';
import { providerOf, type LinkedStack } from '../analysis/link';
import type { Site } from '../diagnostics/site';
import * as build from '../expr/syntax/build';
import { has, Trait, type Expr } from '../expr/syntax/node';
import { Printer } from '../expr/syntax/print';
import { addressingOf } from '../program/addressing';
import type { BlockRecord, ConditionRecord, ModuleCall, ProvisionerRecord, RepeatRecord } from '../program/program';
import type { ProviderRecord, Trigger } from '../program/program';
import { NO_OPTIONS } from '../program/records';
import { writeBody, writeConditions } from './bodies';
import { checkOf, claimsIn } from './claims';
import { flattened } from './forms';
import { toJson, withoutEmpty, type JsonObject } from './json';
import { bindingsIn, StackNames, type StackContext } from './names';
import { overrideArguments, overrideJson } from './overrides';
import { stillWanted } from './tables';

/** Writes the resources and data sources of one stack. */
export class BlockWriter {
  private readonly printers = new Map<RepeatRecord | undefined, Printer>();
  /** Blocks that one loop made share a site. */
  private last: { site: Site; source: string | undefined } | undefined;

  constructor(
    private readonly stack: LinkedStack,
    private readonly context: StackContext,
    private readonly names: StackNames,
  ) {}

  block(block: BlockRecord): JsonObject {
    const { repeat, options, site } = block;
    const printer =
      repeat && !repeat.isEnabled && this.context.failingIfInstantiated.has(block)
        ? new InstancePrinter(this.names, repeat)
        : this.printerIn(repeat);
    if (this.last?.site !== site) this.last = { site, source: site.source };
    const json: JsonObject = { '//': this.last.source };
    if (repeat && !repeat.isEnabled) {
      const instances = toJson(this.context.tableOf(repeat).instances, this.printerIn(undefined));
      json[addressingOf(repeat).kind === 'index' ? 'count' : 'for_each'] = instances;
    }
    const { call, requires } = block;
    if (call) Object.assign(json, writeCall(call, this.context.projectPath, printer));
    if (options.provider) json.provider = providerReference(options.provider, options.providerKey, printer);
    else if (requires && !`${block.type}_`.startsWith(`${requires.name}_`)) json.provider = requires.name;
    const { body, rest } = overrideArguments(this.stack.bodies.get(block) ?? block.args, block.overrides);
    if (block.mode !== 'action') writeBody(body, printer, json);
    else if (body.size > 0) json.config = writeBody(body, printer);

    const provider = providerOf(block, this.stack);
    const [own, awaited] = [this.stack.dependencies.get(block), provider && this.stack.dependencies.get(provider)];
    if ((own ?? awaited) && block.mode !== 'action')
      json.depends_on = [...new Set([...(own ?? []), ...(awaited ?? [])])].map((one) => one.address);
    const lifecycle = this.lifecycle(block, printer);
    if (lifecycle) json.lifecycle = lifecycle;
    if (options.provisioners.length > 0) {
      json.provisioner = options.provisioners.map((provisioner) => this.provisioner(provisioner, printer));
    }
    for (const { path: steps, value } of rest) overrideJson(json, steps, value && toJson(value, printer));
    return json;
  }

  /** An id that is not a literal may be null, so even a single resource is imported through `for_each`. */
  import({ address, repeat, options, site }: BlockRecord): JsonObject[] {
    const { importId, provider } = options;
    if (!importId) return [];
    const printer = this.printerIn(undefined);
    const by = options.importsByIdentity ? 'identity' : 'id';
    // The engine takes no instance of a provider here, and then uses the resource's own.
    const common = { '//': site.source, provider: provider?.each ? undefined : provider?.address };
    if (!repeat && (importId.kind === 'literal' || importId.kind === 'object'))
      return [{ ...common, to: address, [by]: toJson(importId, printer) }];
    const key = repeat ? addressingOf(repeat).key : build.literal(0);
    const loop = build.loopOver(flattened(repeat?.chain ?? [], build.object(['key', 'id'], [key, importId])));
    const item = build.bound(loop, 'value');
    const part = (name: string): typeof item => build.index(item, build.literal(name));
    const condition = build.operation('!=', [part('id'), build.literal(null)]);
    const each = toJson(build.forExpr(loop, { key: part('key'), value: item, condition }), printer);
    const to = repeat && !repeat.isEnabled ? `${address}[each.value.key]` : address;
    return [{ ...common, for_each: each, to, [by]: '${each.value.id}' }];
  }

  private printerIn(repeat: RepeatRecord | undefined): Printer {
    const printer = this.printers.get(repeat) ?? new Printer(this.names, repeat && bindingsIn(repeat));
    this.printers.set(repeat, printer);
    return printer;
  }

  private lifecycle(block: BlockRecord, printer: Printer): JsonObject | undefined {
    const { options, repeat } = block;
    // A condition on a data source would put off reading it until all that it needs has been applied. A module takes none.
    const checks = block.kind === 'resource' && !block.call ? this.checksOf(block) : [];
    if (options === NO_OPTIONS && checks.length === 0 && !repeat?.isEnabled) return undefined;
    const size = repeat?.isEnabled ? this.context.tableOf(repeat).instances : undefined;
    const lifecycle = withoutEmpty({
      enabled: size && toJson(build.operation('==', [size, build.literal(1)]), this.printerIn(undefined)),
      create_before_destroy: options.createBeforeDestroy,
      prevent_destroy: options.preventDestroy,
      ignore_changes: typeof options.ignoreChanges === 'object' ? [...options.ignoreChanges] : options.ignoreChanges,
      replace_triggered_by: this.stack.triggers.get(block)?.map(formatTrigger),
      action_trigger: options.actionTriggers?.map(({ events, actions, condition }) => ({
        events: [...events],
        actions: actions.map((action) => formatTrigger({ block: action, path: [], matching: true })),
        condition: condition && toJson(condition, printer),
      })),
      precondition: writeConditions([...checks, ...options.preconditions], printer),
      postcondition: writeConditions(options.postconditions, printer),
    });
    return Object.keys(lifecycle).length > 0 ? lifecycle : undefined;
  }

  private checksOf({ repeat, args }: BlockRecord): ConditionRecord[] {
    const { tableOf } = this.context;
    const checks: ConditionRecord[] = [];
    for (const level of repeat?.chain ?? []) {
      const { wanted } = tableOf(level);
      if (wanted) checks.push(stillWanted(level, wanted));
    }
    const claiming: Expr[] = [];
    for (const arg of args.values()) if (has(arg, Trait.claim)) claiming.push(arg);
    if (claiming.length === 0) return checks;
    const unguarded = claimsIn(claiming).filter((claim) => !repeat || !tableOf(repeat).guardedClaims.has(claim));
    return [...checks, ...unguarded.map((claim) => checkOf(claim, claiming))];
  }

  private provisioner(provisioner: ProvisionerRecord, usual: Printer): JsonObject {
    const { type, atDestroy, continuesOnFailure, args, connection } = provisioner;
    // At destroy the engine allows no local.
    const printer = atDestroy ? new Printer(new StackNames(this.context), usual.bindings) : usual;
    const settings = {
      when: atDestroy ? 'destroy' : undefined,
      on_failure: continuesOnFailure ? 'continue' : undefined,
      connection: connection && writeBody(connection, printer),
    };
    return { [type]: writeBody(args, printer, settings) };
  }
}

/** The engine evaluates constants even in a block with no instances, unless they depend on the instance's key. */
class InstancePrinter extends Printer {
  private readonly key: string;
  private readonly plain: Printer;

  constructor(names: StackNames, repeat: RepeatRecord) {
    super(names, bindingsIn(repeat));
    this.plain = new Printer(names, this.bindings);
    this.key = addressingOf(repeat).kind === 'index' ? 'count.index' : 'each.key';
  }

  override print(expr: Expr): string {
    const inInstance = `${this.key} == ${this.key}`;
    // A conditional between two nulls is null at once, which a provider would take for a missing argument.
    return has(expr, Trait.parameter)
      ? `${inInstance} ? [${this.plain.print(expr)}][${inInstance} ? 0 : 1] : null`
      : `${inInstance} ? (${super.print(expr)}) : null`;
  }
}

const providerReference = ({ address }: ProviderRecord, key: Expr | undefined, printer: Printer): string =>
  key ? `${address}[${printer.print(key)}]` : address;

function writeCall(
  { source, version, providers, providerKeys }: ModuleCall,
  projectPath: string,
  printer: Printer,
): JsonObject {
  const local = /^\.\.?[/\\]/.test(source) ? path.posix.join(projectPath, source.replaceAll('\\', '/')) : undefined;
  return {
    source: local === undefined ? source : local.startsWith('../') ? local : `./${local}`,
    version,
    providers:
      providers.size > 0
        ? Object.fromEntries(
            [...providers].map(([name, one]) => [name, providerReference(one, providerKeys?.get(name), printer)]),
          )
        : undefined,
  };
}

function formatTrigger({ block, path: parts, matching }: Trigger): string {
  const addressing = matching && block.repeat && !block.repeat.isEnabled ? addressingOf(block.repeat) : undefined;
  const ownKey = addressing?.kind === 'index' ? 'count.index' : 'each.key';
  const instance = addressing ? `[${addressing.levels.length === 0 ? '0' : ownKey}]` : '';
  const [attribute, ...steps] = parts;
  const start = `${block.address}${instance}${attribute === undefined ? '' : `.${attribute}`}`;
  return steps.reduce<string>((resource, key) => formatAddress({ resource, key }), start);
}
