import { closest } from 'fastest-levenshtein';
import isPlainObject from 'lodash/isPlainObject';
import once from 'lodash/once';
import sortBy from 'lodash/sortBy';
import { formatAddress, joinKeys, keysIn, moduleOf, parseReference, withoutKeys, type Key } from '../address/address';
import { refuse } from '../diagnostics/diagnostic';
import type { Expr } from '../expr/syntax/node';
import { providerNameOf } from '../frontend/constructs/arguments';
import { exprOf, isToken } from '../frontend/constructs/tokens/token';
import { addressingOf } from '../program/addressing';
import type { BlockRecord, StackProgram, VariableRecord } from '../program/program';
import { declarationOf, isConstruct, modulesIn, outputOf } from '../program/records';
import { blocksOf, keyedBy, pathTo } from './addresses';
import type { Given, InstanceKey, SimulateOptions } from './types';

export type Declared = BlockRecord | VariableRecord;

/** An attribute or a variable, a path into it, and maybe some instances. */
interface Target {
  readonly declared: Declared;
  readonly attribute: string;
  readonly steps: readonly Key[];
  /** Of each module call around it, and then its own. An undefined one stands for any. */
  readonly keys?: readonly (Key | undefined)[];
}

/** What is given for one block or variable. */
interface Entries {
  readonly values: Map<string, unknown>;
  /** Which keys the entries name, as `x-` for a module's key but not the block's. The most specific come first. */
  patterns: string[];
  readonly attributes: Set<string>;
  /** The paths that have something given further in. */
  readonly outer: Set<string>;
  /** By attribute, the paths into it that are given. */
  readonly parts: Map<string, Map<string, Target['steps']>>;
}

const WORKSPACES = ['terraform.workspace', 'tofu.workspace'];

/** The values that a test supplies, by what they are for. */
export class GivenValues {
  private readonly entries = new Map<Declared, Entries>();
  /** For tokens that are computed rather than read. Only that very token gets the value. */
  readonly computed = new Map<Expr, unknown>();
  /** The addresses that name an instance, as they were written. */
  readonly forInstances = new Map<Declared, { text: string; keys: NonNullable<Target['keys']> }[]>();
  /** For what the engine itself gives, such as `terraform.workspace`. */
  readonly environment = new Map(WORKSPACES.map((name) => [name, 'default']));

  constructor(
    private readonly stacks: readonly StackProgram[],
    { given = [], variables = {} }: SimulateOptions,
    private readonly seesInModules = false,
  ) {
    for (const [name, value] of Object.entries(variables)) {
      for (const declared of this.find(undefined, `var.${name}`))
        this.set({ declared, attribute: '', steps: [] }, value);
    }
    const entries: unknown = given;
    if (!Array.isArray(entries) || !entries.every((entry) => Array.isArray(entry) && entry.length >= 2)) {
      refuse('"given" must be a list of pairs.', 'Write it as { given: [[zone.nameServers, ["a", "b"]]] }.');
    }
    for (const entry of given) this.add(entry);
  }

  hasAny(declared: Declared): boolean {
    return this.entries.has(declared);
  }

  attributesOf(block: BlockRecord): Iterable<string> {
    return this.entries.get(block)?.attributes ?? [];
  }

  partsOf(declared: Declared, attribute: string): Target['steps'][] {
    return [...(this.entries.get(declared)?.parts.get(attribute)?.values() ?? [])];
  }

  /** Whether something is given further inside this part of an attribute. */
  hasParts(declared: Declared, attribute: string, steps: Target['steps'] = []): boolean {
    return this.entries.get(declared)?.outer.has(slot(attribute, steps, [])) ?? false;
  }

