import * as build from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { substituted } from '../../expr/syntax/rewrite';
import type { BlockRecord, ImportRecord, Module } from '../../program/program';

const NULL = build.literal(null);

export const importsInto = ({ type, name, kind }: BlockRecord, { imports }: Module): ImportRecord[] =>
  imports.filter(({ to }) => kind === 'resource' && type !== 'module' && to[0] === type && to[1] === name);

/** The `import` blocks of a resource as one id for each instance, which is null for one that is not imported. */
export function importOf(block: BlockRecord, module: Module): { id: Expr; isByIdentity: boolean } | undefined {
  const imports = importsInto(block, module);
  const [first, second] = imports;
  if (!first) return undefined;
  const { isByIdentity } = first;
  const { repeat } = block;
  const isKeyed = repeat !== undefined && repeat.kind !== 'when';
  if (!isKeyed && !second && !first.repeat) return { id: first.id, isByIdentity };
  const tables = imports.map(idsByKey);
  const ids = second ? build.call('merge', tables) : (tables[0] ?? NULL);
  const key = !isKeyed
    ? build.literal('')
    : repeat.kind === 'count'
      ? build.template([build.bound(repeat, 'key')])
      : build.bound(repeat, 'key');
  return { id: build.call('lookup', [ids, key, NULL]), isByIdentity };
}

function idsByKey({ to, id, repeat }: ImportRecord): Expr {
  const [, , step = ''] = to;
  const key = typeof step === 'object' ? step : String(step);
  if (!repeat) return build.object([key], [id]);
  const loop = build.loopOver(repeat.source);
  const inLoop = (expr: Expr): Expr =>
    substituted(expr, (node) =>
      node.kind === 'bound' && node.binder === repeat ? build.bound(loop, node.part) : undefined,
    );
  return build.forExpr(loop, { key: typeof key === 'string' ? build.literal(key) : inLoop(key), value: inLoop(id) });
}
