import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Evaluator, Scope } from '../../expr/eval/evaluate';
import { childrenOf, has, Trait, type Expr } from '../../expr/syntax/node';
import { EvaluationError, resultOrFailure } from '../../expr/values/evaluation-error';
import { keyOf } from '../../program/addressing';
import type { BlockRecord, RepeatRecord, StackProgram } from '../../program/program';
import { inputsOf, selfReadersOf } from '../../program/records';
import type { Proof } from './prove';

/** An index past the end, the usual mistake, shows in the last instances, and a bad start in the first. */
const INSTANCES_TRIED_AT_EACH_END = 16;
const LARGEST_SKIPPED = 64;

/**
 * Reports the arguments and outputs that are sure to fail, which the engine would report with no TypeScript line.
 * Returns the blocks that fail only if their repeat has an instance, which it may not.
 */
export function checkArguments(
  stacks: readonly StackProgram[],
  proofs: ReadonlyMap<RepeatRecord, Proof>,
  evaluator: Evaluator,
  diagnostics: Diagnostic[],
): Set<BlockRecord> {
  function failureOf(expr: Expr, scope: Scope): EvaluationError | undefined {
    const result = resultOrFailure(() => evaluator.evaluate(expr, scope));
    // The limits are those of synthesis. The engine may well compute a larger value.
    return result instanceof EvaluationError && !result.limit ? result : undefined;
  }

  function report(
    owner: StackProgram['blocks' | 'outputs'][number],
    what: string,
    expr: Expr,
    failure: EvaluationError,
  ): void {
    const cause = has(expr, Trait.sensitive) ? failure.redacted : failure.message;
    diagnostics.push(error(failure.node?.site ?? owner.site, `${what} cannot be computed. ${cause}`, failure.fix));
  }

  const failingIfInstantiated = new Set<BlockRecord>();
  // A count that was reported as wrong would be reported again by all that read it.
  const countsAreSound = diagnostics.every((one) => one.severity !== 'error');
  const isWorthTrying = (expr: Expr): boolean =>
    computes(expr) && !has(expr, Trait.invalid) && (countsAreSound || !has(expr, Trait.repeat));
  for (const { blocks, outputs } of stacks) {
    blocks.forEach((block) => {
      if (!block.repeat && ![...block.args.values()].some(computes)) return;
      const proof = block.repeat && proofs.get(block.repeat);
      const mayBeEmpty = proof?.total.min === 0;
      const fails = (expr: Expr): boolean => isWorthTrying(expr) && failureOf(expr, evaluator.root) !== undefined;
      const mayBeRefused = (expr: Expr): boolean => has(expr, Trait.parameter) || fails(expr);
      if (mayBeEmpty && [...inputsOf(block), ...selfReadersOf(block)].some(mayBeRefused))
        failingIfInstantiated.add(block);
      for (const [name, expr] of block.args) {
        if ((block.repeat && !proof) || !isWorthTrying(expr)) continue;
        const subject = `The argument "${name}" of "${block.path}"`;
        const always = failureOf(expr, evaluator.root);
        if (always && !mayBeEmpty) report(block, subject, expr, always);
        if (always || !block.repeat || expr.free.length === 0) continue;
        for (const instance of endsOf(proof?.instances?.() ?? [])) {
          const failure = failureOf(expr, instance);
          if (!failure) continue;
          report(
            block,
            `${subject}, in the instance ${JSON.stringify(keyOf(block.repeat, instance, evaluator))},`,
            expr,
            failure,
          );
          break;
        }
      }
    });
    for (const output of outputs) {
      const failure = isWorthTrying(output.value) ? failureOf(output.value, evaluator.root) : undefined;
      if (failure) report(output, `The output "${output.name}"`, output.value, failure);
    }
  }
  return failingIfInstantiated;
}

/** False for plain data and references, which are most arguments and cannot fail. */
function computes(expr: Expr): boolean {
  if (expr.kind === 'literal' || expr.kind === 'reference' || expr.kind === 'bound') return false;
  const isData = expr.kind === 'tuple' || expr.kind === 'object' || expr.kind === 'template';
  return !isData || expr.size > LARGEST_SKIPPED || childrenOf(expr).some(computes);
}

function endsOf(instances: readonly Scope[]): readonly Scope[] {
  if (instances.length <= 2 * INSTANCES_TRIED_AT_EACH_END) return instances;
  return [...instances.slice(0, INSTANCES_TRIED_AT_EACH_END), ...instances.slice(-INSTANCES_TRIED_AT_EACH_END)];
}
