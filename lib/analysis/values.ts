import { Evaluator, type Scope, type World } from '../expr/eval/evaluate';
import type { Files } from '../expr/eval/files';
import { childrenOf, type Call, type Expr, type Reference } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import { join, mayBeNull, objectValue, stringValue, unknown } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, resultOrFailure } from '../expr/values/evaluation-error';
import { DYNAMIC, STRING } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import type { BlockRecord, Environment, NamedValue, VariableRecord } from '../program/program';
import { declarationOf, definitionOf, namedValueOf } from '../program/records';
import type { LinkedProgram } from './link';

/** What an analysis may take as given. With nothing, its results hold in every run. */
export interface AnalysisOptions {
  /** The calls that a simulation replaces. They count as unknown. */
  readonly hasStandIn?: World['hasStandIn'] | undefined;
  readonly files?: Files | undefined;
  /** The values of the roots' variables in one run, by name. One that is absent has its default. */
  readonly variables?: ReadonlyMap<string, Value> | undefined;
  /** The value of an attribute, or with no name of a whole instance. Without it, all are unknown. */
  readonly attribute?: ((block: BlockRecord, node: Reference, scope: Scope) => Value | undefined) | undefined;
}

/** Names being evaluated, one inside another. At each multiple of this, the rest are evaluated from the bottom up. */
const DEEP = 40;
/** A chain through the instances of repeated modules cannot be. Past this many, unknown is the answer that is always true. */
const DEEPEST = 120;

/** Sees no further than the constructs: every variable, attribute and module output is unknown. */
export const evaluatorWithoutModules = ({ hasStandIn = () => false }: AnalysisOptions = {}): Evaluator =>
  new Evaluator({ reference: (node) => unknown(node.type), hasStandIn });

/** Gives the evaluator what a program's names stand for: locals, and the inputs and outputs of modules. */
export class ProgramValues implements World {
  readonly evaluator = new Evaluator(this);
  readonly files: Files | undefined;
  private readonly cyclic: ReadonlySet<object>;
  private depth = 0;

  constructor(
    { stacks }: LinkedProgram,
    private readonly circumstances: AnalysisOptions,
  ) {
    this.files = circumstances.files;
    this.cyclic = new Set(stacks.flatMap(({ cyclic }) => [...cyclic.keys()]));
  }

  hasStandIn(call: Call): boolean {
    return this.circumstances.hasStandIn?.(call) ?? false;
  }

  reference(node: Reference, scope: Scope): Value {
    const named = namedValueOf(node);
    if (named) {
      const value = this.valueOf(named, scope);
      return value.kind === 'unknown' && value.type.kind === 'dynamic' && node.type.kind !== 'dynamic'
        ? unknown(node.type)
        : value;
    }
    if (node.target.kind === 'environment') return environmentValue(node.target as Environment, node);
    const block = declarationOf(node.target);
    if (!block || block.kind === 'variable') return unknown(node.type);
    const outputs = node.attribute === '' ? block.call?.module?.outputs : undefined;
    if (outputs) return objectValue(outputs.map((output) => [output.name, this.valueOrUnknown(output, scope)]));
    const given = this.circumstances.attribute?.(block, node, scope);
    return (
      given ?? (node.attribute === '' ? unknown(DYNAMIC, { notNull: true, family: 'mapping' }) : unknown(node.type))
    );
  }

  private valueOf(named: NamedValue, scope: Scope): Value {
    if (this.cyclic.has(named) || this.depth >= DEEPEST) return unknown();
    const definition = definitionOf(named);
    this.depth++;
    try {
      if (definition && this.depth % DEEP === 0) this.evaluateBelow(definition, scope);
      const value = definition && this.evaluator.evaluate(definition, scope);
      if (named.kind === 'variable') return this.variableValue(named, value);
      return value && named.kind === 'output' && named.type ? convert(value, named.type) : (value ?? unknown());
    } catch (failure) {
      // The engine computes each name by itself, so no `try` around the name recovers from this.
      throw failure instanceof EvaluationError
        ? Object.assign(failure.within('', { fatal: true }), { node: failure.node })
        : failure;
    } finally {
      this.depth--;
    }
  }

  /** For an output that may not be the one that is read. */
  private valueOrUnknown(named: NamedValue, scope: Scope): Value {
    try {
      return this.valueOf(named, scope);
    } catch (failure) {
      if (failure instanceof EvaluationError) return unknown();
      throw failure;
    }
  }

  private variableValue(variable: VariableRecord, passed: Value | undefined): Value {
    const { variables } = this.circumstances;
    const { name, type, caller, nullable, default: fallback } = variable;
    const given = caller ? passed : variables?.get(name);
    // A root's default proves nothing, since any run may override it.
    if (!given && (!fallback || (!caller && !variables))) return unknown(type, { notNull: nullable === false });
    const value = convert(given ?? fallback ?? unknown(), type);
    if (nullable !== false || !fallback || !mayBeNull(value)) return value;
    return value.kind === 'unknown'
      ? join({ ...value, notNull: true }, convert(fallback, type))
      : convert(fallback, type);
  }

  /** Deepest first, so that no later call recurses past one name. */
  private evaluateBelow(top: Expr, scope: Scope): void {
    const isOpen = (node: Expr): boolean =>
      !(node.free.length === 0 ? this.evaluator.root : scope.innermost(node.free)).recall(node);
    const next = (node: Expr): readonly Expr[] => {
      const named = node.kind === 'reference' ? namedValueOf(node) : undefined;
      const definition = named && !this.cyclic.has(named) ? definitionOf(named) : undefined;
      return definition ? [definition] : node.kind === 'instances' ? [node.repeat.source, node.body] : childrenOf(node);
    };
    for (const node of postOrder([top], isOpen, next))
      if (node.kind === 'reference') this.evaluator.attempt(node, scope);
  }
}

function environmentValue({ module }: Environment, { attribute, type }: Reference): Value {
  const folder = attribute === 'path.root' ? '.' : attribute === 'path.module' ? module?.folder : undefined;
  return folder === undefined ? unknown(type, { notNull: type === STRING }) : stringValue(folder);
}

/** What holds for the expression in every instance of every loop around it, or nothing if it fails in them all. */
export function generalValue(expr: Expr, evaluator: Evaluator): Value | undefined {
  const result = resultOrFailure(() => evaluator.evaluate(expr));
  return result instanceof EvaluationError ? undefined : result;
}
