import { error, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { SHAPE, WHOLE } from '../../expr/flow/demand';
import { Evaluator } from '../../expr/eval/evaluate';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { unknown } from '../../expr/values';
import type { Known } from '../../manifest/manifest';
import type { BlockRecord } from '../../frontend/constructs/block';
import type { OutputRecord } from '../../frontend/constructs/output';
import type { RepeatRecord } from '../../frontend/constructs/repeat';
import { isBlock, isRepeat, type LinkedProgram, type LinkedStack } from '../link';
import { pathOf } from '../../program/program';
import { checkArguments } from './arguments';
import { distinctCauses, Tracer, type Cause, type Finding, type Settled } from './causes';
import { delaysOf } from './delays';
import { entriesOf, generalFamily } from './entries';
import { proveCounts, type Proof } from './prove';
import { residuals } from './residual';

export interface Count extends Proof {
  readonly known: Known;
  /** The number, or for a `forEach` the map, as the user wrote it. */
  readonly original: Expr;
  /** The same, in the form that the engine knows earliest. */
  readonly planned: Expr;
  /** What decides it in each instance of the enclosing repeat. */
  readonly ownCauses: readonly Cause[];
  /** Those, and what decides the enclosing repeats. */
  readonly causes: readonly Cause[];
}

export interface ResolvedProgram extends LinkedProgram {
  readonly counts: ReadonlyMap<RepeatRecord, Count>;
  /** The engine must know an `importId` while planning, as it must a count. */
  readonly importCauses: ReadonlyMap<BlockRecord, readonly Cause[]>;
  readonly secretOutputs: ReadonlySet<OutputRecord>;
  /** The blocks that fail in any instance, but may have none. */
  readonly doomed: ReadonlySet<BlockRecord>;
  /** Holds the scopes of the proved instances. */
  readonly evaluator: Evaluator;
}

const LOOKS_LIKE_AN_ID = /[._](id|arn)s?$/;

/** Proves the counts that can be proved, and finds what each of the others waits for. */
export function resolve(program: LinkedProgram): ResolvedProgram {
  const diagnostics = [...program.diagnostics];
  const evaluator = new Evaluator({ reference: (node) => unknown(node.type) });
  const repeats = program.stacks.flatMap((stack) => stack.repeats).filter((repeat) => !program.broken.has(repeat));
  const proofs = proveCounts(repeats, evaluator, diagnostics);

  const counts = new Map<RepeatRecord, Count>();
  const delays = new Map<BlockRecord, Finding>();
  const importCauses = new Map<BlockRecord, readonly Cause[]>();
  const secretOutputs = new Set<OutputRecord>();
  const settled: Settled = {
    keysOf: (repeat) => counts.get(repeat)?.causes ?? [],
    entriesOf: (repeat) => counts.get(repeat)?.planned ?? repeat.source,
    delaysOf: (block) => delays.get(block),
  };

  function resolveStack(stack: LinkedStack): void {
    const tracer = new Tracer(stack.record, settled);
    const tools = { evaluator, tracer, diagnostics, residualOf: residuals(evaluator, tracer) };
    for (const vertex of stack.order) {
      if (isRepeat(vertex)) {
        const proof = proofs.get(vertex);
        const inherited = vertex.parent ? settled.keysOf(vertex.parent) : [];
        if (proof) counts.set(vertex, classify(vertex, proof, inherited, tools));
      } else if (isBlock(vertex) && vertex.kind === 'data') {
        delays.set(vertex, delaysOf(vertex, stack, tracer, vertex.repeat ? settled.keysOf(vertex.repeat) : []));
      } else if (isBlock(vertex) && vertex.options.importId) {
        const causes = tracer.causesOf(vertex.options.importId, WHOLE);
        checkImport(vertex, causes, diagnostics);
        importCauses.set(vertex, causes);
      }
    }
    for (const output of stack.outputs) {
      const [secret] = has(output.value, Trait.sensitive) ? secretsIn(tracer.causesOf(output.value, WHOLE)) : [];
      if (secret) secretOutputs.add(output);
      if (!secret || output.sensitive !== false) continue;
      const message = `The output "${output.name}" says sensitive: false, but is made from the secret ${secret.label}.`;
      diagnostics.push(error(output.site, message, 'Remove that, or wrap the value in Fn.nonsensitive() to show it.'));
    }
  }

  program.stacks.forEach(resolveStack);
  const doomed = checkArguments(program.stacks, counts, evaluator, diagnostics);
  return { ...program, diagnostics, doomed, counts, importCauses, secretOutputs, evaluator };
}

interface Tools {
  readonly evaluator: Evaluator;
  readonly tracer: Tracer;
  readonly diagnostics: Diagnostic[];
  readonly residualOf: (expr: Expr) => Expr;
}

function classify(repeat: RepeatRecord, proof: Proof, inherited: readonly Cause[], tools: Tools): Count {
  const { evaluator, tracer, diagnostics, residualOf } = tools;
  const { source } = repeat;
  let original = source;
  if (repeat.kind === 'forEach') {
    const family = generalFamily(source, evaluator);
    original = entriesOf(source, family);
    // Where it may be a map, its values may be secret.
    const [secret] = has(source, Trait.sensitive) ? secretsIn(tracer.causesOf(family ? original : source, SHAPE)) : [];
    if (secret) diagnostics.push(secretKeys(repeat, secret));
  }
  if (proof.instances) return { ...proof, known: 'synth', original, planned: original, ownCauses: [], causes: [] };

  const lateness = (expr: Expr): number => tracer.causesOf(expr, SHAPE).filter(({ kind }) => kind === 'apply').length;
  const asWritten = lateness(original);
  const residual = asWritten > 0 ? residualOf(original) : original;
  const planned = residual !== original && lateness(residual) < asWritten ? residual : original;
  const ownCauses = tracer.nearestCausesOf(planned, SHAPE).filter((cause) => cause.kind !== 'secret');

  const never = ownCauses.find((cause) => cause.kind === 'never');
  if (never) diagnostics.push(neverKnown(`The ${repeat.kind} "${pathOf(repeat)}"`, repeat, never));
  const fresh = ownCauses.filter((cause) => !inherited.some(({ label }) => label === cause.label));
  if (repeat.kind === 'forEach') diagnostics.push(...keysFromIds(repeat, fresh));
  const causes = distinctCauses([...inherited, ...ownCauses]).filter((cause) => cause.kind !== 'never');
  const known = (['apply', 'upstream'] as const).find((kind) => causes.some((cause) => cause.kind === kind)) ?? 'plan';
  return { ...proof, known, original, planned, ownCauses, causes };
}

const secretsIn = (causes: readonly Cause[]): Cause[] => causes.filter((cause) => cause.kind === 'secret');

function checkImport(block: BlockRecord, causes: readonly Cause[], diagnostics: Diagnostic[]): void {
  const subject = `The importId of "${pathOf(block)}"`;
  for (const cause of causes) {
    if (cause.kind === 'never') diagnostics.push(neverKnown(subject, block, cause));
    if (cause.kind !== 'secret') continue;
    const message = `${subject} is made from the secret ${cause.label}, and the engine shows it in every plan.`;
    diagnostics.push(error(block.site, message, 'If it may be shown, wrap it in Fn.nonsensitive().'));
  }
}

function secretKeys(repeat: RepeatRecord, secret: Cause): Diagnostic {
  return error(
    repeat.site,
    `The keys of the forEach "${pathOf(repeat)}" are made from the sensitive value ${secret.label}. Keys become addresses, which every plan shows.`,
    'Key it by names that are not secret, with the secrets as values: { admin: password }. If the keys may be shown, use Fn.nonsensitive().',
  );
}

function neverKnown(subject: string, owner: RepeatRecord | BlockRecord, cause: Cause & { kind: 'never' }): Diagnostic {
  const call = cause.site?.source;
  return error(
    owner.site,
    `${subject} can never be known: it depends on ${cause.label}, which has a new, unknown value at every plan.`,
    'Use Fn.plantimestamp() or a Variable, or keep the value in a resource that does not change, such as random_id or time_static.',
    call && call !== owner.site.source ? [`${call}  calls ${cause.label}`] : undefined,
  );
}

function keysFromIds(repeat: RepeatRecord, causes: readonly Cause[]): Diagnostic[] {
  const id = causes.find((cause) => cause.kind === 'apply' && LOOKS_LIKE_AN_ID.test(cause.label));
  if (!id) return [];
  const message = `The keys of the forEach "${pathOf(repeat)}" are made from ${id.label}. That costs a stage, and whenever the id changes, the instance is destroyed and another is created at a new address.`;
  const fix =
    "Key it by names that you choose, with the ids as values: forEach(scope, id, { web: web.id, db: db.id }, ...), or pass { key: (item) => item.get('name') }.";
  return [warning(repeat.site, message, fix)];
}
