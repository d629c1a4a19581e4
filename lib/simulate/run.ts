import { formatAddress } from '../address/address';
import { toMemberName } from '../address/names';
import { expand } from '../analysis/expansion';
import { stageOf, type StagedProgram, type StagedStack } from '../analysis/stage';
import { isBlock, isRepeat } from '../analysis/vertex';
import { error, type Diagnostic } from '../diagnostics/diagnostic';
import type { Site } from '../diagnostics/site';
import type { Scope } from '../expr/eval/evaluate';
import { reference } from '../expr/syntax/build';
import { has, Trait, type Expr } from '../expr/syntax/node';
import { EvaluationError } from '../expr/values/evaluation-error';
import { keyOf } from '../program/addressing';
import type { BlockRecord, ConditionRecord, ProvisionerRecord, RepeatRecord, StackRecord } from '../program/program';
import { isConstruct } from '../program/records';
import type { GivenValues } from './given';
import { findMissing, type Unresolved } from './missing';
import type { Instance, SimulateOptions } from './types';
import { SimulatedWorld, type Inventor } from './world';

export interface StackResult {
  readonly stack: StagedStack;
  readonly instances: ReadonlyMap<BlockRecord, readonly Instance[]>;
  readonly outputs: Record<string, unknown>;
}

/** One evaluation of some stacks of a program, with one set of values. */
export class Run {
  readonly results: readonly StackResult[];
  readonly unresolved: Unresolved[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** A false `assume` or an exceeded `max`: the program says that these values cannot occur. */
  breaksClaim = false;

  private readonly world: SimulatedWorld;
  private readonly frames = new Map<RepeatRecord, readonly Scope[]>();
  private readonly stacks: ReadonlyMap<StackRecord, StagedStack>;
  private readonly failures = new Set<string>();

  constructor(
    private readonly program: StagedProgram,
    chosen: readonly StagedStack[],
    given: GivenValues,
    options: SimulateOptions,
    private readonly invent?: Inventor,
  ) {
    this.stacks = new Map(program.stacks.map((stack) => [stack.record, stack]));
    const home = chosen.length === 1 ? chosen[0]?.record : undefined;
    this.world = new SimulatedWorld({
      given,
      options,
      home,
      invent,
      instanceOf: (block, scope) => this.instanceOf(block, scope),
    });
    this.results = chosen.map((stack) => this.evaluateStack(stack));
    // What breaks a limit upstream could never be deployed. What is not known there may well not be needed here.
    const ownUnresolved = this.unresolved.length;
    for (const { after } of chosen) {
      for (const upstream of after.keys())
        for (const repeat of this.stacks.get(upstream)?.repeats ?? [])
          if (repeat.max !== undefined) this.framesOf(repeat);
    }
    this.unresolved.length = ownUnresolved;
  }

  /** The lines of the computed tokens that were given a value but that nothing has read. */
  unusedValues(): Site[] {
    return [...this.world.unused].flatMap((expr) => expr.site ?? []);
  }

  /** Throws what the evaluator does. */
  valueOf(expr: Expr, scope?: Scope): unknown {
    return this.world.placeholders.render(this.world.evaluator.evaluate(expr, scope));
  }

  private evaluateStack(stack: StagedStack): StackResult {
    const { root } = this.world.evaluator;
    for (const variable of stack.variables) {
      this.attempt(
        variable.address,
        variable.site,
        reference(variable, '', { type: variable.type, sensitive: variable.sensitive }),
        root,
      );
      this.check(variable.validations, `A validation of ${variable.address}`, variable.site, root);
    }
    const instances = new Map<BlockRecord, readonly Instance[]>(stack.blocks.map((block) => [block, []]));
    // In this order, whatever a block reads has been evaluated before it, so a long chain does not recurse.
    for (const vertex of stack.order) {
      if (isRepeat(vertex) && isConstruct(vertex)) this.framesOf(vertex);
      else if (isBlock(vertex) && isConstruct(vertex))
        instances.set(
          vertex,
          this.framesOf(vertex.repeat).map((scope) => this.instanceOf(vertex, scope)),
        );
    }
    const outputs = stack.outputs.map((output): [string, unknown] => {
      this.check(output.preconditions, `A precondition of the output "${output.name}"`, output.site, root);
      return [output.name, this.attempt(`The output "${output.name}"`, output.site, output.value, root)];
    });
    return { stack, instances, outputs: Object.fromEntries(outputs) };
  }

  private framesOf(repeat: RepeatRecord | undefined): readonly Scope[] {
    if (!repeat) return [this.world.evaluator.root];
    const frames = this.frames.get(repeat) ?? this.expand(repeat);
    this.frames.set(repeat, frames);
    return frames;
  }

  private expand(repeat: RepeatRecord): Scope[] {
    const { evaluator, placeholders } = this.world;
    const subject = `The ${repeat.kind} "${repeat.path}"`;
    const { instances, unknownIn, failures, excess } = expand(repeat, this.framesOf(repeat.parent), evaluator);
    for (const failure of failures) this.reportFailure(subject, repeat.site, repeat.source, failure);
    if (excess && excess.min === excess.max) {
      this.breaksClaim = true;
      this.report(
        repeat.site,
        `${subject} has ${excess.min} instances, and its max is ${repeat.max ?? 0}.`,
        'Raise max, or give it fewer.',
      );
    }
    const causes = this.program.counts.get(repeat)?.causes ?? [];
    const missing = unknownIn.flatMap((outer) =>
      findMissing(evaluator.evaluate(repeat.source, outer), placeholders, causes),
    );
    if (unknownIn.length > 0) this.unresolved.push({ repeat, missing });
    return instances();
  }

  private instanceOf(block: BlockRecord, scope: Scope): Instance {
    const key = block.repeat && keyOf(block.repeat, scope, this.world.evaluator);
    const address = formatAddress({ resource: block.address, key });
    const argumentsOf = (args: ReadonlyMap<string, Expr>, camelCase: boolean): Record<string, unknown> => {
      const values: Record<string, unknown> = {};
      for (const [name, expr] of args)
        values[camelCase ? toMemberName(name) : name] = this.attempt(address, block.site, expr, scope);
      return values;
    };
    const provisionerOf = ({ type, atDestroy, args, connection }: ProvisionerRecord): Record<string, unknown> => ({
      type,
      ...(atDestroy && { when: 'destroy' }),
      ...argumentsOf(args, true),
      ...(connection && { connection: argumentsOf(connection, true) }),
    });
    const { preconditions, provisioners } = block.options;
    this.check(preconditions, `A precondition of ${address}`, block.site, scope);
    const stack = this.stacks.get(block.stack);
    return {
      stack: block.stack.name,
      address,
      type: block.type,
      key,
      stage: stack ? stageOf(block, stack) + 1 : 1,
      args: argumentsOf(block.args, block.naming.camelCase),
      ...(provisioners.length > 0 && { provisioners: provisioners.map(provisionerOf) }),
    };
  }

  private check(conditions: readonly ConditionRecord[], subject: string, site: Site, scope: Scope): void {
    for (const { condition, message } of conditions) {
      if (this.attempt(subject, site, condition, scope) !== false) continue;
      this.report(
        site,
        `${subject} fails: ${String(this.attempt(subject, site, message, scope))}`,
        'Give values that meet it.',
      );
    }
  }

  private attempt(subject: string, site: Site, expr: Expr, scope: Scope): unknown {
    try {
      return this.valueOf(expr, scope);
    } catch (failure) {
      // An invented item is no CIDR range or number, which is no fault of the program.
      const invented = this.invent && failure instanceof EvaluationError ? /"<([^">]+)/.exec(failure.message) : null;
      if (invented) return `<computed from ${invented[1] ?? ''}>`;
      this.reportFailure(subject, site, expr, failure);
      return undefined;
    }
  }

  private reportFailure(subject: string, site: Site, expr: Expr, failure: unknown): void {
    if (!(failure instanceof EvaluationError)) throw failure;
    this.breaksClaim ||= failure.node?.kind === 'assume';
    const place = failure.node?.site ?? site;
    const cause = has(expr, Trait.sensitive) ? failure.redacted : failure.message;
    // All that read one failing step fail with it.
    if (this.failures.has(`${place.source ?? ''} ${failure.redacted}`)) return;
    this.failures.add(`${place.source ?? ''} ${failure.redacted}`);
    this.report(place, `${subject} cannot be computed. ${cause}`, failure.fix);
  }

  private report(site: Site, message: string, fix: string): void {
    this.diagnostics.push(error(site, message, fix));
  }
}
