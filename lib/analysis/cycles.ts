import { error, type Diagnostic } from '../diagnostics/diagnostic';
import type { Site } from '../diagnostics/site';
import type { Expr } from '../expr/syntax/node';
import type { Module, StackProgram } from '../program/program';
import { isConstruct } from '../program/records';
import { isBlock, isExpr, isRepeat, type Vertex } from './vertex';

type Member = Exclude<Vertex, Expr | Module>;

const LONGEST_SHOWN = 40;

const membersOf = (cycle: readonly Vertex[]): Member[] =>
  cycle.filter((vertex): vertex is Member => !isExpr(vertex) && vertex.kind !== 'module');

function nameOf(member: Member): string {
  if (isRepeat(member))
    return member.owner ? `the count of ${member.owner.address}` : `the ${member.kind} "${member.path}"`;
  return member.kind === 'provider' ? `the provider "${member.path}"` : member.address;
}

/** A cycle that lies wholly in HCL is only a warning: the engine has the last word on the files that it runs. */
export function blockCycle(cycle: readonly Vertex[]): Diagnostic {
  const members = membersOf(cycle);
  const links = members.map((member, at) => ({
    site: member.site,
    reason: `${nameOf(member)} needs ${nameOf(members[(at + 1) % members.length] ?? member)}`,
  }));
  const fix = 'Remove one of these references, or move the argument that closes the cycle to a resource of its own.';
  const isOwn = members.some((member) => (isBlock(member) || isRepeat(member)) && isConstruct(member));
  const diagnostic = cycleError(links, 'There is a cycle, so nothing in it can be created first.', fix);
  return isOwn ? diagnostic : { ...diagnostic, severity: 'warning' };
}

export function stackCycle(cycle: readonly StackProgram[]): Diagnostic {
  const links = cycle.flatMap((stack, at) => stack.after.get((cycle[(at + 1) % cycle.length] ?? stack).record) ?? []);
  const names = cycle.map((stack) => `"${stack.record.name}"`).join(', ');
  const fix = 'Move what they share into one of them, or into a stack of its own that both read.';
  return cycleError(links, `There is a cycle between the stacks ${names}, so none can be deployed first.`, fix);
}

function cycleError(links: readonly { site: Site; reason: string }[], message: string, fix: string): Diagnostic {
  const lines = links.slice(0, LONGEST_SHOWN).map(({ site, reason }) => `${site.source ?? '?'}  ${reason}`);
  if (links.length > lines.length) lines.push(`and ${links.length - lines.length} more`);
  return error(links[0]?.site, message, fix, lines);
}

/** Each vertex that is in a cycle or depends on one, with a sentence on that cycle. None of them can be evaluated. */
export function behindCycles(
  cycles: readonly (readonly Vertex[])[],
  order: readonly Vertex[],
  edgesOf: (vertex: Vertex) => readonly Vertex[],
): Map<Vertex, string> {
  const behind = new Map<Vertex, string>();
  if (cycles.length === 0) return behind;
  const dependents = new Map<Vertex, Vertex[]>(order.map((vertex) => [vertex, []]));
  for (const vertex of order) for (const needed of edgesOf(vertex)) dependents.get(needed)?.push(vertex);
  for (const cycle of cycles) {
    const [first = 'a module', second] = membersOf(cycle).map(nameOf);
    for (const vertex of cycle)
      behind.set(vertex, `The engine refuses a cycle: ${first} needs itself${second ? `, through ${second}` : ''}.`);
  }
  for (const [vertex, note] of behind)
    for (const next of dependents.get(vertex) ?? []) if (!behind.has(next)) behind.set(next, note);
  return behind;
}
