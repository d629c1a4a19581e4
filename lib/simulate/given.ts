import { joinKeys, parseReference } from '../address/address';
import { refuse } from '../diagnostics/diagnostic';
import type { Expr } from '../expr/syntax/node';
import { providerNameOf } from '../frontend/constructs/arguments';
import { exprOf, isToken } from '../frontend/constructs/tokens/token';
import { addressingOf } from '../program/addressing';
import type { BlockRecord, StackProgram, VariableRecord } from '../program/program';
import { declarationOf } from '../program/records';
import type { Given, InstanceKey, SimulateOptions } from './types';

export type Declared = BlockRecord | VariableRecord;

/** An attribute or a variable, a path into it, and maybe one instance. */
interface Target {
  readonly declared: Declared;
  readonly attribute: string;
  readonly steps: readonly (string | number)[];
  readonly key?: string | number | undefined;
}

/** The values that a test supplies, by what they are for. */
export class GivenValues {
  private readonly values = new Map<Declared, Map<string, unknown>>();
  /** For tokens that are computed rather than read. Only that very token gets the value. */
  readonly computed = new Map<Expr, unknown>();
  private byAddress: Map<string, Declared[]> | undefined;

  constructor(
    private readonly stacks: readonly StackProgram[],
    { given = [], variables = {} }: SimulateOptions,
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

  get({ declared, attribute, steps, key }: Target): unknown {
    const values = this.values.get(declared);
    const own = key === undefined ? undefined : values?.get(slot(attribute, steps, key));
    return own !== undefined ? own : values?.get(slot(attribute, steps, undefined));
  }

  private set({ declared, attribute, steps, key }: Target, value: unknown): void {
    const values = this.values.get(declared) ?? new Map<string, unknown>();
    this.values.set(declared, values.set(slot(attribute, steps, key), value));
  }

  private add([subject, value, options]: Given): void {
    if (typeof subject !== 'string' && !isToken(subject)) {
      refuse(
        'A value is given for something that is not a token.',
        'Give it for an attribute, such as zone.nameServers, or for an address.',
      );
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
      this.set({ ...target, key: keyFor(target.declared, options?.instance ?? target.key) }, value);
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
      for (const [key, item] of Object.entries(value)) this.set({ ...each, key }, item);
    } else if (expr) {
      this.computed.set(expr, value);
    }
  }

  private parse(text: string): Target {
    const [, stack, reference = ''] = /^(?:([^:[]+):)?(.*)$/s.exec(text) ?? [];
    const { address: parsed, steps = [] } = parseReference(reference) ?? {};
    const { resource: address, key } = parsed ?? {};
    const [declared, other] = address === undefined ? [] : this.find(stack, address);
    const [attribute, ...rest] = steps;
    if (!declared || (declared.kind !== 'variable' && typeof attribute !== 'string')) {
      refuse(
        `${JSON.stringify(text)} is not the address of an attribute or a variable.`,
        `Write it as 'aws_subnet.a["x"].id' or 'var.zones'.`,
      );
    }
    if (other)
      refuse(`${text} is in more than one stack.`, `Put the stack's name first: '${declared.stack.name}:${text}'.`);
    if (declared.kind === 'variable')
      return { declared, attribute: '', steps: key === undefined ? steps : [key, ...steps] };
    const name = providerNameOf(String(attribute), declared.naming);
    return { declared, attribute: name, steps: rest, key };
  }

  private find(stack: string | undefined, address: string): Declared[] {
    if (!this.byAddress) {
      this.byAddress = new Map();
      for (const one of this.stacks.flatMap(({ blocks, variables }) => [...blocks, ...variables])) {
        this.byAddress.set(one.address, [...(this.byAddress.get(one.address) ?? []), one]);
      }
    }
    const found = (this.byAddress.get(address) ?? []).filter((one) => stack === undefined || one.stack.name === stack);
    if (found.length > 0) return found;
    const alike = [...this.byAddress.keys()]
      .filter((other) => other.split('.')[0] === address.split('.')[0])
      .slice(0, 8);
    return refuse(
      `A value is given for ${address}, but there is none${stack === undefined ? '' : ` in the stack "${stack}"`}.`,
      alike.length > 0 ? `Use one of: ${alike.join(', ')}.` : 'Correct the name.',
    );
  }
}

const slot = (attribute: string, steps: Target['steps'], key: Target['key']): string =>
  steps.length === 0 && key === undefined
    ? attribute
    : JSON.stringify([attribute, key === undefined ? null : String(key), ...steps]);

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
  if (declared.kind === 'variable' || !declared.repeat) {
    refuse(
      `A value is given for one instance of ${declared.address}, which is not repeated.`,
      'Leave the instance out.',
    );
  }
  if (typeof instance !== 'object') return instance;
  if (addressingOf(declared.repeat).kind !== 'joined') return instance[0] ?? 0;
  return joinKeys(instance);
}
