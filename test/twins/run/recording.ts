/** One `apply -json` of the engine. */
export interface Apply {
  events: string;
  /** The state file afterwards. */
  state: string;
  /** All that `synth` had printed when it started. */
  saidBefore: string;
}

/** What one side of a comparison did. */
export interface Recording {
  exitCode: number;
  applies: Apply[];
  state: string;
  log: string;
}

export interface Operation {
  action: 'create' | 'update' | 'delete';
  /** As the engine prints it. */
  printed: string;
  /** Of the object. A failed creation has none. */
  id: string | undefined;
  /** The index of its apply. */
  round: number;
  /** Positions among the events of all applies. One that failed never ends. */
  start: number;
  end: number;
}

export function parseEvents(text: string): any[] {
  return text.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));
}

export function operationsOf(applies: Apply[]): Operation[] {
  const operations: Operation[] = [];
  let position = 0;
  for (const [round, { events }] of applies.entries()) {
    const running: Operation[] = [];
    for (const { type, hook } of parseEvents(events)) {
      position++;
      if (!['create', 'update', 'delete'].includes(hook?.action)) continue;
      const { action, id_value: id, resource } = hook;
      if (type === 'apply_start') {
        const operation = { action, printed: resource.addr, id, round, start: position, end: Infinity };
        operations.push(operation);
        running.push(operation);
      } else if (type === 'apply_complete' || type === 'apply_errored') {
        // The end of a deletion does not say which of an instance's objects it was.
        const at = running.findIndex((one) => one.printed === resource.addr && one.action === action);
        const [operation] = at < 0 ? [] : running.splice(at, 1);
        if (operation && type === 'apply_complete') Object.assign(operation, { end: position, id: operation.id ?? id });
      }
    }
  }
  return operations;
}

export function errorsIn(events: string): string[] {
  const errors = parseEvents(events).filter(({ diagnostic }) => diagnostic?.severity === 'error');
  return errors.map(({ diagnostic }) => `${diagnostic.summary}: ${diagnostic.detail}`);
}
