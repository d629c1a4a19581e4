import { ownerOf } from '../diagnostics/call-site';
import type { EnvironmentRead } from '../manifest/assembly';
import { HANDOVER_VARIABLE, READS_VARIABLE } from './handover';

/** A line that reads more variables than this goes through all of them, and chooses none. */
const MOST_READ_AT_A_LINE = 20;
const LOADER = /[/\\]node_modules[/\\](?:tsx|esbuild)[/\\]/;

/** By the place in the code that read them. */
const reads = new Map<string, Map<string, string | undefined>>();

/** Which environment variables the app has read, since any of them may select where its states are. */
export function environmentReads(): EnvironmentRead[] {
  return [...reads].flatMap(([place, values]) =>
    [...values].map(([name, value]) => ({
      name,
      value,
      isDirect: ownerOf(place) === 'user' && values.size <= MOST_READ_AT_A_LINE,
    })),
  );
}

function placeOfCaller(callee: (...args: never[]) => unknown): string | undefined {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is only put back.
  const { stackTraceLimit, prepareStackTrace } = Error;
  const probe: { stack?: NodeJS.CallSite } = {};
  try {
    Object.assign(Error, { stackTraceLimit: 1, prepareStackTrace: (_: Error, [frame]: NodeJS.CallSite[]) => frame });
    Error.captureStackTrace(probe, callee);
    const file = typeof probe.stack === 'object' ? probe.stack.getFileName() : undefined;
    return !file || LOADER.test(file) || !ownerOf(file) ? undefined : `${file}:${probe.stack?.getPosition() ?? 0}`;
  } finally {
    Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  }
}

function get(env: NodeJS.ProcessEnv, name: string | symbol): unknown {
  const value = Reflect.get(env, name) as unknown;
  const place = typeof name === 'string' && typeof value !== 'function' ? placeOfCaller(get) : undefined;
  if (place !== undefined) {
    const atPlace = reads.get(place) ?? new Map<string, string | undefined>();
    reads.set(place, atPlace.set(name as string, value as string | undefined));
  }
  return value;
}

// On import, since an app reads them before it makes its App.
if (process.env[HANDOVER_VARIABLE] && process.env[READS_VARIABLE])
  process.env = new Proxy(process.env, { get, set: (env, name, value) => Reflect.set(env, name, value) });
