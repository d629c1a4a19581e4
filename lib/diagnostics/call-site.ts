import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { portablePath, projectDirectory } from './project';

const OWN_FOLDER = path.dirname(__dirname) + path.sep;
const DEPENDENCY_FOLDER = `${path.sep}node_modules${path.sep}`;
const FRAMES_KEPT = 8;
const FRAME = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/|\/|[A-Za-z]:\\).*?):(\d+):\d+\)?$/;

/** Source-mapping a frame costs ten times what capturing it does, so each position is mapped once. */
const mappedPositions = new Map<string, Position | undefined>();

interface Position {
  readonly file: string;
  readonly line: number;
}

type Hook = (error: Error, frames: NodeJS.CallSite[]) => unknown;

const OuterError = runInThisContext('Error') as ErrorConstructor;
const hookOf = (realm: { prepareStackTrace?: Hook }): Hook | undefined => realm.prepareStackTrace;
const unmapped: Hook = (_, [frame]) => `at ${frame?.getFileName() ?? ''}:${frame?.getLineNumber() ?? 0}:0`;

type Callable = ((...args: never[]) => unknown) | (abstract new (...args: never[]) => unknown);

/** Where the user's program called into this package. Cheap to capture; formatted only on demand. */
export class CallSite {
  declare private readonly stack: unknown;

  /** Frames from `entry` inwards are dropped: pass `new.target` to skip a chain of subclass constructors. */
  constructor(entry: Callable = CallSite) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = FRAMES_KEPT;
    Error.captureStackTrace(this, entry);
    Error.stackTraceLimit = limit;
  }

  /** `main.ts:17`, relative to the project. */
  get source(): string | undefined {
    const previous = hookOf(Error);
    // Whoever runs the app (node, tsx, jest) installs the hook that knows its source maps, jest on the outer realm.
    const format = previous ?? hookOf(OuterError) ?? unmapped;
    Error.prepareStackTrace = (_, frames): string | undefined => {
      const frame = usersFrame(frames, (candidate) => candidate.getFileName() ?? undefined);
      if (!frame) return undefined;
      const key = `${frame.getFileName()}:${frame.getPosition()}`;
      if (!mappedPositions.has(key)) mappedPositions.set(key, positionsIn(String(format(new Error(), [frame])))[0]);
      return describe(mappedPositions.get(key));
    };
    try {
      return this.stack as string | undefined;
    } finally {
      Object.assign(Error, { prepareStackTrace: previous });
    }
  }
}

/** The user's line in the stack trace of something that was thrown. */
export function sourceOfStack(stack: string): string | undefined {
  return describe(usersFrame(positionsIn(stack), (position) => position.file));
}

/** The innermost frame of the user's own code, or failing that of a construct library. */
function usersFrame<Frame>(frames: readonly Frame[], fileOf: (frame: Frame) => string | undefined): Frame | undefined {
  let inLibrary: Frame | undefined;
  for (const frame of frames) {
    const file = toPath(fileOf(frame) ?? '');
    if (!path.isAbsolute(file) || file.startsWith(OWN_FOLDER)) continue;
    if (!file.includes(DEPENDENCY_FOLDER)) return frame;
    inLibrary ??= frame;
  }
  return inLibrary;
}

function positionsIn(stack: string): Position[] {
  return stack.split('\n').flatMap((text) => {
    const [, file, line] = FRAME.exec(text) ?? [];
    return file ? [{ file: toPath(file), line: Number(line) }] : [];
  });
}

function toPath(file: string): string {
  return file.startsWith('file://') ? fileURLToPath(file) : file;
}

const descriptions = new WeakMap<Position, { project: string; text: string }>();

function describe(position: Position | undefined): string | undefined {
  if (!position) return undefined;
  const project = projectDirectory();
  let description = descriptions.get(position);
  if (description?.project !== project) {
    description = { project, text: `${portablePath(project, position.file)}:${position.line}` };
    descriptions.set(position, description);
  }
  return description.text;
}
