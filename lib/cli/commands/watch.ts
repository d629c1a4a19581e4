import path from 'node:path';
import { error, StagecraftError, warning } from '../../diagnostics/diagnostic';
import { printable } from '../../diagnostics/printable';
import { portablePath, projectDirectory, realPathSoFar } from '../../diagnostics/project';
import { entriesOf } from '../app/check-app';
import { SOURCE_FILE } from '../app/launch';
import { appOf, CONFIG_FILE, readConfig } from '../config';
import { printDiagnostics } from '../terminal';
import { WatchedAssets } from '../watch/assets';
import { Echoes, type Change } from '../watch/echoes';
import { WatchedFiles, type FileEvents } from '../watch/files';
import { importedFiles } from '../watch/imports';
import { synth, type SynthOptions } from './synth';

/** An editor's save is often several events. */
const QUIET_MS = 60;
/** What a run writes last, such as its own output in a log, is heard of after it has ended. */
const ECHO_MS = 250;
const STOPPING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Synthesizes again after each change, until it is interrupted. A failure only waits for the next. */
export async function watch(options: SynthOptions): Promise<void> {
  const watcher = new Watcher(options);
  for (const name of STOPPING_SIGNALS) process.on(name, () => watcher.stop());
  await watcher.loop();
}

class Watcher {
  private readonly project = realPathSoFar(projectDirectory());
  private readonly events: FileEvents = {
    changed: (file, isEdit) => this.hear(file, isEdit),
    failed: (thrown) => this.warn(`Some changes may be missed. ${String(thrown)}`, 'Start synth --watch again.'),
  };
  private readonly files = new WatchedFiles(this.project, this.events);
  private readonly assets = new WatchedAssets(this.project, this.events);
  private readonly echoes = new Echoes((place) => {
    const message = `Every run seems to write to ${portablePath(this.project, place)}, so a change there no longer starts a run.`;
    this.warn(message, 'If you made that change yourself, save the file once more.');
  });
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private code = new Set<string>();
  /** Aborted once its result is out of date. */
  private current = new AbortController();
  private runs = 0;
  private endedAt = 0;
  private isStopped = false;

  constructor(private readonly options: SynthOptions) {}

  async loop(): Promise<void> {
    if (this.options.output) this.files.ignoreOutput(realPathSoFar(path.resolve(this.project, this.options.output)));
    await this.files.ready;
    while (!this.isStopped) {
      this.current = new AbortController();
      const { signal } = this.current;
      const outdated = new Promise((resolve) => signal.addEventListener('abort', resolve));
      await this.run(signal);
      if (!signal.aborted) process.stderr.write('Watching for changes. Press Ctrl-C to stop.\n');
      await outdated;
    }
    for (const timer of this.timers.values()) clearTimeout(timer);
    await this.files.close();
    await this.assets.close();
  }

  stop(): void {
    this.isStopped = true;
    this.current.abort();
  }

  private async run(signal: AbortSignal): Promise<void> {
    this.runs++;
    this.endedAt = Infinity;
    try {
      this.followImports();
      const outdir = await synth({ ...this.options, signal });
      this.files.ignoreOutput(outdir);
      await this.assets.follow(outdir);
    } catch (thrown) {
      // A file can vanish while it is read, which is no reason to stop watching.
      const unexpected = error(undefined, `synth failed unexpectedly: ${String(thrown)}`, 'Save a file to try again.');
      if (!signal.aborted) printDiagnostics(StagecraftError.is(thrown) ? thrown.diagnostics : [unexpected]);
    }
    this.endedAt = performance.now();
  }

  private followImports(): void {
    const text = appOf(readConfig(), this.options.app).text.trim();
    const named = [...(SOURCE_FILE.test(text) ? [text] : []), ...entriesOf({ shell: true, text })];
    this.code = importedFiles(named.map((name) => realPathSoFar(path.resolve(this.project, name))));
    this.files.follow(this.code);
  }

  private hear(file: string, isEdit: boolean): void {
    const change = { file, isEdit, during: performance.now() < this.endedAt + ECHO_MS ? this.runs : undefined };
    clearTimeout(this.timers.get(file));
    this.timers.set(
      file,
      setTimeout(() => this.consider(change), QUIET_MS),
    );
  }

  private consider(change: Change): void {
    const { file } = change;
    this.timers.delete(file);
    const isCode = this.code.has(file) || file === path.join(this.project, CONFIG_FILE);
    const isInput = !this.files.isIgnored(file) || this.assets.holds(file);
    if (!isInput || this.echoes.isEcho(change, isCode) || this.current.signal.aborted) return;
    process.stderr.write(`\n${printable(portablePath(this.project, file))} changed.\n`);
    this.current.abort();
  }

  private warn(message: string, fix: string): void {
    printDiagnostics([warning(undefined, message, fix)]);
  }
}
