import { parsePath } from '../../address/address';
import { fromEngineType } from '../../codegen/infer/types';
import type { Field } from '../../codegen/schema';
import type { Site } from '../../diagnostics/site';
import type { Expr } from '../../expr/syntax/node';
import { writtenOut } from '../../program/parameter';
import type { BlockRecord, CheckRecord, ConditionRecord, EncryptionRecord, KeyRecord } from '../../program/program';
import type { OutputRecord, ProviderRecord, ProvisionerRecord, VariableRecord } from '../../program/program';
import { asField, asType } from './arguments';
import type { Normaliser, Side } from './normalise';
import { apply, constant, type Term } from './terms';

/** One top-level block of a configuration. Each part is named as a message calls it, and is absent if it says nothing. */
export interface Description {
  readonly site: Site;
  readonly parts: Map<string, { readonly term: Term; readonly site?: Site | undefined }>;
}

type Parts = Readonly<Record<string, Term | string | boolean | undefined>>;
type Arguments = ReadonlyMap<string, Expr>;

/** What the two languages keep in different places. */
export interface BlockFacts {
  readonly args: Arguments;
  readonly fields: ReadonlyMap<string, Field> | undefined;
  readonly provisioners: readonly ProvisionerRecord[];
  readonly imported: { readonly id: Expr; readonly isByIdentity: boolean } | undefined;
  readonly provider: string | undefined;
  readonly source: string | undefined;
  readonly dependencies: readonly string[];
  readonly triggers: readonly string[];
}

export const texts = (items: readonly string[]): Term | undefined =>
  items.length > 0 ? apply('tuple', ...items.map(constant)) : undefined;

export function described(site: Site, given: Parts): Description {
  const parts = Object.entries(given).flatMap(([name, part]) =>
    part === undefined || part === false
      ? []
      : [[name, { term: typeof part === 'object' ? part : constant(part) }] as const],
  );
  return { site, parts: new Map(parts) };
}

/** Describes the records of either program in the same words. */
export class Describer {
  constructor(
    private readonly terms: Normaliser,
    private readonly side: Side,
  ) {}

  block(block: BlockRecord, facts: BlockFacts): Description {
    const { terms, side } = this;
    const { options, repeat, call } = block;
    const { ignoreChanges, actionTriggers = [] } = options;
    terms.current = block;
    const levels = (repeat?.chain ?? []).map((level) => {
      const hasNoKey = level.kind === 'when' && (level.owner !== undefined || level.isEnabled === true);
      const kind = level.kind === 'forEach' ? 'for_each' : hasNoKey ? 'enabled' : 'count';
      return apply(kind, constant(side.pathOf(level)), terms.sourceOf(level));
    });
    const description = described(block.site, {
      'count or for_each': levels.length > 0 && apply('tuple', ...levels),
      provider: facts.provider,
      'instance of the provider': options.providerKey && terms.of(options.providerKey),
      source: facts.source,
      version: call?.version,
      providers: texts([...(call?.providers ?? [])].map(([name, { address }]) => `${name} = ${address}`).sort()),
      'instances of the providers': call?.providerKeys?.size ? this.members(call.providerKeys) : undefined,
      depends_on: texts([...new Set(facts.dependencies)].sort()),
      create_before_destroy: options.createBeforeDestroy,
      prevent_destroy: options.preventDestroy,
      ignore_changes:
        ignoreChanges === 'all'
          ? 'all'
          : texts((ignoreChanges ?? []).map((path) => JSON.stringify(parsePath(path)?.map(({ step }) => step)))),
      replace_triggered_by: texts(facts.triggers),
      action_trigger: this.list(
        actionTriggers.map(({ events, actions, condition }) =>
          apply(
            [...events, ...actions.map((one) => side.addressOf(one))].join(),
            ...(condition ? [terms.of(condition)] : []),
          ),
        ),
      ),
      precondition: this.conditions(options.preconditions),
      postcondition: this.conditions(options.postconditions),
      provisioner: this.list(
        facts.provisioners.map(({ type, atDestroy, continuesOnFailure, args, connection = new Map() }) =>
          apply([type, atDestroy, continuesOnFailure].join(), this.members(args), this.members(connection)),
        ),
      ),
      import: facts.imported && apply(facts.imported.isByIdentity ? 'identity' : 'id', terms.of(facts.imported.id)),
    });
    return this.withArguments(description, block, facts);
  }

  provider(provider: ProviderRecord, each: Expr | undefined, fields: BlockFacts['fields']): Description {
    const description = described(provider.site, { for_each: each && this.terms.of(each) });
    return this.withArguments(description, provider, { args: provider.args, fields });
  }

  variable(variable: VariableRecord): Description {
    const { site, typeText, description, sensitive, ephemeral, deprecated, nullable, validations } = variable;
    const type = fromEngineType(variable.type);
    return described(site, {
      ...{ description, sensitive, ephemeral, deprecated, nullable: nullable === false },
      type: typeText?.replace(/^(list|map)$/, '$1(any)'),
      default: variable.default && asType(this.terms.of(writtenOut(variable.default)), type),
      validation: this.conditions(validations),
    });
  }

  output(output: OutputRecord, isSensitive: boolean, dependencies: readonly string[]): Description {
    const { site, value, description, deprecated, preconditions } = output;
    return described(site, {
      ...{ value: this.terms.of(value), description, deprecated, sensitive: isSensitive },
      precondition: this.conditions(preconditions),
      depends_on: texts([...new Set(dependencies)].sort()),
    });
  }

  check({ site, asserts }: CheckRecord): Description {
    return described(site, { assert: this.conditions(asserts) });
  }

  encryption({ site, key, fallback, enforced }: EncryptionRecord): Description {
    const ofKey = ({ type, name, config }: KeyRecord): Term => apply(`${type}.${name}`, this.members(config));
    return described(site, {
      key: ofKey(key),
      fallback: typeof fallback === 'object' ? ofKey(fallback) : fallback,
      enforced,
    });
  }

  private withArguments(
    description: Description,
    owner: BlockRecord | ProviderRecord,
    { args, fields }: Pick<BlockFacts, 'args' | 'fields'>,
  ): Description {
    const { call, argumentSites } = owner.kind === 'provider' ? { call: undefined, argumentSites: undefined } : owner;
    for (const [name, expr] of args) {
      const given = this.terms.of(expr);
      const variable = call?.module?.variables.find((one) => one.name === name);
      const term = variable
        ? asType(given, fromEngineType(variable.type, 'caller'))
        : asField(given, fields?.get(name));
      // To a module, a null is not the same as no value.
      if (call ?? (term.kind !== 'constant' || term.value !== null))
        description.parts.set(`argument "${name}"`, { term, site: argumentSites?.get(name) });
    }
    return description;
  }

  private members(args: Arguments): Term {
    return { kind: 'members', members: new Map([...args].map(([name, expr]) => [name, this.terms.of(expr)])) };
  }

  private conditions(conditions: readonly ConditionRecord[]): Term | undefined {
    return this.list(
      conditions.flatMap(({ condition, message }) => [this.terms.of(condition), this.terms.of(message)]),
    );
  }

  private list(items: readonly Term[]): Term | undefined {
    return items.length > 0 ? apply('tuple', ...items) : undefined;
  }
}
