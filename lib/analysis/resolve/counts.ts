import type { Diagnostic } from '../../diagnostics/diagnostic';
import { SHAPE } from '../../expr/flow/demand';
import type { Expr } from '../../expr/syntax/node';
import { EvaluationError, inHclWords } from '../../expr/values/evaluation-error';
import type { Known } from '../../manifest/manifest';
import type { RepeatRecord } from '../../program/program';
import type { LinkedStack } from '../link';
import { distinctCauses, labelsOf, type Cause } from '../waits/causes';
import { secretIn } from '../waits/secrets';
import type { Settled, Tracer } from '../waits/tracer';
import { causesOf } from '../waits/trail';
import { entriesOf, generalFamily } from './entries';
import { keysFromIds, neverKnown, secretKeys, troubleInModule } from './messages';
import { NO_PROOF, type Proof, type Proofs } from './prove';

/** Of a construct, the proof that it extends is the one that may be emitted, and so rests on no module. */
export interface Count extends Proof, Settled {
  readonly known: Known;
  /** The pass that settled it, from 1. */
  readonly pass: number;
  /** All that is known of it, from modules too, and from the variables if they were given. */
  readonly size: Proof;
  /** The number, or for a `forEach` the map, as the user wrote it. `planned` has it in the form that the engine knows earliest. */
  readonly original: Expr;
  /** What decides it in each instance of the enclosing repeat. `causes` also has what decides the enclosing repeats. */
  readonly ownCauses: readonly Cause[];
}

/** What three evaluators prove, each of which knows more than the one before. With nothing more to know, two are the same. */
export interface Provers {
  /** Reads no module: the engine may install another version than the one that was read, and a wrong count destroys things. */
  readonly withoutModules: Proofs;
  /** Reads modules and files, and holds in every run. */
  readonly withModules: Proofs;
  /** Also has the variables of one run. */
  readonly withVariables: Proofs;
}

/** Classifies the repeats of one stack. Each must come after those that it reads. */
export class Counts {
  constructor(
    private readonly stack: LinkedStack,
    private readonly provers: Provers,
    private readonly tracer: Tracer,
    private readonly residualOf: (expr: Expr) => Expr,
    private readonly diagnostics: Diagnostic[],
  ) {}

  ofConstruct(repeat: RepeatRecord, proof: Proof, pass: number, inherited: readonly Cause[]): Count {
    const { tracer, diagnostics } = this;
    const { source } = repeat;
    let original = source;
    if (repeat.kind === 'forEach') {
      const family = generalFamily(source, this.provers.withoutModules.evaluator);
      original = entriesOf(source, family);
      // Where it may be a map, its values may be secret.
      const secret = secretIn(family ? original : source, SHAPE, 'constructs');
      if (secret) diagnostics.push(secretKeys(repeat, secret));
    }
    const asWritten = { ...proof, pass, original, planned: original, residual: original };
    if (proof.instances) return { ...asWritten, known: 'synth', size: proof, ownCauses: [], causes: [] };
    if (this.stack.cyclic.has(repeat)) return { ...asWritten, known: 'plan', size: proof, ownCauses: [], causes: [] };

    const lateness = (expr: Expr): number => labelsOf(tracer.causesOf(expr, SHAPE), 'apply').length;
    const before = lateness(original);
    const residual = before > 0 ? this.residualOf(original) : original;
    const planned = residual !== original && lateness(residual) < before ? residual : original;
    const ownCauses = tracer.causesOf(planned, SHAPE);
    const never = ownCauses.find((cause) => cause.kind === 'never');
    if (never) diagnostics.push(neverKnown(`The ${repeat.kind} "${repeat.path}"`, repeat, never));
    const fresh = ownCauses.filter((cause) => !inherited.some(({ label }) => label === cause.label));
    if (repeat.kind === 'forEach') diagnostics.push(...keysFromIds(repeat, fresh));
    // The error has been reported, and would be again by each reader.
    const causes = distinctCauses([...inherited, ...ownCauses]).filter((cause) => cause.kind !== 'never');
    return { ...asWritten, planned, residual, ownCauses, ...this.classOf(repeat, causes) };
  }

