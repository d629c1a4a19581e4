import { isFileSite, type Site } from '../../diagnostics/site';
import type { Expr, Reference } from '../../expr/syntax/node';
import type { RepeatRecord } from '../../program/program';
import { declarationOf, labelOf, namedValueOf, repeatReadBy } from '../../program/records';
import { isRepeat } from '../vertex';
import type { Step } from '../waits/trail';
import { HCL, nameOfStep, PROGRAM } from './wording';

/** How a step is shown. */
export interface Description {
  /** Nothing, if it is not a step of the user's. */
  readonly name?: string | undefined;
  /** Without it, the step is on the line of the one that uses it. */
  readonly site?: Site | undefined;
  /** Set where a value comes from, rather than being made from others. */
  readonly origin?: 'resource' | 'module' | 'data' | undefined;
}

const KEYWORDS = { count: 'count', forEach: 'for_each', when: 'enabled' } as const;
/** These have no line of their own, but are the user's all the same. */
const WRITTEN_OUT = new Set<Expr['kind']>(['literal', 'tuple', 'object']);

export const keywordOf = ({ kind }: RepeatRecord): string => KEYWORDS[kind];

export function describe(step: Step): Description {
  const { subject, demand } = step;
  if (isRepeat(subject)) {
    const name = subject.owner
      ? `${keywordOf(subject)} of ${subject.owner.address}`
      : `${subject.kind} "${subject.path}"`;
    return { name, site: subject.site };
  }
  switch (subject.kind) {
    case 'delay':
      return {};
    case 'settled':
      return { name: subject.cause.label, site: subject.cause.block.site, origin: 'resource' };
    case 'argument': {
      const site = subject.block.argumentSites?.get(subject.name);
      return site ? { name: `the argument ${subject.name} of ${subject.block.address}`, site } : {};
    }
    case 'reference':
      return describeReference(subject, step);
    default: {
      const { kind, site } = subject;
      const repeat = repeatReadBy(subject);
      const what = kind === 'instances' ? 'map() over' : kind === 'bound' ? 'an instance of' : 'the length of';
      if (repeat) return repeat.owner ? {} : { name: `${what} "${repeat.path}"`, site };
      if (isFileSite(site)) return { name: kind === 'index' ? undefined : nameOfStep(subject, HCL), site };
      const isPassedThrough = kind !== 'literal' && demand.path.length > 0;
      return {
        name: site || (WRITTEN_OUT.has(kind) && !isPassedThrough) ? nameOfStep(subject, PROGRAM) : undefined,
        site,
      };
    }
  }
}

function describeReference(node: Reference, { causes: [cause], needs }: Step): Description {
  const [declared, named] = [declarationOf(node.target), namedValueOf(node)];
  if (cause?.kind === 'upstream') return { name: cause.label, site: declared?.site };
  if (named?.kind === 'variable' && named.caller) {
    if (!named.given)
      return { name: named.default ? `the default of ${named.address}` : named.address, site: named.site };
    return {
      name: needs[0]?.supplies === false ? `${named.address}, as a set` : named.address,
      site: named.given.site,
    };
  }
  if (named) return { name: declared ? labelOf(declared, node.attribute) : named.address, site: named.site };
  if (!declared || declared.kind === 'variable') return { name: node.attribute };
  const origin =
    declared.kind === 'data' ? 'data' : cause?.kind !== 'apply' ? undefined : declared.call ? 'module' : 'resource';
  return { name: cause?.label, site: declared.site, origin };
}
