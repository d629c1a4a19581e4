import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { SHAPE } from '../../expr/flow/demand';
import { EvaluationError } from '../../expr/values/evaluation-error';
import type { Repetition } from '../../expr/syntax/node';
import type { Explanation } from '../../manifest/insight';
import { generalValue } from '../../analysis/resolve/entries';
import { Losses } from '../../analysis/why/losses';
import { chainFrom, decidingSteps, Rank, Trail, type Step } from '../../analysis/why/trail';
import { ADDED_UP, HCL } from '../../analysis/why/wording';
import { configurationFiles, textOf } from './folder';
import { framesOf, placeOf, REPEATABLE } from './frames';
import { loadParser, type Parse } from './parser';
import { repeatOf } from './trace';
import { Looks } from './why/looks';
import { nameOfBlock, Names } from './why/names';
import { Prover, type Size } from './why/prover';
import { Refusals } from './why/refusals';

/** Explains the counts of a root as on its first deploy, with no engine, no state and no variables. */
export async function explainRoot(folder: string): Promise<{ explanations: Explanation[]; warnings: Diagnostic[] }> {
  const root = path.resolve(folder);
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory() || configurationFiles(root, true).length === 0) {
    const fix = 'Give --dir the folder in which you would run the engine.';
    throw new StagecraftError([error(undefined, `There is no root module in ${folder}.`, fix)]);
  }
  const [frames, parse] = await Promise.all([framesOf(root, true), loadParser()]);
  const files = new Set(frames.flatMap(({ module }) => configurationFiles(module.directory, true)));
  const misparsed = new Map([...files].map((file) => [file, firstMisparsedLine(file, parse)]));
  const names = new Names(({ file }) => misparsed.get(file) !== undefined);
  const explainer = new Explainer(names);
  const counts = frames.flatMap((frame) =>
    REPEATABLE.flatMap((type) => frame.module.all(type)).flatMap((block) => {
      const repeat = repeatOf(block) && names.repeatAround(frame, block);
      return repeat ? [{ name: nameOfBlock(frame, block), repeat }] : [];
    }),
  );
  const warnings = [...misparsed].flatMap(([file, line]) =>
    line === undefined
      ? []
      : warning(
          placeOf({ file, line }),
          'This could not be parsed, so the counts of this file are left out or not determined.',
          "If the engine's validate accepts it, write it another way.",
        ),
  );
  const absent = frames.flatMap((frame) =>
    frame.module
      .all('module')
      .filter(({ labels }) => !frame.children.has(labels.join()))
      .map((call) =>
        warning(
          placeOf(call),
          `The counts in ${nameOfBlock(frame, call)} are left out, since it is not installed.`,
          "Run the engine's init, or correct its source.",
        ),
      ),
  );
  return {
    explanations: counts.map(({ name, repeat }) => explainer.explain(name, repeat)),
    warnings: [...warnings, ...absent],
  };
}

/** The parser recovers by dropping or regrouping text, so nothing in such a file is trusted. */
function firstMisparsedLine(file: string, parse: Parse): number | undefined {
  let line: number | undefined;
  let node = file.endsWith('.json') ? undefined : parse(textOf(file));
  for (; node?.hasError; node = node.children.find(({ hasError }) => hasError)) line = node.startPosition.row + 1;
  return line;
}

class Explainer {
  private readonly prover: Prover;
  private readonly trail: Trail;
  private readonly losses: Losses;
  private readonly refusals: Refusals;

  constructor(private readonly names: Names) {
    this.prover = new Prover(names);
    const { evaluator } = this.prover;
    const looks = new Looks(names, evaluator);
    this.trail = new Trail((expr, demand) => looks.at(expr, demand));
    this.losses = new Losses(this.trail, HCL, (expr) => generalValue(expr, evaluator));
    this.refusals = new Refusals(names, this.trail, (repeat) => looks.isEmpty(repeat));
  }

  explain(name: string, repeat: Repetition): Explanation {
    const step = this.trail.stepAt(repeat.source, SHAPE);
    const common = { path: name, waitsFor: [], ...chainFrom(step) };
    const refusal = this.refusals.of(repeat.source);
    if (refusal) return { ...common, known: 'undetermined', note: refusal };
    let size: Size;
    try {
      size = this.prover.sizeOf(repeat);
    } catch (failure) {
      if (!(failure instanceof EvaluationError)) throw failure;
      return {
        ...common,
        known: 'undetermined',
        note: `It cannot be computed. ${failure.redacted.replaceAll('Fn.', '')}`,
      };
    }
    const { min, max } = size.total;
    const bounds = size.instances ? { value: min } : { min, ...(Number.isFinite(max) && { max }) };
    const verdict = this.classOf(step, size.instances !== undefined);
    if (verdict.known === 'synth')
      return { ...common, ...bounds, ...verdict, ...(repeat.parent && { note: ADDED_UP }) };
    return { ...common, ...bounds, ...verdict, waitsFor: waitsOf(step) };
  }

  private classOf(step: Step, isProved: boolean): Pick<Explanation, 'known' | 'note' | 'lost'> {
    if (step.rank < Rank.undetermined) return isProved ? { known: 'synth' } : { known: 'plan' };
    if (isProved) {
      const note =
        'It is the same in every run, but the engine may not see that while planning. Write it out, and it will.';
      return { known: 'undetermined', note };
    }
    if (step.rank === Rank.apply) return { known: 'apply', ...this.losses.of(step) };
    if (step.rank === Rank.never) {
      return {
        known: 'never',
        note: 'That is unknown at every plan. Use plantimestamp() or a variable, or keep the value in a resource.',
      };
    }
    const [unread] = endsOf(step);
    const meaning = unread && this.names.meanings.get(unread.expr);
    return {
      known: 'undetermined',
      note: meaning?.kind === 'unreadable' ? meaning.why : `${unread?.name} is not declared.`,
    };
  }
}

/** The steps below that are as late as this one, and that nothing further makes so. */
function endsOf(start: Step): Step[] {
  const steps = new Set([start]);
  for (const step of steps) for (const next of decidingSteps(step)) steps.add(next);
  return [...steps].filter((step) => decidingSteps(step).length === 0);
}

function waitsOf(step: Step): string[] {
  const isAwaited = step.rank === Rank.apply || step.rank === Rank.plan;
  return isAwaited ? [...new Set(endsOf(step).flatMap(({ name }) => name ?? []))] : [];
}
