import uniqBy from 'lodash/uniqBy';
import { ANY, demandKey, SHAPE, WHOLE, within, type Demand } from '../../expr/flow/demand';
import { needsOf } from '../../expr/flow/needs';
import { NEVER_KNOWN } from '../../expr/functions/opaque';
import type { Expr } from '../../expr/syntax/node';
import { constantOf } from './conditions';
import type { Attribute, HclBlock } from './files';
import { addressOf, attributeOf, type HclModule } from './module';

/** One call of a module, or the root. */
export interface Frame {
  readonly module: HclModule;
  /** Such as `module.a.module.b.`, with no keys. */
  readonly prefix: string;
  readonly caller: { readonly frame: Frame; readonly block: HclBlock } | undefined;
  readonly children: Map<string, Frame>;
  /** Of the root: the values of its variables, if they are known. */
  readonly given: Readonly<Record<string, unknown>> | undefined;
}

/** One step from a count towards what it is made from. */
export interface Link {
  readonly file: string;
  readonly line: number;
  readonly text: string;
  readonly previous: Link | undefined;
}

/** A resource that a value is made from, or with no `address` a function that is never known. */
export interface Source {
  readonly address: string | undefined;
  /** Undefined if it may be any. */
  readonly attribute: string | undefined;
  /** Whether any change puts the value off, even a deletion. Then `address` may be a module, for what has left it. */
  readonly isDependency?: boolean;
  /** The instances that were named by a literal key on the way, its own and its modules'. */
  readonly keys: readonly NamedKey[];
  readonly link: Link;
}

export interface NamedKey {
  /** A resource or a module call, with no keys. */
  readonly address: string;
  readonly key: string;
}

interface Visit {
  readonly keys: readonly NamedKey[];
  readonly frame: Frame;
  /** Whose `each` it may read. */
  readonly block: HclBlock | undefined;
  readonly attribute: Attribute;
  readonly label: string;
  readonly demand: Demand;
  /**
   * A data source is not read while a resource that it names has any change. With a condition of its own, or behind a
   * module that it depends on, that goes for all that those use in turn.
   */
  readonly waitsFor?: 'named' | 'all' | undefined;
  readonly previous: Link | undefined;
}

const COMMENT = /("(?:[^"\\\n]|\\.)*")|(?:#|\/\/).*/g;
const LONGEST_TEXT = 100;
const NOT_RESOURCES = new Set(['path', 'terraform', 'tofu', 'self', 'count', 'ephemeral']);

export const repeatOf = (block: HclBlock | undefined): Attribute | undefined =>
  attributeOf(block, 'count') ?? attributeOf(block, 'for_each');

/** Follows an attribute back through locals, variables, module outputs and data sources. Each source has its shortest chain. */
export function traceAttribute(
  frame: Frame,
  block: HclBlock,
  attribute: Attribute,
  demand: Demand,
  waitsFor?: 'all',
): Source[] {
  return sourcesOf({ frame, block, attribute, label: attribute.name, demand, previous: undefined, keys: [], waitsFor });
}

/** Many counts read one data source, and many data sources are behind one `depends_on`, which may reach the whole root. */
const traced = new WeakMap<Frame, Map<Attribute, Partial<Record<string, readonly Source[]>>>>();

function sharedSourcesOf(start: Visit): readonly Source[] {
  const { frame, attribute, waitsFor = '' } = start;
  const ofFrame = traced.get(frame) ?? new Map<Attribute, Partial<Record<string, readonly Source[]>>>();
  const known = ofFrame.get(attribute) ?? {};
  traced.set(frame, ofFrame.set(attribute, known));
  if (!known[waitsFor]) {
    // A circle is the engine's to report.
    known[waitsFor] = [];
    known[waitsFor] = uniqBy(sourcesOf(start), ({ address, attribute: read, isDependency, keys }) =>
      JSON.stringify([address, read, isDependency, keys]),
    );
  }
  return known[waitsFor];
}

