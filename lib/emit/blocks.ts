import path from 'node:path';
import { formatAddress } from '../address/address';
import { providerOf, type LinkedStack } from '../analysis/link';
import type { Site } from '../diagnostics/site';
import * as build from '../expr/syntax/build';
import { has, Trait, type Expr } from '../expr/syntax/node';
import { Printer } from '../expr/syntax/print';
import { addressingOf } from '../program/addressing';
import type { BlockRecord, ConditionRecord, ModuleCall, ProvisionerRecord, RepeatRecord } from '../program/program';
import type { Trigger } from '../program/program';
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
      repeat && this.context.doomed.has(block) ? new InstancePrinter(this.names, repeat) : this.printerIn(repeat);
    if (this.last?.site !== site) this.last = { site, source: site.source };
    const json: JsonObject = { '//': this.last.source };
    if (repeat) {
      const instances = toJson(this.context.tableOf(repeat).instances, this.printerIn(undefined));
      json[addressingOf(repeat).kind === 'index' ? 'count' : 'for_each'] = instances;
    }
    const { call, requires } = block;
    if (call) Object.assign(json, writeCall(call, this.context.projectPath));
    if (options.provider) json.provider = options.provider.address;
    else if (requires && !`${block.type}_`.startsWith(`${requires.name}_`)) json.provider = requires.name;
    const { body, rest } = overrideArguments(this.stack.bodies.get(block) ?? block.args, block.overrides);
    writeBody(body, printer, json);

    const provider = providerOf(block, this.stack);
    const [own, awaited] = [this.stack.dependencies.get(block), provider && this.stack.dependencies.get(provider)];
    if (own ?? awaited) json.depends_on = [...new Set([...(own ?? []), ...(awaited ?? [])])].map((one) => one.address);
    const lifecycle = this.lifecycle(block, printer);
    if (lifecycle) json.lifecycle = lifecycle;
    if (options.provisioners.length > 0) {
      json.provisioner = options.provisioners.map((provisioner) => this.provisioner(provisioner, printer));
    }
    for (const override of rest) overrideJson(json, override, printer);
    return json;
  }

  /** An id that is not a literal may be null, so even a single resource is imported through `for_each`. */
  import({ address, repeat, options: { importId, provider }, site }: BlockRecord): JsonObject[] {
    if (!importId) return [];
    const printer = this.printerIn(undefined);
    const common = { '//': site.source, provider: provider?.address };
    if (!repeat && importId.kind === 'literal') return [{ ...common, to: address, id: toJson(importId, printer) }];
    const key = repeat ? addressingOf(repeat).key : build.literal(0);
    const loop = build.loopOver(flattened(repeat?.chain ?? [], build.object(['key', 'id'], [key, importId])));
    const item = build.bound(loop, 'value');
    const part = (name: string): typeof item => build.index(item, build.literal(name));
    const condition = build.operation('!=', [part('id'), build.literal(null)]);
    const each = toJson(build.forExpr(loop, { key: part('key'), value: item, condition }), printer);
    return [{ ...common, for_each: each, to: repeat ? `${address}[each.value.key]` : address, id: '${each.value.id}' }];
  }

  moves({ address, options }: BlockRecord): JsonObject[] {
    return options.moves.map(({ from, key }) => ({
      from: formatAddress(from),
      to: formatAddress({ resource: address, key }),
    }));
  }

  private printerIn(repeat: RepeatRecord | undefined): Printer {
    const printer = this.printers.get(repeat) ?? new Printer(this.names, repeat && bindingsIn(repeat));
    this.printers.set(repeat, printer);
    return printer;
  }

  private lifecycle(block: BlockRecord, printer: Printer): JsonObject | undefined {
    const { options } = block;
    // A condition on a data source would put off reading it until all that it needs has been applied. A module takes none.
    const checks = block.kind === 'resource' && !block.call ? this.checksOf(block) : [];
    if (options === NO_OPTIONS && checks.length === 0) return undefined;
    const lifecycle = withoutEmpty({
      create_before_destroy: options.createBeforeDestroy,
      prevent_destroy: options.preventDestroy,
      ignore_changes: typeof options.ignoreChanges === 'object' ? [...options.ignoreChanges] : options.ignoreChanges,
      replace_triggered_by: this.stack.triggers.get(block)?.map(formatTrigger),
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

  constructor(names: StackNames, repeat: RepeatRecord) {
    super(names, bindingsIn(repeat));
    this.key = addressingOf(repeat).kind === 'index' ? 'count.index' : 'each.key';
  }

  override print(expr: Expr): string {
    return `${this.key} == ${this.key} ? (${super.print(expr)}) : null`;
  }
}

function writeCall({ source, version, providers }: ModuleCall, projectPath: string): JsonObject {
  const local = /^\.\.?[/\\]/.test(source) ? path.posix.join(projectPath, source.replaceAll('\\', '/')) : undefined;
  return {
    source: local === undefined ? source : local.startsWith('../') ? local : `./${local}`,
    version,
    providers:
      providers.size > 0 ? Object.fromEntries([...providers].map(([name, { address }]) => [name, address])) : undefined,
  };
}

function formatTrigger({ block, path: parts, matching }: Trigger): string {
  const addressing = matching && block.repeat ? addressingOf(block.repeat) : undefined;
  const ownKey = addressing?.kind === 'index' ? 'count.index' : 'each.key';
  const instance = addressing ? `[${addressing.levels.length === 0 ? '0' : ownKey}]` : '';
  const [attribute, ...steps] = parts;
  const start = `${block.address}${instance}${attribute === undefined ? '' : `.${attribute}`}`;
  return steps.reduce<string>((resource, key) => formatAddress({ resource, key }), start);
}
