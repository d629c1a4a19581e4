/** What a plan does to one instance. */
export interface Change {
  readonly address: string;
  readonly action: 'create' | 'update' | 'replace' | 'delete' | 'read' | 'import' | 'move' | 'forget';
}

export const deletes = ({ action }: { readonly action: string }): boolean =>
  action === 'delete' || action === 'replace';

/** An error or a warning of the engine. */
export interface EngineProblem {
  readonly severity: 'error' | 'warning';
  readonly summary: string;
  readonly detail: string;
  /** The instance that it is about, where the engine says. */
  readonly address?: string | undefined;
  /** Relative to the root. */
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** The block around that line: `resource "a" "b"` in HCL, `resource.a.b` in JSON. It has no module path. */
  readonly context?: string | undefined;
  /** As the engine shows it to a person. */
  readonly text: string;
}

export interface PlanReport {
  /** The saved plan. One that failed on an unknown count is saved too, to be read but not applied. */
  readonly file: string;
  readonly succeeded: boolean;
  readonly hasChanges: boolean;
  readonly changes: readonly Change[];
  readonly problems: readonly EngineProblem[];
  /** The engine's own rendering, without its progress lines and its problems. */
  readonly text: string;
}

export interface ApplyReport {
  readonly succeeded: boolean;
  /** What was finished, in order. A replacement is a `delete` and a `create`. */
  readonly completed: readonly Change[];
  /** The instances on which a provider or a provisioner failed. */
  readonly failed: readonly string[];
  /** Of each object that it set out to delete: the id, or the address if it has none. */
  readonly deletedIds: readonly string[];
  /** The engine prints the state if it can write it neither to the backend nor to `errored.tfstate`. */
  readonly dumpedState: string | undefined;
  readonly outputs: Outputs | undefined;
  readonly problems: readonly EngineProblem[];
}

/** A sensitive output has no `value` unless it was asked for. A number may be an `ExactNumber`. */
export type Outputs = Readonly<
  Record<string, { readonly sensitive: boolean; readonly type?: unknown; readonly value?: unknown }>
>;

/** One step of a running apply. */
export interface Progress {
  readonly kind: 'start' | 'running' | 'done' | 'failed' | 'output';
  readonly address: string;
  /** The engine's own line. */
  readonly message: string;
}

export const errorsOf = ({ problems }: { readonly problems: readonly EngineProblem[] }): EngineProblem[] =>
  problems.filter((problem) => problem.severity === 'error');

const flowing = (text: string): string => text.replace(/\s+/g, ' ');

/** The same summaries also cover null, negative and sensitive values. Only the detail tells them apart. */
export function isUnknownCount({ summary, detail }: EngineProblem): boolean {
  // OpenTofu's form of a count of 0 or 1.
  if (summary === 'Invalid enabled argument') return flowing(detail).includes("won't be known until the apply phase");
  return (
    /^Invalid (count|for_each) argument$/.test(summary) && flowing(detail).includes('cannot be determined until apply')
  );
}

export function isUnknownImportId({ summary, detail }: EngineProblem): boolean {
  return (
    /^Invalid import (id|identity) argument$/.test(summary) &&
    flowing(detail).includes('cannot be determined until apply')
  );
}

export const isLate = (problem: EngineProblem): boolean => isUnknownCount(problem) || isUnknownImportId(problem);
export const isProtected = ({ summary }: EngineProblem): boolean => summary === 'Instance cannot be destroyed';
/** The instance that an import names and the engine does not find. OpenTofu says so of one whose count is unknown, too. */
export const missingImportTarget = ({ summary, detail }: EngineProblem): string | undefined =>
  summary === 'Configuration for import target does not exist'
    ? /given import (.+) does not exist/.exec(flowing(detail))?.[1]
    : undefined;

/** Any command but `init` would create it. */
export const isMissingWorkspace = ({ text }: EngineProblem): boolean =>
  /selected workspace ".*" does not exist/.test(text);

export const isStalePlan = ({ summary }: EngineProblem): boolean => summary === 'Saved plan is stale';
/** `init` and the state commands meet a lock too, and word their errors in their own ways. */
export const isLocked = ({ summary, text }: EngineProblem): boolean =>
  summary.startsWith('Error acquiring the state lock') || /^Lock Info:$/m.test(text);

/** The addresses that a targeted plan must also select, because they are being moved. */
export function movesLeftOut(problems: readonly EngineProblem[]): string[] {
  const complaints = problems.filter(({ summary }) => summary === 'Moved resource instances excluded by targeting');
  return complaints.flatMap(({ detail }) =>
    [...detail.matchAll(/^\s*-target=(".*")$/gm)].map(([, quoted = '']) => JSON.parse(quoted) as string),
  );
}
