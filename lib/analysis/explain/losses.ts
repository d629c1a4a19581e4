import { isFileSite, type Site } from '../../diagnostics/site';
import { SHAPE } from '../../expr/flow/demand';
import { isNull, type Expr } from '../../expr/syntax/node';
import { isSequence } from '../../expr/values';
import type { Value } from '../../expr/values/value';
import type { Explanation, UnknownShape } from '../../manifest/insight';
import { isRepeat } from '../vertex';
import { Rank } from '../waits/causes';
import type { Tracer } from '../waits/tracer';
import type { Step, Subject } from '../waits/trail';
import { describe } from './describe';
import { HCL, PROGRAM, type Wording } from './wording';

/** A step with the line that it is on. */
interface Place {
  readonly step: Step;
  readonly site: Site | undefined;
}

/** What a step does to a shape, and the change that would keep it. */
interface Finding {
  readonly reason: string;
  readonly remedy?: string | undefined;
}

const MOST_REPORTED = 5;
const USE_INPUTS = 'Call the function on the arguments that you gave the resources, not on their computed attributes.';
const DECIDE_EARLY = 'Compute the count from a variable, or from the arguments that you gave the resources.';
const DEDUPLICATES = { reason: 'of unknown values, any two of which may be equal', remedy: USE_INPUTS };

/** The functions that lose the length of a collection even where it was known. */
const OF_COLLECTIONS = new Map<string, Finding>([
  ...['distinct', 'toset', 'setunion', 'setintersection', 'setsubtract'].map((name) => [name, DEDUPLICATES] as const),
  ['compact', { reason: 'of unknown strings, any of which may be empty', remedy: USE_INPUTS }],
  ['flatten', { reason: 'of unknown values, any of which may be a list' }],
]);
const OF_OTHERS = new Map<string, Finding>([
  ['split', { reason: 'of an unknown string, which may hold the separator any number of times' }],
  ...['jsondecode', 'yamldecode', 'csvdecode'].map((name) => [name, { reason: 'of an unknown document' }] as const),
  ['regexall', { reason: 'of an unknown string, which may match any number of times' }],
  ['try', { reason: 'of a value that is partly unknown, and so may yet fail' }],
]);

const isLate = ({ rank }: Step): boolean => rank === Rank.apply;
const isCount = ({ subject }: Step): boolean => isRepeat(subject);
const isOrigin = (step: Step): boolean => describe(step).origin !== undefined;
const nameOfOrigin = (step: Step | undefined): string | undefined => step && describe(step).name;
const isCallOf = (name: string, subject: Subject | undefined): subject is Expr & { kind: 'call' } =>
  subject?.kind === 'call' && subject.name === name;
const below = ({ site }: Pick<Place, 'site'>, step: Step): Place => ({ step, site: describe(step).site ?? site });
/** A remedy is in the language of the line that it changes. */
const wordingAt = (site: Site | undefined): Wording => (isFileSite(site) ? HCL : PROGRAM);

/** Finds where late counts lose their shape. A count must be asked about after those that it reads. */
export class UnknownShapeFinder {
  private readonly found = new Map<Step, readonly UnknownShape[]>();

  constructor(
    private readonly tracer: Tracer,
    private readonly valueOf: (expr: Expr) => Value | undefined,
  ) {}

  of(count: Step): Pick<Explanation, 'lost' | 'hasMoreLosses'> {
    const all = this.allOf(count);
    if (all.length === 0) return {};
    return { lost: all.slice(0, MOST_REPORTED), ...(all.length > MOST_REPORTED && { hasMoreLosses: true }) };
  }

  /** One for each late collection that is counted, and for each late value that is used as it is. */
  private allOf(count: Step): readonly UnknownShape[] {
    const earlier = this.found.get(count);
    if (earlier) return earlier;
    this.found.set(count, []);
    const unknownShapes = new Map<string, UnknownShape>();
    const seen = new Set<Step>();
    const places: Place[] = [below({ site: undefined }, count)];
    const tested: [subject: Subject, unknownShape: UnknownShape][] = [];
    for (const place of places) {
      for (const { step } of place.step.needs) {
        if (!isLate(step) || seen.has(step)) continue;
        seen.add(step);
        const next = below(place, step);
        const test = this.atNullTest(next);
        if (test) {
          tested.push([test.subject, test.unknownShape]);
          continue;
        }
        const ends = this.unknownShapesAt(next, place);
        if (!ends) places.push(next);
        for (const unknownShape of ends ?? []) unknownShapes.set(JSON.stringify(unknownShape), unknownShape);
      }
      if (unknownShapes.size > MOST_REPORTED) break;
    }
    // Where the value is needed too, its own remedy settles the test.
    const needed = new Set([...seen].map(({ subject }) => subject));
    for (const [subject, unknownShape] of tested)
      if (!needed.has(subject)) unknownShapes.set(JSON.stringify(unknownShape), unknownShape);
    const all = [...unknownShapes.values()].slice(0, MOST_REPORTED + 1);
    this.found.set(count, all);
    return all;
  }

