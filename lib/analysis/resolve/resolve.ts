import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Evaluator } from '../../expr/eval/evaluate';
import { WHOLE } from '../../expr/flow/demand';
import { EvaluationError } from '../../expr/values/evaluation-error';
import type { BlockRecord, ImportRecord, OutputRecord, RepeatRecord, StackRecord } from '../../program/program';
import { isConstruct } from '../../program/records';
import type { LinkedProgram, LinkedStack } from '../link';
import { ProgramValues, evaluatorWithoutModules, type AnalysisOptions } from '../values';
import { isBlock, isRepeat } from '../vertex';
import type { Cause } from '../waits/causes';
import { secretIn } from '../waits/secrets';
import { Tracer } from '../waits/tracer';
import { checkArguments } from './arguments';
import { Counts, type Count, type Provers } from './counts';
import { neverKnown, secretImportId } from './messages';
import { Proofs, provePassAfterPass } from './prove';
import { residuals } from './residual';

export interface ResolvedProgram extends LinkedProgram {
  /** Those inside modules too. */
  readonly counts: ReadonlyMap<RepeatRecord, Count>;
  /** The engine must know the id of an import while planning, as it must a count. */
  readonly importCauses: ReadonlyMap<BlockRecord | ImportRecord, readonly Cause[]>;
  readonly secretOutputs: ReadonlySet<OutputRecord>;
  /** The blocks that fail in any instance, but may have none. */
  readonly failingIfInstantiated: ReadonlySet<BlockRecord>;
  /** Holds the scopes of the constructs' proved instances. */
  readonly evaluator: Evaluator;
  readonly provers: Provers;
  readonly tracers: ReadonlyMap<StackRecord, Tracer>;
}

export interface ResolveOptions extends AnalysisOptions {
  /** As for the tracer. */
  readonly isConservative?: boolean;
}

/** Proves the counts that can be proved, and finds what each of the others waits for. */
export function resolve(program: LinkedProgram, options: ResolveOptions = {}): ResolvedProgram {
  const diagnostics = [...program.diagnostics];
  const provers = proversFor(program, options);
  const { evaluator } = provers.withoutModules;
  const written = program.stacks
    .flatMap(({ repeats }) => repeats)
    .filter((one) => isConstruct(one) && !program.broken.has(one));
  const passes = provePassAfterPass(written, provers.withoutModules, diagnostics);

  const counts = new Map<RepeatRecord, Count>();
  const importCauses = new Map<BlockRecord | ImportRecord, readonly Cause[]>();
  const secretOutputs = new Set<OutputRecord>();
  const tracers = new Map<StackRecord, Tracer>();

  function resolveStack(stack: LinkedStack): void {
    const settled = (repeat: RepeatRecord): Count | undefined => counts.get(repeat);
    const tracer = new Tracer(stack, {
      evaluator: provers.withVariables.evaluator,
      settled,
      isConservative: options.isConservative,
    });
    const classifier = new Counts(stack, provers, tracer, residuals(evaluator, tracer), diagnostics);
    tracers.set(stack.record, tracer);
    stack.order.forEach((vertex) => {
      if (isRepeat(vertex)) {
        const inherited = (vertex.parent && counts.get(vertex.parent)?.causes) ?? [];
        const pass = passes.get(vertex);
        const proof = pass === undefined ? undefined : provers.withoutModules.of(vertex);
        if (!isConstruct(vertex)) counts.set(vertex, classifier.ofHcl(vertex, inherited));
        else if (pass && proof && !(proof instanceof EvaluationError))
          counts.set(vertex, classifier.ofConstruct(vertex, proof, pass, inherited));
      } else if (vertex.kind === 'import') {
        if (!stack.cyclic.has(vertex)) importCauses.set(vertex, tracer.causesOf(vertex.id, WHOLE));
      } else if (isBlock(vertex) && vertex.options.importId) {
        const causes = tracer.causesOf(vertex.options.importId, WHOLE);
        const secret = secretIn(vertex.options.importId, WHOLE, 'constructs');
        for (const cause of causes)
          if (cause.kind === 'never') diagnostics.push(neverKnown(`The importId of "${vertex.path}"`, vertex, cause));
        if (secret) diagnostics.push(secretImportId(vertex, secret));
        importCauses.set(vertex, causes);
      }
    });
    if (stack.language === 'constructs')
      for (const output of stack.outputs) checkOutput(output, secretOutputs, diagnostics);
  }

  program.stacks.forEach(resolveStack);
  const failingIfInstantiated = checkArguments(
    program.stacks.filter(({ language }) => language === 'constructs'),
    counts,
    evaluator,
    diagnostics,
  );
  return {
    ...program,
    diagnostics,
    failingIfInstantiated,
    counts,
    importCauses,
    secretOutputs,
    evaluator,
    provers,
    tracers,
  };
}

function proversFor(program: LinkedProgram, circumstances: AnalysisOptions): Provers {
  const proofsIn = (given: AnalysisOptions): Proofs => new Proofs(new ProgramValues(program, given).evaluator);
  const withoutModules = new Proofs(evaluatorWithoutModules(circumstances));
  const hasHcl = program.stacks.some(({ modules }) => modules.some(({ language }) => language === 'hcl'));
  const withModules = hasHcl
    ? proofsIn({ files: circumstances.files, hasStandIn: circumstances.hasStandIn })
    : withoutModules;
  return {
    withoutModules,
    withModules,
    withVariables: circumstances.variables ? proofsIn(circumstances) : withModules,
  };
}

function checkOutput(output: OutputRecord, secretOutputs: Set<OutputRecord>, diagnostics: Diagnostic[]): void {
  const secret = secretIn(output.value, WHOLE, 'constructs');
  if (secret) secretOutputs.add(output);
  if (!secret || output.sensitive !== false) return;
  const message = `The output "${output.name}" says sensitive: false, but is made from the secret ${secret}.`;
  diagnostics.push(error(output.site, message, 'Remove that, or wrap the value in Fn.nonsensitive() to show it.'));
}