/** The same chain, but starting from `first`. Few are ever shown, so it is copied only as it is read. */
function continuing(first: Link, link: Link): Link {
  const { file, line, text } = link;
  return {
    file,
    line,
    text,
    get previous(): Link {
      return link.previous ? continuing(first, link.previous) : first;
    },
  };
}

function sourcesOf(start: Visit): Source[] {
  const sources: Source[] = [];
  const seen = new Map<Attribute, Set<string>>();
  const visits = [start];
  for (const visit of visits) {
    const identity = `${visit.frame.prefix} ${demandKey(visit.demand)} ${visit.waitsFor ?? ''} ${JSON.stringify(visit.keys)}`;
    const before = seen.get(visit.attribute) ?? new Set();
    if (before.has(identity)) continue;
    seen.set(visit.attribute, before.add(identity));

    const { file, line, text } = visit.attribute;
    const flowing = text.replace(COMMENT, '$1').replace(/\s+/g, ' ');
    const shown = flowing.length > LONGEST_TEXT ? `${flowing.slice(0, LONGEST_TEXT)}…` : flowing;
    const link = { file, line, text: `${visit.label} = ${shown}`, previous: visit.previous };
    for (const { expr, demand: part } of leavesOf(visit)) {
      if (expr.kind === 'call') sources.push({ address: undefined, attribute: `${expr.name}()`, link, keys: [] });
      else if (expr.kind === 'reference') follow(expr.attribute, part, visit, link, visits, sources);
    }
  }
  return sources;
}

function leavesOf({ attribute, demand, frame, waitsFor }: Visit): { expr: Expr; demand: Demand }[] {
  const needs = [{ expr: attribute.expr(), demand }];
  const seen = new Map<Expr, Set<string>>();
  for (const need of needs) {
    const { expr } = need;
    // A branch that is not taken still names what it reads.
    const condition = expr.kind === 'conditional' && !waitsFor ? constantOf(expr.condition, frame) : undefined;
    const taken =
      expr.kind === 'conditional' && typeof condition === 'boolean' && (condition ? expr.whenTrue : expr.whenFalse);
    for (const next of taken ? [{ expr: taken, demand: need.demand }] : needsOf(expr, need.demand)) {
      const demands = seen.get(next.expr) ?? new Set();
      if (!demands.has(demandKey(next.demand))) needs.push(next);
      seen.set(next.expr, demands.add(demandKey(next.demand)));
    }
  }
  return needs.filter(({ expr }) => expr.kind === 'reference' || (expr.kind === 'call' && NEVER_KNOWN.has(expr.name)));
}

