import { isFileSite } from '../../diagnostics/site';
import type { Evaluator } from '../../expr/eval/evaluate';
import { ANY, isMetByPrimitiveType, pastLists, SHAPE, WHOLE, within, type Demand } from '../../expr/flow/demand';
import { needsOf } from '../../expr/flow/needs';
import { NEVER_KNOWN } from '../../expr/functions/opaque';
import { literal, reference } from '../../expr/syntax/build';
import type { Call, Expr, Reference } from '../../expr/syntax/node';
import { familyOfType, isKnown } from '../../expr/values';
import type { BlockRecord, Module, NamedValue, RepeatRecord } from '../../program/program';
import { declarationOf, definitionOf, isConstruct, labelOf, namedValueOf, repeatReadBy } from '../../program/records';
import type { LinkedStack } from '../link';
import { isRepeat } from '../vertex';
import { configuredPart, measuredOutput } from './attributes';
import type { Awaited, Cause } from './causes';
import { otherInputsOf, pendingAmong, resourcesDependedOn, resourcesNamedIn } from './data-sources';
import { Operands, setOnTheWay } from './operands';
import { causesOf, Trail, type Need, type Rule, type Step, type Subject } from './trail';

/** What has been worked out for a repeat that an expression may read. */
export interface Settled {
  /** What decides the number or the keys of its instances. */
  readonly causes: readonly Cause[];
  /** The number, or the map from which the engine takes the values of a `forEach`. */
  readonly planned: Expr;
  /** The same, with all that is proved about it written in. */
  readonly residual: Expr;
}

export interface TracerOptions {
  readonly evaluator: Evaluator;
  readonly settled: (repeat: RepeatRecord) => Settled | undefined;
  /** Takes every attribute as late, and no operator or function as stopping early. For when the engine knows less than it should. */
  readonly isConservative?: boolean | undefined;
}

const NOTHING: Rule = { needs: [] };
const supplier = (expr: Subject, demand: Demand): Need => ({ expr, demand, supplies: true });
const decider = (expr: Subject, demand = WHOLE): Need => ({ expr, demand, supplies: false });
const atPlan = (label: string): Cause[] => [{ kind: 'plan', label }];
const refused = (label: string, note: string): Rule => ({ needs: [], causes: [{ kind: 'refused', label, note }] });

/**
 * The one answer to "what does this wait for?": what the engine must know, while it plans one stack, in order to know a
 * part of an expression. The manifest, `explain`, `graph` and `deploy` all read its steps.
 */
export class Tracer {
  private readonly trail = new Trail((subject, demand) => this.ruleFor(subject, demand));
  private readonly operands: Operands;
  /** One of each, so that the steps below it are shared. */
  private readonly subjects = new Map<BlockRecord, Map<string, Subject>>();

  constructor(
    private readonly stack: LinkedStack,
    private readonly options: TracerOptions,
  ) {
    this.operands = new Operands(options.evaluator, options.isConservative ?? false);
  }

  stepAt(subject: Subject, demand: Demand): Step {
    return this.trail.stepAt(subject, demand);
  }

  causesOf(expr: Expr, demand: Demand): Cause[] {
    return causesOf(this.stepAt(expr, demand));
  }

  private ruleFor(subject: Subject, demand: Demand): Rule {
    if (isRepeat(subject)) return this.forRepeat(subject);
    switch (subject.kind) {
      case 'literal':
        return NOTHING;
      case 'reference':
        return this.forReference(subject, demand);
      case 'call':
        return this.forCall(subject, demand);
      case 'raw':
        return { needs: needsOf(subject, demand), causes: atPlan('a raw expression') };
      case 'argument':
        return {
          needs: [
            supplier(subject.value, demand),
            ...(subject.block.kind === 'data' ? this.settling(resourcesNamedIn([subject.value], this.stack)) : []),
          ],
        };
      case 'delay':
        return this.forDelay(subject.block);
      case 'settled':
        return { needs: [], causes: [subject.cause] };
      default: {
        const repeat = repeatReadBy(subject);
        return repeat ? this.forReadOf(repeat, subject, demand) : { needs: this.operands.of(subject, demand) };
      }
    }
  }

