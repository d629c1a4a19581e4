import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { BlockRecord } from '../../../program/program';

type Declared = Pick<BlockRecord, 'path' | 'site'>;

export function findClashes<Item>(items: readonly Item[], nameOf: (item: Item) => string): [Item, Item][] {
  const firsts = new Map<string, Item>();
  const clashes: [Item, Item][] = [];
  for (const item of items) {
    const first = firsts.get(nameOf(item));
    if (first) clashes.push([first, item]);
    else firsts.set(nameOf(item), item);
  }
  return clashes;
}

export function clash(first: Declared, second: Declared, what: string, fix: string): Diagnostic {
  const lines = [first, second].map((one) => `${one.site.source ?? '?'}  ${one.path}`);
  return error(second.site, `"${first.path}" and "${second.path}" ${what}.`, fix, lines);
}
