import type { IConstruct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { call, object } from '../../expr/syntax/build';
import { hasPlainKeys, type Expr } from '../../expr/syntax/node';
import { providerNameOf } from './arguments';
import type { Aspect } from './aspects';
import { blockOf, type Block } from './block';
import { blockRecordOf } from './block-record';
import { toExpr } from './tokens/input';
import type { Input } from './tokens/types';

export interface TagsOptions {
  /** The argument that holds them, such as `labels`. @default 'tags' */
  readonly argument?: string;
  /** @default the resources that were given the argument, or whose class declares an attribute of that name */
  readonly appliesTo?: (block: Block) => boolean;
}

/** What each block had before any `Tags`, and what they have added, by argument. */
const tagged = new WeakMap<Expr, readonly [added: readonly Expr[], own: readonly Expr[]]>();

/** The aspect that tags resources. A resource's own tags win, then those of the nearest scope. */
export class Tags implements Aspect {
  readonly #tags: Expr;
  readonly #options: TagsOptions;

  constructor(tags: Input<Record<string, string>>, options: TagsOptions = {}) {
    this.#tags = toExpr(tags, new CallSite(new.target), 'tags');
    this.#options = options;
  }

  visit(construct: IConstruct): void {
    const [block, handle] = [blockRecordOf(construct), blockOf(construct)];
    if (block?.kind !== 'resource' || !handle) return;
    const { argument = 'tags', appliesTo } = this.#options;
    if (!(appliesTo ? appliesTo(handle) : handle.get(argument) !== undefined || argument in construct)) return;
    const name = providerNameOf(argument, block.naming);
    const current = block.args.get(name);
    const [earlier, own] = (current && tagged.get(current)) ?? [[], current ? [current] : []];
    const added = [...earlier, this.#tags];
    const merged = merge([...added, ...own]);
    tagged.set(merged, [added, own]);
    block.args.set(name, merged);
  }
}

/** Written out where every key is, so that the configuration stays readable. */
function merge(maps: readonly Expr[]): Expr {
  if (!maps.every(hasPlainKeys)) return call('merge', maps);
  const entries = new Map(maps.flatMap((map) => map.values.map((value, at) => [map.keys[at] as string, value])));
  return object([...entries.keys()], [...entries.values()]);
}