function follow(root: string, demand: Demand, visit: Visit, link: Link, visits: Visit[], sources: Source[]): void {
  const { frame } = visit;
  const after = (steps: number): Demand => ({ path: demand.path.slice(steps), extent: demand.extent });
  const go = (attribute: Attribute | undefined, label: string, part: Demand, where: Partial<Visit> = {}): void => {
    if (attribute)
      visits.push({
        frame,
        block: undefined,
        attribute,
        label,
        demand: part,
        previous: link,
        keys: visit.keys,
        waitsFor: visit.waitsFor === 'all' ? 'all' : undefined,
        ...where,
      });
  };
  const [name, second] = demand.path.map(String);
  if (name === undefined || NOT_RESOURCES.has(root)) return;
  if (root === 'local') go(frame.module.local(name), `local.${name}`, after(1));
  if (root === 'var') go(attributeOf(frame.caller?.block, name), `${frame.prefix}var.${name}`, after(1), frame.caller);
  if (root === 'each') {
    go(repeatOf(visit.block), 'for_each', name === 'value' ? within(ANY, after(1)) : SHAPE, { block: visit.block });
  }
  if (root === 'local' || root === 'var' || root === 'each') return;

  const block = frame.module.find(root === 'data' ? `data.${name}.${second ?? ''}` : `${root}.${name}`);
  if (!block) return;
  const address = frame.prefix + addressOf(block);
  const repeat = repeatOf(block);
  go(repeat, `${address} ${repeat?.name ?? ''}`, SHAPE, { block });
  const steps = (root === 'data' ? 2 : 1) + (repeat ? 1 : 0);
  const [member] = after(steps).path;
  const key = repeat && !visit.waitsFor ? demand.path[steps - 1] : undefined;
  const keys = typeof key === 'string' ? [...visit.keys, { address, key }] : visit.keys;
  const needsMembers = member !== undefined || demand.extent === 'whole';
  if (!needsMembers && !visit.waitsFor) return;
  const goThrough = (used: HclBlock, where: Frame): void => {
    for (const use of usesOf(used, where, 'all')) visits.push({ ...use, previous: link });
  };

  if (root === 'module') {
    const child = frame.children.get(name);
    const isDependency = visit.attribute.name === 'depends_on';
    const outputs =
      child?.module.all('output').filter(({ labels }) => typeof member !== 'string' || labels[0] === member) ?? [];
    const inside = { frame: child, keys, ...(isDependency && ({ waitsFor: 'all' } as const)) };
    for (const output of outputs) {
      const label = `${address}.${output.labels.join()}`;
      go(attributeOf(output, 'value'), label, typeof member === 'string' ? after(steps + 1) : WHOLE, inside);
      if (isDependency || visit.waitsFor === 'all')
        go(attributeOf(output, 'depends_on'), `${label} depends_on`, WHOLE, inside);
    }
    if (!isDependency || typeof member === 'string') return;
    for (const inner of framesWithin(child)) {
      for (const resource of inner.module.all('resource')) sources.push(dependencyOn(resource, inner, link));
      for (const type of ['resource', 'data']) for (const one of inner.module.all(type)) goThrough(one, inner);
    }
    sources.push(dependencyOn(block, frame, link));
  } else if (root === 'data' && visit.waitsFor === 'all') {
    goThrough(block, frame);
  } else if (root === 'data') {
    const hasCondition = block.attributes.some((one) => /^lifecycle\b.*condition/s.test(`${one.name} ${one.text}`));
    for (const source of usesOf(block, frame, hasCondition ? 'all' : 'named').flatMap(sharedSourcesOf))
      sources.push({ ...source, keys: [...keys, ...source.keys], link: continuing(link, source.link) });
  } else if (visit.waitsFor) {
    sources.push(dependencyOn(block, frame, link));
    if (visit.waitsFor === 'all') goThrough(block, frame);
  } else {
    const attribute = typeof member === 'string' ? member : undefined;
    sources.push({
      address,
      attribute,
      keys,
      link: {
        file: block.file,
        line: block.line,
        text: `${address}${typeof key === 'string' ? `[${repeat?.name === 'count' ? key : JSON.stringify(key)}]` : ''}${attribute ? `.${attribute}` : ''}`,
        previous: link,
      },
    });
  }
}

/** A block's arguments, and the `depends_on` of each module call around it. */
function usesOf(block: HclBlock, frame: Frame, waitsFor: Visit['waitsFor']): Visit[] {
  const visitOf = (owner: NonNullable<Frame['caller']>, attribute: Attribute): Visit => {
    const label = `${owner.frame.prefix}${addressOf(owner.block)} ${attribute.name}`;
    return { ...owner, attribute, label, demand: WHOLE, keys: [], waitsFor, previous: undefined };
  };
  const uses = block.attributes.map((attribute) => visitOf({ frame, block }, attribute));
  for (let { caller } = frame; caller; { caller } = caller.frame) {
    const dependencies = attributeOf(caller.block, 'depends_on');
    if (dependencies) uses.push(visitOf(caller, dependencies));
  }
  return uses;
}

function dependencyOn(block: HclBlock, frame: Frame, previous: Link): Source {
  const address = frame.prefix + addressOf(block);
  const link = { file: block.file, line: block.line, text: address, previous };
  return { address, attribute: undefined, isDependency: true, keys: [], link };
}

function framesWithin(frame: Frame | undefined): Frame[] {
  return frame ? [frame, ...[...frame.children.values()].flatMap(framesWithin)] : [];
}