  get({ declared, attribute, steps, keys = [] }: Target): unknown {
    const { values, patterns = [] } = this.entries.get(declared) ?? {};
    for (const pattern of patterns) {
      const value = values?.get(
        slot(
          attribute,
          steps,
          keys.map((key, at) => (pattern[at] === 'x' ? key : undefined)),
        ),
      );
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private set({ declared, attribute, steps, keys = [] }: Target, value: unknown): void {
    if (value === undefined) return;
    const entries: Entries = this.entries.get(declared) ?? {
      values: new Map(),
      patterns: [],
      attributes: new Set(),
      outer: new Set(),
      parts: new Map(),
    };
    const pattern = keys.map((key) => (key === undefined ? '-' : 'x')).join('');
    if (!entries.patterns.includes(pattern))
      entries.patterns = sortBy([...entries.patterns, pattern], (one) => -one.replaceAll('-', '').length);
    entries.values.set(slot(attribute, steps, keys), value);
    entries.attributes.add(attribute);
    if (steps.length > 0)
      entries.parts.set(
        attribute,
        (entries.parts.get(attribute) ?? new Map<string, Target['steps']>()).set(JSON.stringify(steps), steps),
      );
    for (const at of steps.keys()) entries.outer.add(slot(attribute, steps.slice(0, at), []));
    this.entries.set(declared, entries);
  }

  private add([subject, value, options]: Given): void {
    if (typeof subject !== 'string' && !isToken(subject)) {
      refuse(
        'A value is given for something that is not a token.',
        'Give it for an attribute, such as zone.nameServers, or for an address.',
      );
    }
    if (WORKSPACES.includes(subject as string)) {
      for (const name of WORKSPACES) this.environment.set(name, value as string);
      return;
    }
    const expr = typeof subject === 'string' ? undefined : exprOf(subject);
    const target = expr ? targetOf(expr) : this.parse(subject as string);
    if (target) {
      if (!this.stacks.some((stack) => stack.record === target.declared.stack)) {
        refuse(
          `A value is given for ${target.declared.address} of another App.`,
          'Use the tokens of the app that is simulated.',
        );
      }
      const { declared, attribute, keys = [] } = target;
      const own = { ...target, keys: [...keys.slice(0, -1), keyFor(declared, options?.instance ?? keys.at(-1))] };
      if (typeof subject === 'string' && keys.some((key) => key !== undefined))
        this.forInstances.set(declared, [...(this.forInstances.get(declared) ?? []), { text: subject, keys }]);
      if (attribute !== '' || declared.kind === 'variable' || typeof subject !== 'string') this.set(own, value);
      else if (isPlainObject(value))
        for (const [name, part] of Object.entries(value as object)) this.set({ ...own, attribute: name }, part);
      else refuseAsAddress(subject);
      return;
    }
    const each = expr?.kind === 'instances' && !expr.repeat.parent ? targetOf(expr.body) : undefined;
    if (
      each &&
      expr?.kind === 'instances' &&
      each.declared.repeat === expr.repeat &&
      typeof value === 'object' &&
      value
    ) {
      for (const [key, item] of Object.entries(value)) this.set({ ...each, keys: [key] }, item);
    } else if (expr) {
      this.computed.set(expr, value);
    }
  }

  private parse(text: string): Target {
    const [, stack, reference = ''] = /^(?:([^:[]+):)?(.*)$/s.exec(text) ?? [];
    const { address, keys, steps } = this.split(reference) ?? refuseAsAddress(text);
    const [declared = refuseAsAddress(text), other] = this.find(stack, address);
    if (other)
      refuse(`${text} is in more than one stack.`, `Put the stack's name first: '${declared.stack.name}:${text}'.`);
    const path = pathTo(declared);
    const own = keys.get(address);
    const around = path.slice(0, -1).map((call) => keyFor(call as BlockRecord, keys.get(call.address)));
    if (declared.kind === 'variable')
      return {
        declared,
        attribute: '',
        steps: own === undefined ? steps : [own, ...steps],
        keys: [...around, undefined],
      };
    const [attribute = isConstruct(declared) ? undefined : '', ...rest] = steps;
    if (typeof attribute !== 'string') refuseAsAddress(text);
    const outputs = this.seesInModules ? declared.call?.module?.outputs.map(({ name }) => name) : undefined;
    if (outputs && attribute !== '' && !outputs.includes(attribute))
      refuse(
        `A value is given for ${text}, but the module has no such output.`,
        outputs.length > 0 ? `Perhaps you mean "${closest(attribute, outputs)}".` : 'Remove it.',
      );
    return { declared, attribute: providerNameOf(attribute, declared.naming), steps: rest, keys: [...around, own] };
  }

  /** `module.a.b.c` is a resource in the module, or else a part of its output `b`. */
  private split(reference: string): { address: string; keys: Map<string, Key>; steps: Key[] } | undefined {
    const parsed = parseReference(reference);
    if (!parsed) return undefined;
    const instance = formatAddress(parsed.address);
    const address = withoutKeys(instance);
    const keys = new Map(keysIn(instance).map(({ block, key }) => [block, key]));
    const call = moduleOf(address).slice(0, -1);
    const [name = '', field = ''] = address.slice(call.length + 1).split('.');
    const [block] = this.byAddress().has(address) ? [] : (this.byAddress().get(call) ?? []);
    if (block?.kind !== 'resource' || !outputOf(block, name)) return { address, keys, steps: parsed.steps };
    return { address: call, keys, steps: [name, field, ...[parsed.address.key ?? []].flat(), ...parsed.steps] };
  }

  private readonly byAddress = once(() => {
    const modules = this.seesInModules ? this.stacks.flatMap(modulesIn) : this.stacks;
    const all = new Map<string, Declared[]>();
    for (const one of modules.flatMap((module) => [...blocksOf(module), ...module.variables]))
      all.set(one.address, [...(all.get(one.address) ?? []), one]);
    return all;
  });

  private find(stack: string | undefined, address: string): Declared[] {
    const found = (this.byAddress().get(address) ?? []).filter(
      (one) => stack === undefined || one.stack.name === stack,
    );
    if (found.length > 0) return found;
    const start = (one: string): string => moduleOf(one) + one.slice(moduleOf(one).length).split('.', 1).join();
    const alike = [...this.byAddress().keys()]
      .filter((other) => start(other) === start(address) || other.endsWith(`.${address}`))
      .slice(0, 8);
    const isInModule = !this.seesInModules && address.split('.').length > 2 && address.startsWith('module.');
    return refuse(
      `A value is given for ${address}, but nothing has that address${stack === undefined ? '' : ` in the stack "${stack}"`}.`,
      isInModule
        ? 'To see inside modules, pass { modules: true }.'
        : alike.length > 0
          ? `Use one of: ${alike.join(', ')}.`
          : 'Check the spelling of the address. `synth simulate` lists every instance.',
    );
  }
}

function slot(attribute: string, steps: Target['steps'], keys: readonly (Key | undefined)[]): string {
  const named = keys.flatMap((key, at) => (key === undefined ? [] : [at, String(key)]));
  return steps.length === 0 && named.length === 0 ? attribute : JSON.stringify([attribute, named, ...steps]);
}

function refuseAsAddress(text: string): never {
  refuse(
    `${JSON.stringify(text)} is not the address of an attribute or a variable.`,
    `Write it as 'aws_subnet.a["x"].id' or 'var.zones'.`,
  );
}

/** Sees through what leaves a value as it is, so that a claim about it is still checked. */
function targetOf(expr: Expr): Target | undefined {
  if (expr.kind === 'assume') return targetOf(expr.subject);
  if (expr.kind === 'call' && expr.name.endsWith('sensitive') && expr.name !== 'issensitive' && expr.args[0])
    return targetOf(expr.args[0]);
  if (expr.kind === 'reference') {
    const declared = declarationOf(expr.target);
    return declared && { declared, attribute: expr.attribute, steps: [] };
  }
  if (expr.kind !== 'index' || expr.key.kind !== 'literal') return undefined;
  const [outer, step] = [targetOf(expr.collection), expr.key.value];
  return outer && (typeof step === 'string' || typeof step === 'number')
    ? { ...outer, steps: [...outer.steps, step] }
    : undefined;
}

function keyFor(declared: Declared, instance: InstanceKey | undefined): string | number | undefined {
  if (instance === undefined) return undefined;
  const repeat = keyedBy(declared);
  if (!repeat) {
    refuse(
      `A value is given for one instance of ${declared.address}, which is not repeated.`,
      'Leave the instance out.',
    );
  }
  if (typeof instance !== 'object') return instance;
  if (!isConstruct(repeat) || addressingOf(repeat).kind !== 'joined') return instance[0] ?? 0;
  return joinKeys(instance);
}
