import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { portablePath, projectDirectory } from './project';

const OWN_FOLDER = path.dirname(__dirname) + path.sep;
const DEPENDENCY_FOLDER = `${path.sep}node_modules${path.sep}`;
const GENERATED_FOLDER = `${path.sep}.gen${path.sep}`;
const FRAMES_KEPT = 8;
const FRAME = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/|\/|[A-Za-z]:\\).*?):(\d+):\d+\)?$/;

/** Source-mapping a frame costs ten times what capturing it does, so each position is mapped once. */
const mappedPositions = new Map<string, Position | undefined>();

/** By file and offset. A file that is not the user's has none, since there the callers decide the site. */
const sharedSites = new Map<string, Map<number, CallSite> | undefined>();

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
  private position: Position | undefined;

  /** Frames from `entry` inwards are dropped: pass `new.target` to skip a chain of subclass constructors. */
  constructor(entry: Callable = CallSite, frames = FRAMES_KEPT) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = frames;
    Error.captureStackTrace(this, entry);
    Error.stackTraceLimit = limit;
  }

  /**
   * For a site whose source is sure to be read, as a block's is. All calls from one place in the user's code get the
   * same object, which halves the cost of a resource made in a loop.
   */
  static shared(entry: Callable): CallSite {
    // Here and not in a helper, since each frame that is skipped adds a tenth to the cost.
    const limit = Error.stackTraceLimit;
    const hook = hookOf(Error);
    let frame: NodeJS.CallSite | string | undefined;
    try {
      Error.stackTraceLimit = 1;
      Error.prepareStackTrace = firstFrame;
      Error.captureStackTrace(probe, entry);
      frame = probe.stack;
    } finally {
      Error.stackTraceLimit = limit;
      (Error as { prepareStackTrace: Hook | undefined }).prepareStackTrace = hook;
    }
    // With the stack almost full, V8 gives text and does not call the hook.
    if (typeof frame !== 'object') return new CallSite(entry);
    const sites = sharedSitesIn(frame.getFileName() ?? '');
    if (!sites) return new CallSite(entry);
    const offset = frame.getPosition();
    let site = sites.get(offset);
    if (!site) sites.set(offset, (site = new CallSite(entry)));
    return site;
  }

  /** `main.ts:17`, relative to the project. */
  get source(): string | undefined {
    return describe((this.position ??= this.locate()));
  }

  private locate(): Position | undefined {
    const previous = hookOf(Error);
    // Whoever runs the app (node, tsx, jest) installs the hook that knows its source maps, jest on the outer realm.
    const format = previous ?? hookOf(OuterError) ?? unmapped;
    Error.prepareStackTrace = (_, frames): Position | undefined => {
      const frame = usersFrame(frames, (candidate) => candidate.getFileName() ?? undefined);
      if (!frame) return undefined;
      const key = `${frame.getFileName()}:${frame.getPosition()}`;
      if (!mappedPositions.has(key)) mappedPositions.set(key, positionsIn(String(format(new Error(), [frame])))[0]);
      return mappedPositions.get(key);
    };
    try {
      return this.stack as Position | undefined;
    } finally {
      Object.assign(Error, { prepareStackTrace: previous });
    }
  }
}

const probe: { stack?: NodeJS.CallSite | string } = {};
const firstFrame: Hook = (_, [frame]) => frame;

function sharedSitesIn(file: string): Map<number, CallSite> | undefined {
  const sites = sharedSites.get(file);
  if (sites || sharedSites.has(file)) return sites;
  sharedSites.set(file, ownerOf(file) === 'user' ? new Map() : undefined);
  return sharedSites.get(file);
}

/** The user's line in the stack trace of something that was thrown. */
export function sourceOfStack(stack: string): string | undefined {
  return describe(usersFrame(positionsIn(stack), (position) => position.file));
}

/** The innermost frame of the user's own code, or failing that of a construct library. */
function usersFrame<Frame>(frames: readonly Frame[], fileOf: (frame: Frame) => string | undefined): Frame | undefined {
  let inLibrary: Frame | undefined;
  for (const frame of frames) {
    const owner = ownerOf(fileOf(frame) ?? '');
    if (owner === 'user') return frame;
    if (owner === 'library') inLibrary ??= frame;
  }
  return inLibrary;
}

/** Undefined for this package's code and for Node's. */
export function ownerOf(name: string): 'user' | 'library' | undefined {
  const file = toPath(name);
  if (!path.isAbsolute(file) || file.startsWith(OWN_FOLDER)) return undefined;
  return file.includes(DEPENDENCY_FOLDER) || file.includes(GENERATED_FOLDER) ? 'library' : 'user';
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
