import path from 'node:path';
import { watch as watchFiles } from 'chokidar';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import { printDiagnostics } from '../terminal';
import { synth, type SynthOptions } from './synth';

/** An editor's save is often several events. */
const QUIET_MS = 60;
const NOT_INPUT = /^(node_modules|cdk\.out|\.git|\.terraform|\.stagecraft)$|\.tfstate\b|\.(tmp|swp)$|~$/;

/** Synthesizes again after each change in the project's folder, until it is interrupted. A failure only waits for the next. */
export async function watch(options: SynthOptions): Promise<void> {
  const project = projectDirectory();
  const outputs = new Set(options.output ? [path.resolve(project, options.output)] : []);
  const isIgnored = (file: string): boolean =>
    path
      .relative(project, file)
      .split(path.sep)
      .some((name) => NOT_INPUT.test(name)) ||
    [...outputs].some((folder) => folder !== project && `${file}${path.sep}`.startsWith(folder + path.sep));
  const watcher = watchFiles(project, { ignored: isIgnored, ignoreInitial: true });
  const changes = new Set<string>();
  let wake = (): void => undefined;
  let timer: NodeJS.Timeout | undefined;
  watcher.on('all', (_, file) => {
    changes.add(file);
    clearTimeout(timer);
    timer = setTimeout(() => wake(), QUIET_MS);
  });
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) process.once(name, () => stop.abort());
  stop.signal.addEventListener('abort', () => wake());
  await new Promise<void>((resolve) => watcher.once('ready', resolve));

  const isStopped = (): boolean => stop.signal.aborted;
  while (!isStopped()) {
    changes.clear();
    try {
      outputs.add(await synth(options));
    } catch (thrown) {
      if (!StagecraftError.is(thrown)) throw thrown;
      if (!isStopped()) printDiagnostics(thrown.diagnostics);
    }
    if (!isStopped()) process.stderr.write('Watching for changes. Press Ctrl-C to stop.\n');
    while (!isStopped() && [...changes].every(isIgnored)) await new Promise<void>((resolve) => (wake = resolve));
  }
  await watcher.close();
}
