import type { IConstruct } from 'constructs';
import type { Key } from '../../address/address';
import type { Site } from '../../diagnostics/site';
import type {
  CheckRecord,
  EncryptionRecord,
  MovedRecord,
  RemovedRecord,
  StackOverride,
  StackRecord,
} from '../../program/program';

/** One call of `moved`. Both paths are below their stacks. */
export interface Rename {
  readonly path: string;
  readonly from: string;
  readonly fromStack: string | undefined;
  readonly fromKey: Key | undefined;
  readonly key: Key | undefined;
  readonly site: Site;
}

/** What a stack declares besides its blocks, providers, variables and outputs. */
export interface Extras {
  readonly checks: CheckRecord;
  readonly moved: MovedRecord;
  readonly removed: Required<RemovedRecord>;
  readonly renames: Rename;
  readonly encryptions: EncryptionRecord;
  readonly overrides: StackOverride;
}

interface Entry {
  readonly kind: keyof Extras;
  readonly construct: IConstruct;
  readonly record: unknown;
}

const entries = new WeakMap<StackRecord, Entry[]>();

export function addExtra<Kind extends keyof Extras>(
  stack: StackRecord,
  kind: Kind,
  construct: IConstruct,
  record: Extras[Kind],
): void {
  if (!entries.has(stack)) entries.set(stack, []);
  entries.get(stack)?.push({ kind, construct, record });
}

/** Less those whose construct has been taken out of the tree. */
export function extrasOf<Kind extends keyof Extras>(stack: StackRecord, kind: Kind): Extras[Kind][] {
  const isInTree = ({ node }: IConstruct): boolean =>
    node.scopes.every((one) => !one.node.scope || one.node.scope.node.tryFindChild(one.node.id) === one);
  const found = (entries.get(stack) ?? []).filter((entry) => entry.kind === kind && isInTree(entry.construct));
  return found.map(({ record }) => record as Extras[Kind]);
}
