import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { addBounds, exactly, multiplyBounds } from '../../expr/bounds';
import type { Evaluator, Scope } from '../../expr/evaluate';
import { EvaluationError } from '../../expr/evaluation-error';
import { LIMITS } from '../../expr/limits';
import { has, Trait } from '../../expr/node';
import type { Bounds } from '../../expr/value';
import { postOrder } from '../../expr/walk';
import type { RepeatRecord } from '../../model/repeat';
import { pathOf, repeatReadBy } from '../program';

/** What is certain about a repeat, whatever the unknowns turn out to be. */
export interface Proof {
  /** The pass that settled it, from 1. */
  readonly pass: number;
  /** Every instance, if their number and keys are known now. */
  readonly instances: readonly Scope[] | undefined;
  /** How many there are in any one instance of the enclosing repeat. */
  readonly each: Bounds;
  readonly total: Bounds;
}

/**
 * Settles counts pass after pass until nothing changes. Settling one reveals its length and its instances, so the next
 * pass visits only the repeats that were waiting to read those. One that is wrong, or reads a wrong one, gets no proof.
 */
export function proveCounts(
  repeats: readonly RepeatRecord[],
  evaluator: Evaluator,
  diagnostics: Diagnostic[],
): Map<RepeatRecord, Proof> {
  const readers = new Map<RepeatRecord, RepeatRecord[]>(repeats.map((repeat) => [repeat, []]));
  const unsettled = new Map<RepeatRecord, number>();
  for (const repeat of repeats) {
    const read = repeatsReadBy(repeat);
    unsettled.set(repeat, read.size);
    for (const other of read) readers.get(other)?.push(repeat);
  }

  const proofs = new Map<RepeatRecord, Proof>();
  let ready = repeats.filter((repeat) => unsettled.get(repeat) === 0);
  for (let pass = 1; ready.length > 0; pass++) {
    const revealed: RepeatRecord[] = [];
    for (const repeat of ready) {
      try {
        proofs.set(repeat, { pass, ...prove(repeat, repeat.parent && proofs.get(repeat.parent), evaluator) });
      } catch (failure) {
        if (!(failure instanceof EvaluationError)) throw failure;
        diagnostics.push(explainFailure(repeat, failure));
        continue;
      }
      for (const reader of readers.get(repeat) ?? []) {
        const left = (unsettled.get(reader) ?? 0) - 1;
        unsettled.set(reader, left);
        if (left === 0) revealed.push(reader);
      }
    }
    ready = revealed;
  }
  return proofs;
}

function repeatsReadBy({ source, parent }: RepeatRecord): Set<RepeatRecord> {
  const nodes = postOrder([source], (node) => has(node, Trait.repeat));
  return new Set(nodes.flatMap((node) => repeatReadBy(node) ?? []).concat(parent ?? []));
}

function prove(repeat: RepeatRecord, parent: Proof | undefined, evaluator: Evaluator): Omit<Proof, 'pass'> {
  const outer = parent ? parent.instances : [evaluator.root];
  if (!outer) {
    // In the root scope, the enclosing repeats stand for any of their instances.
    const each = boundsIn(repeat, evaluator.root, evaluator);
    return { instances: undefined, each, total: countable(multiplyBounds(parent?.total ?? exactly(1), each)) };
  }
  let instances: Scope[] | undefined = [];
  let total = exactly(0);
  let each = { min: outer.length > 0 ? Infinity : 0, max: 0 };
  for (const scope of outer) {
    const bounds = boundsIn(repeat, scope, evaluator);
    total = addBounds(total, bounds);
    each = { min: Math.min(each.min, bounds.min), max: Math.max(each.max, bounds.max) };
    if (total.min > LIMITS.instances) {
      const fix = 'Check the counts, or split the work among several repeats.';
      throw new EvaluationError(`It has more than ${LIMITS.instances} instances in all, which is the limit.`, { fix });
    }
    const found = evaluator.instancesOf(repeat, scope);
    if (!found) instances = undefined;
    else for (const instance of found) instances?.push(instance);
  }
  return { instances, each, total: countable(total) };
}

function boundsIn(repeat: RepeatRecord, scope: Scope, evaluator: Evaluator): Bounds {
  const { min, max } = countable(evaluator.countBounds(repeat, scope));
  if (repeat.max !== undefined && min > repeat.max) {
    const fix = 'Raise max, or give it fewer.';
    throw new EvaluationError(`It has ${min < max ? 'at least ' : ''}${min} instances, and its max is ${repeat.max}.`, {
      fix,
    });
  }
  return { min, max: Math.min(max, repeat.max ?? Infinity) };
}

function countable({ min, max }: Bounds): Bounds {
  return { min: Math.max(0, Math.ceil(min)), max: Math.floor(max) };
}

export function explainFailure(repeat: RepeatRecord, failure: EvaluationError): Diagnostic {
  const cause = has(repeat.source, Trait.sensitive) ? failure.redacted : failure.message;
  const step = failure.node?.site?.source;
  const details = step && step !== repeat.site.source ? [`${step}  is the step that fails`] : undefined;
  return error(repeat.site, `The ${repeat.kind} "${pathOf(repeat)}" is not valid. ${cause}`, failure.fix, details);
}