  private unknownShapesAt(place: Place, { step: consumer, site: usedAt }: Place): readonly UnknownShape[] | undefined {
    const { step, site } = place;
    if (isCount(step)) return this.allOf(step);
    if (consumer.subject.kind === 'forEach') return this.traceShape(place, wordingAt(usedAt).chooseKeys, false);
    if (isCallOf('length', consumer.subject))
      return this.traceShape(place, wordingAt(usedAt).stateLength(nameOf(place), usedAt?.source), true);
    if (!isOrigin(step)) return undefined;
    const { reason, remedy = DECIDE_EARLY } = this.atOrigin(step);
    return [{ source: site?.source, reason, remedy }];
  }

  /**
   * Follows the shape of a collection back to the step that had a shape to lose, or to an attribute that never had one.
   * That step's own remedy is offered only if nothing else on the way would still be late. `sure` works regardless.
   */
  private traceShape(start: Place, sure: string, isLengthEnough: boolean): readonly UnknownShape[] {
    const seen = new Set<Step>();
    let [place, isSole] = [start, true];
    let lossy: Place | undefined;
    while (!isOrigin(place.step) && !isCount(place.step) && !seen.has(place.step)) {
      seen.add(place.step);
      const { carriers, needsValues } = this.inputsOf(place.step);
      const [next] = carriers;
      if (!next) break;
      if (needsValues || isCallOf('flatten', place.step.subject)) lossy = place;
      isSole &&= !needsValues && carriers.length === 1;
      place = below(place, next);
    }
    if (isCount(place.step) && isSole && !lossy) return this.allOf(place.step);
    // Only flatten() asks for a type, and so it is what cannot do without the value.
    const isFlattened = place.step.demand.extent === 'type' && isOrigin(place.step);
    const { step, site } = lossy && (isFlattened || isCount(place.step)) ? lossy : place;
    const { reason, remedy } = isOrigin(step) ? this.atOrigin(step) : this.atStep(step, wordingAt(site));
    const isEnough = isFlattened ? lossy?.step === start.step || isSole : isSole;
    return [
      { source: site?.source, reason, remedy: remedy && isEnough && isLengthEnough ? `${remedy} ${sure}` : sure },
    ];
  }

  /** The late inputs whose shape the step passes on, and whether it needs late values besides. */
  private inputsOf({ subject: expr, needs }: Step): { carriers: Step[]; needsValues: boolean } {
    const late = needs.filter(({ step }) => isLate(step));
    const carries = ({ step, supplies }: Step['needs'][number]): boolean => supplies || step.demand.extent === 'shape';
    const collections = expr.kind === 'call' && OF_COLLECTIONS.has(expr.name) && !expr.spread ? expr.args : [];
    const joined = isCallOf('split', expr) ? makerOf(needs.at(-1)?.step) : undefined;
    const shapes = (isCallOf('join', joined?.subject) ? joined.subject.args.slice(1) : collections)
      .map((collection) => this.tracer.stepAt(collection, SHAPE))
      .filter(isLate);
    const carriers = shapes.length > 0 ? shapes : late.filter(carries).map(({ step }) => step);
    return { carriers, needsValues: !late.every(carries) || (shapes.length > 0 && isCallOf('flatten', expr)) };
  }

  /** A test for null needs so little of a value that a claim can settle it. */
  private atNullTest(place: Place): { subject: Subject; unknownShape: UnknownShape } | undefined {
    const { subject: expr, needs } = place.step;
    const { ruleOutNull } = wordingAt(place.site);
    if (!ruleOutNull || expr.kind !== 'operation' || !expr.operands.some(isNull)) return undefined;
    const subject = needs.map(({ step }) => step).find(isLate);
    if (!subject) return undefined;
    const origin = isOrigin(subject) ? subject : originBelow(subject);
    const unknownShape = {
      source: place.site?.source,
      reason: `the test for null needs ${nameOfOrigin(origin) ?? 'an unknown value'}`,
      remedy: `${ruleOutNull(nameOf(below(place, subject)), place.site?.source)} If it may be null, test the arguments that you gave the resources instead.`,
    };
    return { subject: subject.subject, unknownShape };
  }

