import { providerOf } from '../analysis/link';
import type { StagedProgram, StagedStack } from '../analysis/stage';
import { isBlock, isRepeat, type Vertex } from '../analysis/vertex';
import { Evaluator } from '../expr/eval/evaluate';
import { has, Trait, type Expr, type Reference } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import { isKnown, unknown } from '../expr/values';
import { EvaluationError, resultOrFailure } from '../expr/values/evaluation-error';
import type { ArgumentPreview, BlockPreview, Previews } from '../manifest/assembly';
import type { BlockRecord, StackRecord } from '../program/program';
import { declarationOf, inputsOf, isConstruct, repeatReadBy, selfReadersOf } from '../program/records';
import { Placeholders } from './placeholders';

/** What `synth plan` shows of the blocks that the engine may be unable to plan. */
export function previewsOf(program: StagedProgram): Previews {
  return Object.fromEntries(program.stacks.map((stack) => [stack.record.name, previewStack(stack, program)]));
}

/** What a vertex reaches without passing through a block. */
interface Reach {
  /** Only those that may wait. */
  readonly needs: ReadonlySet<BlockRecord>;
  readonly upstream: ReadonlySet<string>;
}

function previewStack(stack: StagedStack, { counts, importCauses }: StagedProgram): BlockPreview[] {
  const reaches = new Map<Vertex, Reach>();
  const previews = new Map<BlockRecord, BlockPreview>();
  const argumentOf = argumentReader(stack.record);
  const isGated = (block: BlockRecord): boolean => {
    const provider = providerOf(block, stack);
    return (
      (block.repeat !== undefined && counts.get(block.repeat)?.known === 'apply') ||
      (provider !== undefined && stack.dependencies.has(provider)) ||
      importCauses.has(block)
    );
  };

  for (const vertex of stack.order) {
    const needs = new Set<BlockRecord>();
    const upstream = new Set(stack.after.size > 0 ? stacksReadBy(vertex, stack.record) : []);
    for (const next of stack.edges.get(vertex) ?? []) {
      if (isBlock(next) && previews.has(next)) needs.add(next);
      reaches.get(next)?.needs.forEach((block) => needs.add(block));
      reaches.get(next)?.upstream.forEach((name) => upstream.add(name));
    }
    if (!isBlock(vertex) || !isConstruct(vertex) || vertex.mode) reaches.set(vertex, { needs, upstream });
    else if (needs.size > 0 || upstream.size > 0 || isGated(vertex)) {
      previews.set(vertex, {
        address: vertex.address,
        source: vertex.site.source,
        needs: [...needs].map(({ address }) => address),
        upstream: [...upstream],
        arguments: [...argumentsOf(vertex)].map(([name, expr]) => argumentOf(name, expr)),
      });
    }
  }
  return [...previews.values()];
}

function argumentsOf({ args, overrides }: BlockRecord): Map<string, Expr> {
  const all = new Map(args);
  for (const { path, value } of overrides) {
    if (value) all.set(path.join('.'), value);
    else all.delete(path.join('.'));
  }
  return all;
}

const readersIn = (exprs: readonly Expr[]): Expr[] => postOrder(exprs, (expr) => has(expr, Trait.refers));

function stacksReadBy(vertex: Vertex, home: StackRecord): string[] {
  // A large expression is a vertex too, but whatever holds it has been searched all the way down.
  const exprs = isRepeat(vertex)
    ? [vertex.source]
    : isBlock(vertex)
      ? [...inputsOf(vertex), ...selfReadersOf(vertex)]
      : vertex.kind === 'provider'
        ? inputsOf(vertex)
        : vertex.kind === 'variable' && vertex.given
          ? [vertex.given.value]
          : [];
  return readersIn(exprs).flatMap((expr) => {
    const read = expr.kind === 'reference' ? declarationOf(expr.target) : repeatReadBy(expr);
    return read && read.stack !== home ? read.stack.name : [];
  });
}

/** Evaluates for any instance at once. A variable stays a placeholder even if it has a default. */
function argumentReader(home: StackRecord): (name: string, expr: Expr) => ArgumentPreview {
  const placeholders = new Placeholders();
  const evaluator = new Evaluator({
    reference: (node) => placeholders.name(unknown(node.type), { text: labelOf(node, home), node, operands: [] }),
    review: (node, _, value, operands) => placeholders.review(node, value, operands),
  });
  return (name, expr) => {
    const labels = readersIn([expr]).flatMap((node) => {
      const repeat = repeatReadBy(node);
      return node.kind === 'reference' ? labelOf(node, home) : repeat ? repeat.path : [];
    });
    const reads = [...new Set(labels)];
    if (has(expr, Trait.sensitive)) return { name, reads, hidden: 'sensitive' };
    const value = resultOrFailure(() => evaluator.evaluate(expr));
    if (value instanceof EvaluationError) return { name, reads, hidden: 'unknown' };
    return { name, reads: isKnown(value) ? [] : reads, value: placeholders.render(value) };
  };
}

function labelOf({ target, attribute }: Reference, home: StackRecord): string {
  const declared = declarationOf(target);
  if (!declared)
    return target.kind === 'project' ? 'the project folder' : target.kind === 'self' ? `self.${attribute}` : attribute;
  const stack = declared.stack === home ? '' : `${declared.stack.name}:`;
  return `${stack}${declared.address}${declared.repeat ? '[*]' : ''}${attribute && `.${attribute}`}`;
}
