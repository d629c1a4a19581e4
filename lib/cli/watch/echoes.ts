import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export interface Change {
  readonly file: string;
  /** False where the file came or went. */
  readonly isEdit: boolean;
  /** The number of the run that was under way, or had only just ended. */
  readonly during: number | undefined;
}

/** A person seldom saves a file during this many runs in a row. */
const RUNS_IN_A_ROW = 3;

/** Tells a person's edit from what a run writes itself, such as a log, which would start runs without end. */
export class Echoes {
  private readonly digests = new Map<string, string | undefined>();
  private readonly streaks = new Map<string, { readonly run: number; readonly length: number }>();

  constructor(private readonly onFound: (place: string) => void) {}

  /** An edit to the app's own code is never in doubt, unless it changes nothing. */
  isEcho({ file, isEdit, during }: Change, isCode: boolean): boolean {
    if (isCode) {
      const digest = digestOf(file);
      const isSame = this.digests.has(file) && this.digests.get(file) === digest;
      this.digests.set(file, digest);
      return isSame && during !== undefined;
    }
    // A new name in each run is known by its folder.
    const place = isEdit ? file : path.dirname(file) + path.sep;
    if (during === undefined) {
      this.streaks.delete(place);
      return false;
    }
    const { run = -1, length: before = 0 } = this.streaks.get(place) ?? {};
    const length = run === during ? before : run === during - 1 || before >= RUNS_IN_A_ROW ? before + 1 : 1;
    this.streaks.set(place, { run: during, length });
    if (length === RUNS_IN_A_ROW && before < length) this.onFound(place);
    return length >= RUNS_IN_A_ROW;
  }
}

function digestOf(file: string): string | undefined {
  try {
    return createHash('sha256').update(fs.readFileSync(file)).digest('hex');
  } catch {
    return undefined;
  }
}