  ofHcl(repeat: RepeatRecord, inherited: readonly Cause[]): Count {
    const { source, parent } = repeat;
    const asWritten = { original: source, planned: source, residual: source };
    const cycle = this.stack.cyclic.get(repeat);
    // The engine never evaluates a count in a module that has no instance.
    const isEvaluated = cycle !== undefined || !parent || this.proofOf(parent, 'withVariables').total.max > 0;
    const step = cycle === undefined && isEvaluated ? this.tracer.stepAt(source, SHAPE) : undefined;
    const note = cycle ?? (isEvaluated ? this.refusalOf(repeat) : undefined);
    const traced = step ? causesOf(step) : [];
    const ownCauses: Cause[] = note === undefined ? traced : [{ kind: 'refused', label: repeat.path, note }];
    const pass = 1 + Math.max(step?.repeats ?? 0, parent ? this.tracer.stepAt(parent, SHAPE).repeats : 0);
    const causes = distinctCauses([...inherited, ...ownCauses]);
    if (this.stack.language === 'constructs' && cycle === undefined)
      this.diagnostics.push(...troubleInModule(repeat, ownCauses));
    if (note !== undefined)
      return { ...NO_PROOF, ...asWritten, pass, known: 'plan', size: NO_PROOF, ownCauses, causes };
    const classified = this.classOf(repeat, causes);
    // With no instance in any instance of its module, it has none however many those turn out to be.
    const isOff = ownCauses.length === 0 && this.proofOf(repeat, 'withModules').total.max === 0;
    return { ...classified.size, ...asWritten, pass, ownCauses, ...classified, ...(isOff && { known: 'synth' }) };
  }

  private classOf(repeat: RepeatRecord, causes: readonly Cause[]): Pick<Count, 'known' | 'size' | 'causes'> {
    const size = this.proofOf(repeat, 'withVariables');
    const kinds = new Set(causes.map(({ kind }) => kind));
    if (kinds.has('apply') || kinds.has('never')) return { known: 'apply', size, causes };
    if (kinds.has('upstream')) return { known: 'upstream', size, causes };
    const isProved = !kinds.has('refused') && this.proofOf(repeat, 'withModules').instances !== undefined;
    return isProved ? { known: 'synth', size, causes: [] } : { known: 'plan', size, causes };
  }

  private proofOf(repeat: RepeatRecord, prover: keyof Provers): Proof {
    const proof = this.provers[prover].of(repeat);
    return proof instanceof EvaluationError ? NO_PROOF : proof;
  }

  /** Why the engine would refuse it, if it would. A value may be a secret, so none is shown. */
  private refusalOf(repeat: RepeatRecord): string | undefined {
    const subject = `the ${repeat.kind === 'forEach' ? 'for_each' : 'count'} of ${repeat.owner?.address ?? ''}`;
    const proof = this.provers.withVariables.of(repeat);
    if (proof instanceof EvaluationError) {
      const step = proof.node?.site?.source;
      const place = step !== undefined && step !== repeat.site.source ? `, because of ${step}` : '';
      if (proof.limit) return `Stagecraft does not compute ${subject}, though the engine may. ${proof.redacted}`;
      return `The engine refuses ${subject}, which cannot be computed${place}. ${inHclWords(`${proof.redacted} ${proof.fix}`)}`;
    }
    const secret = repeat.kind === 'forEach' ? secretIn(repeat.source, SHAPE, 'hcl') : undefined;
    return (
      secret &&
      `The engine refuses ${subject}, whose keys are made from ${secret} and so are secret. If they may be shown, use nonsensitive().`
    );
  }
}