  private forRepeat(repeat: RepeatRecord): Rule {
    const { causes = [], residual = repeat.source } = this.options.settled(repeat) ?? {};
    if (this.stack.cyclic.has(repeat)) return { needs: [], causes };
    const given = repeat.kind === 'when' && residual.kind === 'conditional' ? residual.condition : residual;
    return { causes, needs: [supplier(given, SHAPE), ...(repeat.parent ? [supplier(repeat.parent, SHAPE)] : [])] };
  }

  private forReadOf(repeat: RepeatRecord, expr: Expr, demand: Demand): Rule {
    if (repeat.stack !== this.stack.record)
      return {
        needs: needsOf(expr, demand),
        causes: [{ kind: 'upstream', label: `${repeat.stack.name}:${repeat.path}` }],
      };
    const keys = supplier(repeat, SHAPE);
    if (this.operands.isEmpty(repeat.source)) return { needs: [keys] };
    if (expr.kind === 'bound' && expr.part === 'value' && repeat.kind === 'forEach')
      return { needs: [keys, supplier(this.options.settled(repeat)?.planned ?? repeat.source, within(ANY, demand))] };
    const [step] = demand.path;
    const key = typeof step !== 'string' ? undefined : repeat.kind === 'forEach' ? step : String(Number(step));
    const isPicked = expr.kind === 'instances' && repeat.owner !== undefined && repeat.kind !== 'when';
    return { needs: [keys, ...needsOf(expr, demand)], picks: isPicked ? [repeat, key] : undefined };
  }

  private forCall(call: Call, demand: Demand): Rule {
    const label = `${isFileSite(call.site) ? '' : 'Fn.'}${call.name}()`;
    if (NEVER_KNOWN.has(call.name)) return { needs: [], causes: [{ kind: 'never', label, site: call.site }] };
    const measured = measuredOutput(call);
    if (measured) return { needs: [decider(measured, { path: [], extent: 'type' })] };
    const isOpen = (node: Expr): boolean => {
      const value = this.operands.valueOf(node);
      return value !== undefined && !isKnown(value);
    };
    // Such as a provider's function, which has no value here though its arguments have.
    const isLeftToEngine = isFileSite(call.site) && !call.args.some(isOpen) && isOpen(call);
    return { needs: this.operands.of(call, demand), causes: isLeftToEngine ? atPlan(label) : [] };
  }

  private forReference(node: Reference, demand: Demand): Rule {
    const { target, attribute } = node;
    if (target.kind === 'undeclared' || target.kind === 'unbound')
      return refused(attribute, `${attribute} is not declared.`);
    if (target.kind === 'environment')
      return this.operands.valueOf(node)?.kind === 'string' ? NOTHING : { needs: [], causes: atPlan(attribute) };
    const [declared, named] = [declarationOf(target), namedValueOf(node)];
    // A module's input or output that is declared a string is an unknown of that type, whatever it is made from.
    if (isMetByPrimitiveType(demand) && familyOfType(node.type) === 'primitive' && named?.kind !== 'output')
      return NOTHING;
    if (declared && declared.stack !== this.stack.record)
      return {
        needs: [],
        causes: [{ kind: 'upstream', label: `${declared.stack.name}:${labelOf(declared, attribute)}` }],
      };
    if (named) return this.forName(named, demand);
    if (!declared || declared.kind === 'variable') return NOTHING;
    const part = attribute === '' ? pastLists(demand) : { ...demand, path: [attribute, ...demand.path] };
    const module = attribute === '' ? declared.call?.module : undefined;
    return module ? this.forOutputs(declared, module, part) : this.forBlock(declared, part);
  }

