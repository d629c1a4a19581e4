import { toProviderName } from '../../address/names';
import type { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import type { BlockLayout, Expr } from '../../expr/syntax/node';
import type { Naming, Override } from '../../program/program';
import type { Report } from './problems';
import { embedsToken } from './tokens/embedded';
import { toExpr } from './tokens/input';
import { isToken } from './tokens/token';

export const NO_BLOCKS: BlockLayout = new Map();

/** A nested block, or an argument made of objects, as `synth get` describes it. All names are the provider's. */
export interface NestedShape {
  /** A block, or an argument that is one object, a list or a set of them, or a map of them. */
  readonly as: 'block' | 'object' | 'list' | 'map';
  /** Those that can be given. */
  readonly fields: readonly string[];
  readonly nested?: NestedShapes;
}

export type NestedShapes = Readonly<Record<string, NestedShape>>;

const layouts = new WeakMap<NestedShape, BlockLayout>();

/** The naming of a class or a provider, from a schema's shapes or else from a list of its blocks. */
export function classNaming({
  blocks,
  nested,
  writeOnly,
}: {
  blocks?: readonly string[] | undefined;
  nested?: NestedShapes | undefined;
  writeOnly?: readonly string[] | undefined;
}): Naming {
  return withWriteOnly(nested ? { camelCase: true, blocks: layoutOf(nested) } : namingOf(true, blocks), writeOnly);
}

export function withWriteOnly(naming: Naming, paths: readonly string[] | undefined): Naming {
  const named = paths?.map((path) =>
    path
      .split('.')
      .map((name) => providerNameOf(name, naming))
      .join('.'),
  );
  return named ? { ...naming, writeOnly: new Set(named) } : naming;
}

function layoutOf(shapes: NestedShapes): BlockLayout {
  const entries = Object.entries(shapes).map(([name, shape]): [string, BlockLayout] => {
    const layout = layouts.get(shape) ?? Object.assign(layoutOf(shape.nested ?? {}), { shape });
    layouts.set(shape, layout);
    return [name, layout];
  });
  return new Map(entries);
}

export function namingOf(camelCase: boolean, blockPaths: readonly string[] = []): Naming {
  if (blockPaths.length === 0) return { camelCase, blocks: NO_BLOCKS };
  type Layout = Map<string, Layout>;
  const blocks: Layout = new Map();
  for (const path of blockPaths) {
    let layout = blocks;
    for (const given of path.split('.')) {
      const name = camelCase ? toProviderName(given) : given;
      const inner = layout.get(name) ?? (new Map() as Layout);
      layout.set(name, inner);
      layout = inner;
    }
  }
  return { camelCase, blocks };
}

export function providerNameOf(name: string, naming: Naming): string {
  return naming.camelCase ? toProviderName(name) : name;
}

/** A snapshot of the arguments, by the provider's names. Changing the object afterwards changes nothing. */
export function readArguments(args: unknown, naming: Naming, site: CallSite, report: Report): Map<string, Expr> {
  const read = new Map<string, Expr>();
  if (typeof args !== 'object' || args === null || Array.isArray(args) || isToken(args)) {
    report(
      'The arguments must be a plain object, since the engine needs their names before any token has a value.',
      "Name each one: { name: settings.get('name') }.",
    );
    return read;
  }
  for (const given of Object.keys(args)) {
    const value = (args as Record<string, unknown>)[given];
    if (value === undefined) continue;
    const name = providerNameOf(given, naming);
    if (embedsToken(given)) report("An argument's name cannot hold a token.", 'Write the name out.');
    else if (read.has(name)) report(`The argument "${name}" is given twice, once as "${given}".`, 'Remove one.');
    else read.set(name, toExpr(value, site, given));
  }
  return read;
}

/** `example` is the arguments of a right call. */
export function readOverride(
  path: string | readonly (string | number)[],
  value: unknown,
  site: CallSite,
  example: string,
): Override {
  const steps = typeof path === 'string' ? path.split('.') : [...path];
  if (typeof steps[0] !== 'string' || steps[0] === '')
    refuse('An override needs a path that starts with a name.', `Write it as override(${example}).`);
  return { path: steps, value: value === undefined ? undefined : toExpr(value, site, steps.join('.')) };
}
