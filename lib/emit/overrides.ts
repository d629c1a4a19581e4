import * as build from '../expr/syntax/build';
import type { Expr } from '../expr/syntax/node';
import type { Body, NestedBlocks, Override } from '../program/program';
import { dictionary, type Json, type JsonObject } from './json';

type Path = Override['path'];

const NOT_ARGUMENTS = new Set(['depends_on', 'dynamic', 'lifecycle', 'provider', 'provisioner']);

/**
 * Applies the overrides that reach into an argument, and gives back the rest. An argument may be written as one
 * expression, of which the JSON has no part to change.
 */
export function overrideArguments(body: Body, overrides: readonly Override[]): { body: Body; rest: Override[] } {
  const rest: Override[] = [];
  let current = body;
  for (const override of overrides) {
    const { path, value } = override;
    const changed = NOT_ARGUMENTS.has(String(path[0])) ? undefined : changedBody(current, path, value);
    if (changed) current = changed;
    else rest.push(override);
  }
  return { body: current, rest };
}

/** For what is not an argument, such as `lifecycle`, and for a whole nested block. */
export function overrideJson(json: JsonObject, path: Path, value: Json | undefined): void {
  let holder: Record<string | number, Json | undefined> = json;
  for (const [at, step] of path.slice(0, -1).entries()) {
    const existing = Object.hasOwn(holder, step) ? holder[step] : undefined;
    const isHolder = typeof existing === 'object' && existing !== null;
    if (value === undefined && !isHolder) return;
    const fresh = typeof path[at + 1] === 'number' ? [] : dictionary();
    holder = (holder[step] = isHolder ? existing : fresh) as typeof holder;
  }
  const last = path.at(-1) ?? '';
  if (value === undefined && Array.isArray(holder)) holder.splice(Number(last), 1);
  else holder[last] = value;
}

function changedBody(body: Body, [first, ...path]: Path, value: Expr | undefined): Body | undefined {
  const name = String(first);
  const part = body.get(name);
  if (!part) return value ? new Map(body).set(name, written(path, value)) : body;
  if (path.length === 0 && !value) return new Map([...body].filter(([other]) => other !== name));
  const changed = path.length === 0 ? value : changedPart(part, path, value);
  return changed && new Map(body).set(name, changed);
}

/** A path with no position after the name of a nested block means each block of that name. */
function changedPart(part: Expr | NestedBlocks, path: Path, value: Expr | undefined): Expr | NestedBlocks | undefined {
  if (part.kind !== 'static' && part.kind !== 'dynamic') return changedValue(part, path, value);
  const position = positionOf(path[0]);
  const steps = position === undefined ? path : path.slice(1);
  if (part.kind === 'dynamic') {
    const body = position === undefined ? changedBody(part.body, steps, value) : undefined;
    return body && { ...part, body };
  }
  if (steps.length === 0 || (position ?? 0) >= part.bodies.length) return undefined;
  const bodies = part.bodies.map((body, at) => ((position ?? at) === at ? changedBody(body, steps, value) : body));
  return bodies.every((body) => body !== undefined) ? { ...part, bodies } : undefined;
}

function changedValue(holder: Expr, [step = '', ...path]: Path, value: Expr | undefined): Expr {
  const changed = (member: Expr | undefined): Expr | undefined => {
    if (path.length === 0) return value;
    return member ? changedValue(member, path, value) : value && written(path, value);
  };
  const position = positionOf(step);
  if (holder.kind === 'tuple' && position !== undefined) {
    const item = changed(holder.items[position]);
    return build.tuple(holder.items.toSpliced(position, 1, ...(item ? [item] : [])));
  }
  if (holder.kind === 'object' && holder.keys.every((key) => typeof key === 'string')) {
    const members = new Map(holder.values.map((member, at) => [holder.keys[at] as string, member]));
    const member = changed(members.get(String(step)));
    if (member) members.set(String(step), member);
    else members.delete(String(step));
    return build.object([...members.keys()], [...members.values()]);
  }
  if (holder.kind === 'literal') return value ? written([step, ...path], value) : holder;
  return changedByEngine(holder, step, changed, value !== undefined);
}

function changedByEngine(
  holder: Expr,
  step: Path[number],
  changed: (member: Expr | undefined) => Expr | undefined,
  isAdding: boolean,
): Expr {
  const key = build.literal(step);
  if (typeof step === 'string' && isAdding) {
    const member = changed(build.call('try', [build.index(holder, key), build.object([], [])]));
    return member ? build.call('merge', [holder, build.object([step], [member])]) : holder;
  }
  const loop = build.loopOver(holder);
  const [ownKey, own] = [build.bound(loop, 'key'), build.bound(loop, 'value')];
  const isOther = build.operation('!=', [ownKey, key]);
  const keyed = typeof step === 'string' ? ownKey : undefined;
  const member = changed(own);
  if (!member) return build.forExpr(loop, { key: keyed, value: own, condition: isOther });
  // A conditional would convert the two to one type.
  const choices = build.tuple([own, build.call('try', [member, own])]);
  const chosen = build.index(choices, build.conditional(isOther, build.literal(0), build.literal(1)));
  return build.forExpr(loop, { key: keyed, value: chosen });
}

/** The value, inside the lists and objects that the path names. */
function written(path: Path, value: Expr): Expr {
  return path.reduceRight<Expr>(
    (inner, step) => (typeof step === 'number' ? build.tuple([inner]) : build.object([step], [inner])),
    value,
  );
}

function positionOf(step: Path[number] | undefined): number | undefined {
  return /^\d+$/.test(String(step)) ? Number(step) : undefined;
}