  private forName(named: NamedValue, demand: Demand): Rule {
    const cycle = this.stack.cyclic.get(named);
    if (cycle) return refused(named.address, cycle);
    const definition = definitionOf(named);
    if (named.kind === 'variable' && !named.caller) return { needs: [], causes: atPlan(named.address) };
    if (!definition)
      return 'default' in named && named.default
        ? NOTHING
        : refused(named.address, `${named.address} is given no value.`);
    const set = named.kind !== 'local' && named.type && setOnTheWay(named.type, demand);
    return { needs: [set ? decider(definition, set) : supplier(definition, demand)] };
  }

  private forOutputs(call: BlockRecord, { outputs }: Module, { path: [member, ...rest], extent }: Demand): Rule {
    if (member === undefined && extent !== 'whole') return NOTHING;
    const names = outputs.map(({ name }) => name).filter((name) => typeof member !== 'string' || name === member);
    return {
      needs: names.map((name) =>
        supplier(
          this.subject(call, name, () => reference(call, name)),
          { path: rest, extent },
        ),
      ),
    };
  }

  private forBlock(block: BlockRecord, { path: [member, ...rest], extent }: Demand): Rule {
    const part = { path: rest, extent };
    const attribute = typeof member === 'string' ? member : undefined;
    const label = labelOf(block, attribute ?? '');
    // An instance is an object before it exists, and no schema makes its id anything but a string.
    if (
      member === undefined
        ? extent !== 'whole'
        : member === 'id' && !block.call && !isConstruct(block) && isMetByPrimitiveType(part)
    )
      return NOTHING;
    if (block.call?.module && !isConstruct(block))
      return refused(label, `${block.address} has no output "${attribute ?? ''}".`);
    const cycle = isConstruct(block) ? undefined : this.stack.cyclic.get(block);
    if (cycle) return refused(label, cycle);
    // A construct is staged for any attribute: its count can then be held, whatever the provider makes of an argument.
    const isSeenThrough = attribute !== undefined && !isConstruct(block) && !block.call && !this.options.isConservative;
    const configured = isSeenThrough ? configuredPart(block, attribute, part, this.operands) : undefined;
    if (block.kind === 'data') {
      // Even while its reading is put off, it is planned with the arguments that it was given.
      const value = configured && block.args.get(configured.name);
      const delay = (): Subject => this.subject(block, '', () => ({ kind: 'delay', block }));
      return { needs: [value ? { ...configured, expr: value } : decider(delay())], causes: atPlan(label) };
    }
    if (!configured) return { needs: [], causes: [{ kind: 'apply', label, block, attribute }] };
    return { needs: [{ ...configured, expr: this.argument(block, configured.name) }], causes: atPlan(label) };
  }

  /** A data source is not read while an argument is unknown, or a resource that it depends on has any change. */
  private forDelay(block: BlockRecord): Rule {
    const others = otherInputsOf(block, this.stack);
    const repeat = block.repeat?.owner === block ? [block.repeat.source] : [];
    const pending = [
      ...resourcesNamedIn([...others, ...repeat], this.stack),
      ...resourcesDependedOn(block, this.stack),
    ];
    return {
      needs: [...[...block.args.keys()].map((name) => this.argument(block, name)), ...others]
        .map((input) => decider(input))
        .concat(this.settling(pending)),
    };
  }

  private settling(causes: readonly Awaited[]): Need[] {
    const hasNoInstance = ({ repeat }: BlockRecord): boolean =>
      repeat?.chain.some(({ source }) => this.operands.isEmpty(source)) ?? false;
    const pending = this.options.isConservative ? causes : pendingAmong(causes, hasNoInstance, this.stack);
    return pending.map((cause) => decider({ kind: 'settled', cause }));
  }

  private argument(block: BlockRecord, name: string): Subject {
    return this.subject(block, name, () => ({
      kind: 'argument',
      block,
      name,
      value: block.args.get(name) ?? literal(null),
    }));
  }

  private subject(block: BlockRecord, name: string, make: () => Subject): Subject {
    const ofBlock = this.subjects.get(block) ?? new Map<string, Subject>();
    const subject = ofBlock.get(name) ?? make();
    this.subjects.set(block, ofBlock.set(name, subject));
    return subject;
  }
}
