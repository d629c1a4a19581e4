import { parseExact, stringifyExact } from '../manifest/exact-json';
import type { Change, EngineProblem, Outputs, Progress } from './report';

/** One line of the engine's `-json` output. */
interface Event {
  readonly type: string;
  readonly '@message': string;
  /** The `action` is what is done to the resource, or else one of Terraform's action blocks. */
  readonly hook?: {
    readonly resource?: { readonly addr: string };
    readonly action?: string | { readonly addr: string };
    readonly id_value?: string;
  };
  readonly outputs?: Outputs;
  readonly state?: object;
  readonly diagnostic?: {
    readonly severity: 'error' | 'warning';
    readonly summary: string;
    readonly detail: string;
    readonly address?: string;
    readonly range?: { readonly filename: string; readonly start: { readonly line: number } };
    readonly snippet?: { readonly context: string | null; readonly code: string; readonly start_line: number };
  };
}

const PROGRESS: Readonly<Record<string, Progress['kind']>> = {
  apply_start: 'start',
  apply_progress: 'running',
  apply_complete: 'done',
  apply_errored: 'failed',
  provision_start: 'output',
  provision_progress: 'output',
  action_start: 'start',
  action_progress: 'output',
  action_complete: 'done',
  action_errored: 'failed',
};

/** Gathers what a run with `-json` reports. */
export class EventLog {
  readonly completed: Change[] = [];
  readonly failed: string[] = [];
  readonly problems: EngineProblem[] = [];
  readonly deletedIds: string[] = [];
  outputs: Outputs | undefined;
  dumpedState: string | undefined;

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  /** A wrapper script or a crash may print other lines among the events. */
  read(line: string): void {
    if (!line.startsWith('{"@')) return;
    const { type, '@message': message, hook, state, diagnostic } = JSON.parse(line) as Event;
    const { action } = hook ?? {};
    const address = typeof action === 'object' ? action.addr : hook?.resource?.addr;
    if (diagnostic) this.problems.push(problemOf(diagnostic));
    if (type === 'outputs') this.outputs = (parseExact(line) as Event).outputs;
    if (state) this.dumpedState = stringifyExact((parseExact(line) as Event).state);
    if (address === undefined) return;
    if (type === 'apply_start' && action === 'delete') this.deletedIds.push(hook?.id_value ?? address);
    if (type === 'apply_complete' && typeof action === 'string') this.completed.push(changeOf(address, action));
    if (/^(apply|provision|action)_errored$/.test(type)) this.failed.push(address);
    const kind = PROGRESS[type];
    if (kind) this.onProgress?.({ kind, address, message: message.trimEnd() });
  }
}

function changeOf(address: string, action: string): Change {
  return { address, action: (action === 'remove' ? 'forget' : action) as Change['action'] };
}

function problemOf({
  severity,
  summary,
  detail,
  address,
  range,
  snippet,
}: NonNullable<Event['diagnostic']>): EngineProblem {
  const context = snippet?.context ?? undefined;
  const place = [
    address && `  with ${address},`,
    range && `  on ${range.filename} line ${range.start.line}${context ? `, in ${context}` : ''}:`,
    snippet?.code
      .split('\n')
      .map((code, at) => `${String(snippet.start_line + at).padStart(4)}: ${code}`)
      .join('\n'),
  ];
  const paragraphs = [
    `${severity === 'error' ? 'Error' : 'Warning'}: ${summary}`,
    place.filter(Boolean).join('\n'),
    detail,
  ];
  return {
    severity,
    summary,
    detail,
    address,
    file: range?.filename,
    line: range?.start.line,
    context,
    text: paragraphs.filter(Boolean).join('\n\n'),
  };
}
