import { toMemberName } from '../address/names';
import { expand } from '../analysis/expansion';
import { stageOf, type StagedProgram, type StagedStack } from '../analysis/stage';
import { isBlock, isRepeat, type Vertex } from '../analysis/vertex';
import { error, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import { HIDDEN } from '../diagnostics/hidden';
import { isFileSite, type Site } from '../diagnostics/site';
import type { Scope } from '../expr/eval/evaluate';
import { reference } from '../expr/syntax/build';
import type { Expr } from '../expr/syntax/node';
import { resultOrFailure } from '../expr/values/evaluation-error';
import type { Value } from '../expr/values/value';
import type { BlockRecord, Module, NamedValue, OutputRecord, ProvisionerRecord } from '../program/program';
import type { RepeatRecord, StackRecord, VariableRecord } from '../program/program';
import { isConstruct } from '../program/records';
import { blocksOf, isCall, keyIn, pathTo } from './addresses';
import { Conditions, withSelf } from './conditions';
import type { ValueGenerator, ExternalInputs } from './context';
import type { GivenValues } from './given';
import { Mark } from './marks';
import {
  explainMissing,
  findMissing,
  howToGive,
  missingVariable,
  namesOf,
  type Caller,
  type Unresolved,
} from './missing';
import type { Rendering } from './placeholders';
import { Problems } from './problems';
import { refusalsIn } from './refusals';
import type { Instance, SimulateOptions } from './types';
import { SimulatedWorld } from './world';

/** What is simulated, and with which values. */
export interface Subject extends ExternalInputs {
  readonly program: StagedProgram;
  readonly stacks: readonly StagedStack[];
  readonly given: GivenValues;
  readonly options: SimulateOptions;
  /** Whom the messages tell how to give a value. */
  readonly caller: Caller;
}

export interface StackResult {
  readonly stack: StagedStack;
  readonly instances: ReadonlyMap<BlockRecord, readonly Instance[]>;
  readonly outputs: Record<string, unknown>;
}

/** One evaluation of some stacks of a program, with one set of values. */
export class Run {
  readonly results: readonly StackResult[];
  readonly unresolved: Unresolved[] = [];
  readonly problems: Problems;

  private readonly world: SimulatedWorld;
  private readonly conditions: Conditions;
  private readonly rendering: Rendering;
  private readonly frames = new Map<RepeatRecord, readonly Scope[]>();
  private readonly stacks: ReadonlyMap<StackRecord, StagedStack>;

  constructor(
    readonly subject: Subject,
    invent?: ValueGenerator,
  ) {
    const { program, stacks: chosen, states, hcl, hidesSensitive, caller } = subject;
    const refusals = hcl ? chosen.flatMap((stack) => refusalsIn(stack, program.diagnostics, hcl.misspellingsIn)) : [];
    if (refusals.length > 0) throw new StagecraftError(refusals);
    this.stacks = new Map(program.stacks.map((stack) => [stack.record, stack]));
    const home = chosen.length === 1 ? chosen[0]?.record : undefined;
    this.world = new SimulatedWorld({
      ...subject,
      home,
      invent,
      instanceOf: (block, scope) => this.instanceOf(block, scope),
    });
    const secrets = [...states.values()].flatMap((state) => state.secrets);
    this.problems = new Problems(secrets);
    this.conditions = new Conditions(this.world, this.problems, caller);
    const { marks } = this.world;
    this.rendering = {
      isExact: caller === 'command',
      hidesText: secrets.length > 0 ? (text): boolean => secrets.some((secret) => text.includes(secret)) : undefined,
      hides: hidesSensitive ? (value): boolean => marks.of(value) !== Mark.none : undefined,
    };
    this.results = chosen.map((stack) => this.evaluateStack(stack));
    if (hcl && !invent && !this.problems.isPastLimit) this.warnOfAbsentInstances(chosen);
    // What breaks a limit upstream could never be deployed. What is not known there may well not be needed here.
    const ownUnresolved = this.unresolved.length;
    for (const { after } of chosen) {
      for (const upstream of after.keys())
        for (const repeat of this.stacks.get(upstream)?.repeats ?? [])
          if (repeat.max !== undefined) this.framesOf(repeat);
    }
    this.unresolved.length = ownUnresolved;
  }

  /** Throws every problem of the run together. */
  assertSound(): void {
    const unused = [...(this.unresolved.length > 0 ? this.world.unused : [])].flatMap(({ site }): Diagnostic[] => {
      const message = 'A value is given for this computed token, but the program computes one of its own.';
      return site ? [error(site, message, 'Give the attribute that it is made from.')] : [];
    });
    const missing = this.unresolved.map((one) =>
      this.problems.withoutSecrets(explainMissing(one, this.subject.caller)),
    );
    const diagnostics = [...missing, ...unused, ...this.problems.errors];
    if (diagnostics.length > 0) throw new StagecraftError(diagnostics);
  }

  /** Throws what the evaluator does. */
  valueOf(expr: Expr, scope?: Scope): unknown {
    return this.render(this.world.evaluator.evaluate(expr, scope));
  }

  /** Its instances, over all those of the repeats around it. */
  framesOf(repeat: RepeatRecord | undefined): readonly Scope[] {
    if (!repeat) return [this.world.evaluator.root];
    const frames = this.frames.get(repeat) ?? this.expand(repeat);
    this.frames.set(repeat, frames);
    return frames;
  }

  private evaluateStack(stack: StagedStack): StackResult {
    const { root } = this.world.evaluator;
    const { hcl } = this.subject;
    const instances = new Map<BlockRecord, readonly Instance[]>(
      listedBlocks(stack, hcl !== undefined).map((block) => [block, []]),
    );
    const isHcl = stack.language === 'hcl';
    if (isHcl) this.refuseMissingVariables(stack);
    else for (const variable of stack.variables) this.evaluateVariable(variable, root);
    // In this order, whatever a block reads has been evaluated before it, so a long chain does not recurse.
    for (const vertex of stack.order) if (!(hcl && this.problems.isPastLimit)) this.evaluateVertex(vertex, instances);
    if (hcl && this.problems.isPastLimit) return { stack, instances, outputs: {} };
    for (const module of hcl ? stack.modules : []) this.finishModule(module, instances);
    for (const { path, site, repeat, asserts } of isHcl ? [] : (stack.checks ?? []))
      for (const scope of this.framesOf(repeat))
        this.conditions.check('assertion', asserts, { name: `the check "${path ?? ''}"`, site }, scope);
    return { stack, instances, outputs: isHcl ? this.outputsOfRoot(stack) : this.outputsOfConstructs(stack) };
  }

  private evaluateVertex(vertex: Vertex, instances: Map<BlockRecord, readonly Instance[]>): void {
    const { hcl } = this.subject;
    if (isRepeat(vertex)) {
      if (isConstruct(vertex) || (hcl && vertex.owner?.kind !== 'import')) this.framesOf(vertex);
    } else if (isBlock(vertex)) {
      if (isConstruct(vertex) || (hcl && !isCall(vertex))) this.evaluateBlock(vertex, instances);
    } else if (hcl && (vertex.kind === 'local' || vertex.kind === 'variable' || vertex.kind === 'output')) {
      for (const scope of this.framesOf(vertex.repeat)) this.namedValue(vertex, scope);
    }
  }

  private evaluateBlock(block: BlockRecord, instances: Map<BlockRecord, readonly Instance[]>): void {
    const { postconditions } = block.options;
    const all = this.framesOf(block.repeat).map((scope) => {
      const instance = this.instanceOf(block, scope);
      if (!isConstruct(block)) this.warnOfUnknownBlocks(block, scope);
      if (postconditions.length === 0 || !this.subject.hcl) return instance;
      const bound = postconditions.map((one) => ({
        ...one,
        condition: withSelf(one.condition, block),
        message: withSelf(one.message, block),
      }));
      this.conditions.check('postcondition', bound, { name: instance.address, site: block.site }, scope);
      return instance;
    });
    if (instances.has(block)) instances.set(block, all);
  }

  /** The conditions that may read anything in their module, and so have no place in the order. */
  private finishModule(module: Module, instances: Map<BlockRecord, readonly Instance[]>): void {
    if (module.language !== 'hcl') return;
    for (const { data } of module.checks ?? []) if (data) this.evaluateBlock(data, instances);
    for (const scope of this.framesOf(module.caller?.repeat)) {
      const prefix = module.caller ? `${this.world.shownAddress(module.caller, scope)}.` : '';
      for (const variable of module.variables) {
        if (!this.namedValue(variable, scope) || variable.validations.length === 0) continue;
        const owner = { name: `${prefix}var.${variable.name}`, site: variable.site, givenAt: variable.given?.site };
        const holds = this.conditions.check('validation', variable.validations, owner, scope);
        // A root says with these which values it takes, as a program does with `assume`.
        if (!holds && !module.caller && this.world.setup.invent) this.problems.breaksClaim = true;
      }
      for (const { name, site, preconditions } of module.outputs)
        if (preconditions.length > 0)
          this.conditions.check('precondition', preconditions, { name: `${prefix}output.${name}`, site }, scope);
      for (const { name, site, asserts } of module.checks ?? [])
        this.conditions.check('assertion', asserts, { name: `${prefix}check.${name}`, site }, scope);
    }
  }

  private warnOfAbsentInstances(chosen: readonly StagedStack[]): void {
    for (const [declared, entries] of this.subject.given.forInstances) {
      if (!chosen.some(({ record }) => record === declared.stack)) continue;
      const present = this.framesOf(declared.repeat).map((scope) =>
        pathTo(declared).map((one) => keyIn(one, scope, this.world.evaluator)),
      );
      for (const { text, keys } of entries) {
        if (present.some((own) => keys.every((key, at) => key === undefined || String(key) === String(own[at]))))
          continue;
        this.problems.warn(
          declared.site,
          `A value is given for ${text}, but there is no instance with that key.`,
          'Use the key of an existing instance, or leave the key out to mean every instance.',
        );
      }
    }
  }

  /** The number of the blocks is a count too, but one that no other block waits for. */
  private warnOfUnknownBlocks(block: BlockRecord, scope: Scope): void {
    for (const name of block.naming.blocks.keys()) {
      const expr = block.args.get(name);
      const blocks = expr && resultOrFailure(() => this.world.evaluator.evaluate(expr, scope));
      if (!blocks || !('kind' in blocks) || blocks.kind !== 'unknown' || !this.problems.isNew(block.site, name))
        continue;
      const missing = findMissing(blocks, this.world.placeholders, []);
      const message = `The dynamic "${name}" blocks of ${block.address} are one placeholder, because they need ${namesOf(missing)}.`;
      this.problems.warn(block.site, message, howToGive(missing, this.subject.caller));
    }
  }

  private refuseMissingVariables({ variables }: StagedStack): void {
    const { given, variables: fromFiles, caller } = this.subject;
    const missing = variables.filter((one) => !one.default && !given.hasAny(one) && !fromFiles.has(one.name));
    if (missing.length > 0 && !this.world.setup.invent)
      throw new StagecraftError(missing.map((variable) => missingVariable(variable, caller)));
  }

  private evaluateVariable(variable: VariableRecord, root: Scope): void {
    const { address, site, type, sensitive, validations } = variable;
    this.attempt(address, site, reference(variable, '', { type, sensitive }), root);
    this.conditions.check('validation', validations, { name: address, site }, root);
  }

  private outputsOfConstructs({ outputs }: StagedStack): Record<string, unknown> {
    const { root } = this.world.evaluator;
    return Object.fromEntries(
      outputs.map(({ name, site, value, preconditions, sensitive }) => {
        this.conditions.check('precondition', preconditions, { name: `the output "${name}"`, site }, root);
        const rendered = this.attempt(`The output "${name}"`, site, value, root);
        return [name, sensitive && this.subject.hidesSensitive ? HIDDEN : rendered];
      }),
    );
  }

  private outputsOfRoot({ outputs }: StagedStack): Record<string, unknown> {
    const all = {};
    for (const output of outputs) {
      const value = this.namedValue(output, this.world.evaluator.root);
      if (!value) continue;
      this.refuseUndeclaredSecret(output, value);
      const shown =
        output.sensitive && this.subject.hidesSensitive && value.kind !== 'null' ? HIDDEN : this.render(value);
      // The engine stores no output that is null. It can still be read here, but is not listed.
      Object.defineProperty(all, output.name, {
        value: shown,
        enumerable: value.kind !== 'null',
        writable: true,
        configurable: true,
      });
    }
    return all;
  }

  private refuseUndeclaredSecret({ name, site, sensitive }: OutputRecord, value: Value): void {
    if (sensitive === true || this.world.marks.within(value) !== Mark.sensitive) return;
    const fix = 'Add sensitive = true to the output, or wrap the value in nonsensitive() to show it.';
    this.problems.refuse(site, `The output "${name}" holds a sensitive value, but is not marked sensitive.`, fix);
  }

  private namedValue(named: NamedValue, scope: Scope): Value | undefined {
    try {
      return this.world.names.valueOf(named, scope);
    } catch (failure) {
      if (!this.world.isInvented(failure))
        this.problems.fail(this.world.shownAddress(named, scope), named.site, undefined, failure);
      return undefined;
    }
  }

  private expand(repeat: RepeatRecord): Scope[] {
    const { evaluator, placeholders, marks, blocks } = this.world;
    const subject = subjectOf(repeat);
    const parents = this.framesOf(repeat.parent);
    const { instances, unknownIn, failures, excess } = expand(repeat, parents, evaluator, (list) =>
      blocks.untyped.has(list),
    );
    const sources = (this.subject.hcl ?? this.subject.hidesSensitive) ? this.sourcesOf(repeat, parents) : [];
    const highest = Math.max(...new Set(sources.map((source) => marks.of(source))));
    const showsValues = !sources.some((source) => marks.within(source) !== Mark.none);
    for (const failure of failures)
      this.problems.fail(subject, repeat.site, repeat.source, showsValues ? failure : failure.withoutValues());
    if (repeat.kind === 'forEach' && !isConstruct(repeat) && highest === Mark.sensitive) {
      const fix =
        'Keys are shown in every plan. Make them from values that are not sensitive, or wrap them in nonsensitive().';
      this.problems.refuse(repeat.site, `${subject} is sensitive, which the engine refuses.`, fix);
      return [];
    }
    if (excess && excess.min === excess.max) {
      this.problems.breaksClaim = true;
      const message = `${subject} has ${excess.min} instances, and its max is ${repeat.max ?? 0}.`;
      this.problems.refuse(repeat.site, message, 'Raise max, or reduce the number of instances.');
    }
    if (unknownIn.length > 0) {
      const causes = this.subject.program.counts.get(repeat)?.causes ?? [];
      const missing = unknownIn.flatMap((outer) =>
        findMissing(evaluator.evaluate(repeat.source, outer), placeholders, causes),
      );
      this.unresolved.push({ repeat, subject, missing });
    }
    return instances();
  }

  /** Those that can be computed. Like the expansion, it stops at a limit, which each further parent may pass anew. */
  private sourcesOf({ source }: RepeatRecord, parents: readonly Scope[]): Value[] {
    const sources: Value[] = [];
    for (const parent of parents) {
      const result = resultOrFailure(() => this.world.evaluator.evaluate(source, parent));
      if ('kind' in result) sources.push(result);
      else if (result.limit) break;
    }
    return sources;
  }

  private instanceOf(block: BlockRecord, scope: Scope): Instance {
    const address = this.world.shownAddress(block, scope);
    const isHcl = !isConstruct(block);
    const argumentsOf = (args: ReadonlyMap<string, Expr>, camelCase: boolean): Record<string, unknown> => {
      const values: Record<string, unknown> = {};
      for (const [name, expr] of args) {
        const site = (args === block.args && block.argumentSites?.get(name)) || block.site;
        values[camelCase ? toMemberName(name) : name] = this.attempt(
          address,
          site,
          isHcl ? withSelf(expr, block) : expr,
          scope,
        );
      }
      return values;
    };
    const provisionerOf = ({ type, atDestroy, args, connection }: ProvisionerRecord): Record<string, unknown> => ({
      type,
      ...(atDestroy && { when: 'destroy' }),
      ...argumentsOf(args, !isHcl),
      ...(connection && { connection: argumentsOf(connection, !isHcl) }),
    });
    const { preconditions, provisioners } = block.options;
    if (preconditions.length > 0)
      this.conditions.check('precondition', preconditions, { name: address, site: block.site }, scope);
    const stack = this.stacks.get(block.stack);
    return {
      stack: block.stack.name,
      address,
      type: block.type,
      key: this.world.shownKey(block, scope),
      stage: stack ? stageOf(block, stack) + 1 : 1,
      args: argumentsOf(block.args, block.naming.camelCase),
      ...(provisioners.length > 0 && { provisioners: provisioners.map(provisionerOf) }),
    };
  }

  private attempt(subject: string, site: Site, expr: Expr, scope: Scope): unknown {
    try {
      return this.valueOf(expr, scope);
    } catch (failure) {
      const invented = this.world.isInvented(failure);
      if (invented) return `<computed from ${invented}>`;
      this.problems.fail(subject, site, expr, failure);
      return undefined;
    }
  }

  private render(value: Value): unknown {
    return this.world.placeholders.render(value, this.rendering);
  }
}

/** In the order in which they were written, with each module's blocks after its call. A call in HCL is no instance. */
export function listedBlocks(module: Module, expandsCalls: boolean): readonly BlockRecord[] {
  if (!expandsCalls) return module.blocks;
  return blocksOf(module).flatMap((block) => {
    const inner = block.call?.module ? listedBlocks(block.call.module, true) : [];
    return isConstruct(block) ? [block, ...inner] : isCall(block) ? inner : block.mode ? [] : block;
  });
}

function subjectOf({ kind, path, owner, site }: RepeatRecord): string {
  if (!owner || !isFileSite(site)) return `The ${kind} "${path}"`;
  return `The ${{ count: 'count', forEach: 'for_each', when: 'enabled' }[kind]} of ${owner.address}`;
}