  private atOrigin(step: Step): Finding {
    const { name, origin, site } = describe(step);
    if (origin === 'module') {
      const isRead = step.causes.some((cause) => cause.kind === 'apply' && cause.block.call?.module);
      const what = isRead
        ? 'not an output of the copy of the module that Stagecraft read'
        : 'an output of a module that could not be read';
      return { reason: `${name} is ${what}, and so counts as late` };
    }
    if (origin === 'resource') return { reason: `only the provider knows ${name}` };
    const awaited = nameOfOrigin(originBelow(step)) ?? 'a resource';
    return {
      reason: `${name} is read only after apply, since it needs ${awaited}`,
      remedy: wordingAt(site).freeDataSource,
    };
  }

  private atStep(step: Step, wording: Wording): Finding {
    const { subject: expr } = step;
    const { name } = describe(step);
    if (isCount(step)) return { reason: `it is made from ${name}, which is late` };
    const origin = nameOfOrigin(originBelow(step)) ?? 'an unknown value';
    if (expr.kind === 'for' && step.needs.some((need) => need.step.subject === expr.condition && isLate(need.step))) {
      return {
        reason: `${wording.filter} by a test that needs ${origin}`,
        remedy: expr.key ? undefined : 'Test the arguments that you gave the resources, not their computed attributes.',
      };
    }
    if (expr.kind === 'for' || expr.kind === 'object') return { reason: `the keys are made from ${origin}` };
    if (expr.kind === 'conditional') {
      let test = step.needs[0]?.step;
      while (test?.subject.kind === 'operation' && test.subject.operator === '!') test = test.needs[0]?.step;
      const remedy = test && this.atNullTest(below({ site: expr.site }, test))?.unknownShape.remedy;
      return { reason: `the choice between two collections needs ${origin}`, remedy };
    }
    if (expr.kind === 'reference') {
      return { reason: `${name} needs the value of ${origin}, since a set merges equal items` };
    }
    const known = expr.kind === 'call' ? (OF_COLLECTIONS.get(expr.name) ?? OF_OTHERS.get(expr.name)) : undefined;
    if (expr.kind !== 'call' || !known) return { reason: `${name ?? 'this step'} needs the value of ${origin}` };
    const input = makerOf(step.needs.at(-1)?.step)?.subject;
    if (expr.name === 'split' && isCallOf('join', input))
      return this.atSplitOfJoin(wording, expr.args[0], input.args[0]);
    const remedy =
      expr.name === 'flatten' && this.holdsOnlyLists(expr.args[0])
        ? wording.flattenOnce
        : expr.name === 'jsondecode' && isCallOf('jsonencode', input) && this.hasShape(input.args[0])
          ? 'Pass the value itself instead of its JSON.'
          : known.remedy;
    return { reason: `${expr.name}() ${known.reason}`, remedy };
  }

  private atSplitOfJoin(wording: Wording, ...separators: (Expr | undefined)[]): Finding {
    const [cut, glue] = separators.map((separator) => separator && this.valueOf(separator));
    const shared = cut?.kind === 'string' && glue?.kind === 'string' && cut.value === glue.value ? cut.value : '';
    // A longer separator can form across two items, though neither holds it.
    const claim = shared.length === 1 ? wording.excludeSeparator : undefined;
    return {
      reason: 'split() of a joined string, whose unknown items may hold the separator',
      remedy: shared ? ['Pass the list itself instead of joining it.', claim ?? []].flat().join(' ') : undefined,
    };
  }

  private hasShape(expr: Expr | undefined): boolean {
    return expr !== undefined && !isLate(this.tracer.stepAt(expr, SHAPE));
  }

  private holdsOnlyLists(expr: Expr | undefined): boolean {
    const value = expr && this.valueOf(expr);
    return value !== undefined && isSequence(value) && value.items.every(isSequence);
  }
}

/** Past the names that only stand for a value, such as locals and a module's inputs. */
function makerOf(start: Step | undefined): Step | undefined {
  const passed = new Set([start]);
  let maker = start;
  for (maker of passed) {
    const isName =
      maker?.subject.kind === 'reference' || (maker?.subject.kind === 'template' && maker.needs.length === 1);
    if (maker && isName && !isOrigin(maker) && maker.needs.length === 1) passed.add(maker.needs[0]?.step);
  }
  return maker;
}

const decidingStep = ({ needs, rank }: Step): Step | undefined => needs.find(({ step }) => step.rank === rank)?.step;

function originBelow(start: Step): Step | undefined {
  const passed = new Set([decidingStep(start)]);
  for (const step of passed) {
    if (!step || isOrigin(step)) return step;
    passed.add(decidingStep(step));
  }
  return undefined;
}

/** How a remedy points at what is counted or tested. */
function nameOf({ step, site }: Place): string | undefined {
  const [{ subject: expr }, { name }, source] = [step, describe(step), site?.source];
  if (expr.kind === 'reference') return name;
  const isNamed = name !== undefined && (expr.kind === 'call' || name.endsWith('()'));
  return isNamed ? `the result of ${name}${source ? ` at ${source}` : ''}` : undefined;
}
