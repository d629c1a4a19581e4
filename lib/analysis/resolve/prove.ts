import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { addBounds, exactly, multiplyBounds } from '../../expr/values/bounds';
import type { Evaluator, Scope } from '../../expr/eval/evaluate';
import { EvaluationError } from '../../expr/values/evaluation-error';
import { has, Trait } from '../../expr/syntax/node';
import type { Bounds } from '../../expr/values/value';
import { postOrder } from '../../expr/syntax/walk';
import type { RepeatRecord } from '../../frontend/constructs/repeat';
import { pathOf, repeatReadBy } from '../../program/program';

/** What is certain about a repeat, whatever the unknowns turn out to be. */
export interface Proof {
  /** The pass that settled it, from 1. */
  readonly pass: number;
  /** Every instance, if their number and keys are known now. */
  readonly instances: (() => readonly Scope[]) | undefined;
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
        proofs.set(repeat, {
          pass,
          ...prove(repeat, repeat.parent && proofs.get(repeat.parent), evaluator, diagnostics),
        });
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

export function repeatsReadBy({ source, parent }: RepeatRecord): Set<RepeatRecord> {
  const nodes = postOrder([source], (node) => has(node, Trait.repeat));
  return new Set(nodes.flatMap((node) => repeatReadBy(node) ?? []).concat(parent ?? []));
}

function prove(
  repeat: RepeatRecord,
  parent: Proof | undefined,
  evaluator: Evaluator,
  diagnostics: Diagnostic[],
): Omit<Proof, 'pass'> {
  const outer = parent ? parent.instances?.() : [evaluator.root];
  if (!outer) return proveForAnyParent(repeat, parent?.total ?? exactly(1), evaluator, diagnostics);
  let total = exactly(0);
  let each = { min: outer.length > 0 ? Infinity : 0, max: 0 };
  for (const scope of outer) {
    const bounds = boundsIn(repeat, scope, evaluator);
    total = addBounds(total, bounds);
    each = { min: Math.min(each.min, bounds.min), max: Math.max(each.max, bounds.max) };
  }
  const isProved = outer.every((scope) => evaluator.hasKnownInstances(repeat, scope));
  const instances = (): Scope[] => outer.flatMap((scope) => evaluator.instancesOf(repeat, scope) ?? []);
  return { instances: isProved ? instances : undefined, each, total: countable(total) };
}

/** In the root scope, the enclosing repeats stand for any of their instances. */
function proveForAnyParent(
  repeat: RepeatRecord,
  parents: Bounds,
  evaluator: Evaluator,
  diagnostics: Diagnostic[],
): Omit<Proof, 'pass'> {
  const { result } = evaluator.attempt(repeat.source);
  // A `when` around it may be there precisely to keep it from being evaluated.
  const needsNoParent = parents.min === 0 && result instanceof EvaluationError && !result.fatal;
  if (needsNoParent && parents.max > 0) diagnostics.push({ ...explainFailure(repeat, result), severity: 'warning' });
  const each = needsNoParent || parents.max === 0 ? exactly(0) : boundsIn(repeat, evaluator.root, evaluator);
  return { instances: undefined, each, total: countable(multiplyBounds(parents, each)) };
}

function boundsIn(repeat: RepeatRecord, scope: Scope, evaluator: Evaluator): Bounds {
  const { min, max } = countable(evaluator.countBounds(repeat, scope));
  if (repeat.max !== undefined && min > repeat.max) {
    throw new EvaluationError(`It has ${min < max ? 'at least ' : ''}${min} instances, and its max is ${repeat.max}.`, {
      redacted: `It has more instances than its max of ${repeat.max}.`,
      fix: 'Raise max, or give it fewer.',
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
