import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Evaluator, Scope } from '../../expr/eval/evaluate';
import { has, Trait } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { exactly, multiplyBounds } from '../../expr/values/bounds';
import { EvaluationError, resultOrFailure } from '../../expr/values/evaluation-error';
import type { Bounds } from '../../expr/values/value';
import type { RepeatRecord } from '../../program/program';
import { repeatReadBy } from '../../program/records';
import { countable, expand } from '../expansion';

/** What is certain about a repeat, whatever the unknowns turn out to be. */
export interface Proof {
  /** Every instance, if their number and keys are known now. */
  readonly instances: (() => readonly Scope[]) | undefined;
  /** How many there are in any one instance of the enclosing repeat. */
  readonly each: Bounds;
  readonly total: Bounds;
  /** It fails in any instance of the enclosing repeat, which may have none. */
  readonly instanceFailure?: EvaluationError | undefined;
}

const ANY_NUMBER = { min: 0, max: Infinity };
export const NO_PROOF: Proof = { instances: undefined, each: ANY_NUMBER, total: ANY_NUMBER };

/** What one evaluator proves of each repeat. */
export class Proofs {
  private readonly proofs = new Map<RepeatRecord, Proof | EvaluationError>();

  constructor(readonly evaluator: Evaluator) {}

  /** The failure, if the repeat is wrong in every run. */
  of(repeat: RepeatRecord): Proof | EvaluationError {
    const proof = this.proofs.get(repeat) ?? this.prove(repeat);
    this.proofs.set(repeat, proof);
    return proof;
  }

  private prove(repeat: RepeatRecord): Proof | EvaluationError {
    const { evaluator } = this;
    const outer = repeat.parent && this.of(repeat.parent);
    const parent = outer instanceof EvaluationError ? NO_PROOF : outer;
    const parents = parent ? parent.instances?.() : [evaluator.root];
    if (parent?.total.max === 0 && !parents) return { instances: undefined, each: exactly(0), total: exactly(0) };
    // In the root scope, the enclosing repeats stand for any of their instances.
    const { instances, unknownIn, failures, excess, each, total } = expand(
      repeat,
      parents ?? [evaluator.root],
      evaluator,
    );
    const [failure] = failures;
    // A `when` around it may be there precisely to keep it from being evaluated.
    if (failure && !parents && parent?.total.min === 0 && this.isOwnFailure(repeat))
      return { instances: undefined, each: exactly(0), total: exactly(0), instanceFailure: failure };
    if (failure) return failure;
    if (excess) return tooMany(repeat, excess);
    if (!parents)
      return { instances: undefined, each, total: countable(multiplyBounds(parent?.total ?? exactly(1), each)) };
    return { instances: unknownIn.length === 0 ? instances : undefined, each, total };
  }

  private isOwnFailure({ source, owner }: RepeatRecord): boolean {
    const result = resultOrFailure(() => this.evaluator.evaluate(source));
    if (!(result instanceof EvaluationError)) return owner !== undefined;
    return owner ? !result.limit : !result.fatal;
  }
}

function tooMany({ max = 0 }: RepeatRecord, excess: Bounds): EvaluationError {
  return new EvaluationError(
    `It has ${excess.min < excess.max ? 'at least ' : ''}${excess.min} instances, and its max is ${max}.`,
    {
      redacted: `It has more instances than its max of ${max}.`,
      fix: 'Raise max, or reduce the number of instances.',
    },
  );
}

/**
 * Settles the repeats of constructs pass after pass, and gives the pass of each. Settling one reveals its length and
 * its instances, so the next pass visits only those that were waiting to read them. One that is wrong, or reads a wrong
 * one, is in no pass.
 */
export function provePassAfterPass(
  repeats: readonly RepeatRecord[],
  proofs: Proofs,
  diagnostics: Diagnostic[],
): Map<RepeatRecord, number> {
  const readers = new Map<RepeatRecord, RepeatRecord[]>(repeats.map((repeat) => [repeat, []]));
  const unsettled = new Map<RepeatRecord, number>();
  for (const repeat of repeats) {
    const read = repeatsReadBy(repeat);
    unsettled.set(repeat, read.size);
    for (const other of read) readers.get(other)?.push(repeat);
  }

  const passes = new Map<RepeatRecord, number>();
  let ready = repeats.filter((repeat) => unsettled.get(repeat) === 0);
  for (let pass = 1; ready.length > 0; pass++) {
    const revealed: RepeatRecord[] = [];
    for (const repeat of ready) {
      const proof = proofs.of(repeat);
      if (proof instanceof EvaluationError) {
        diagnostics.push(explainFailure(repeat, proof));
        continue;
      }
      if (proof.instanceFailure)
        diagnostics.push({ ...explainFailure(repeat, proof.instanceFailure), severity: 'warning' });
      passes.set(repeat, pass);
      for (const reader of readers.get(repeat) ?? []) {
        const left = (unsettled.get(reader) ?? 0) - 1;
        unsettled.set(reader, left);
        if (left === 0) revealed.push(reader);
      }
    }
    ready = revealed;
  }
  return passes;
}

export function repeatsReadBy({ source, parent }: RepeatRecord): Set<RepeatRecord> {
  const nodes = postOrder([source], (node) => has(node, Trait.repeat));
  return new Set(nodes.flatMap((node) => repeatReadBy(node) ?? []).concat(parent ?? []));
}

function explainFailure(repeat: RepeatRecord, failure: EvaluationError): Diagnostic {
  const cause = has(repeat.source, Trait.sensitive) ? failure.redacted : failure.message;
  const step = failure.node?.site?.source;
  const details = step && step !== repeat.site.source ? [`${step}  is the step that fails`] : undefined;
  return error(repeat.site, `The ${repeat.kind} "${repeat.path}" is not valid. ${cause}`, failure.fix, details);
}
