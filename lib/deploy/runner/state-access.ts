import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { EngineRoot } from '../../engine/root';
import type { StateLocation } from '../state/backend';
import type { Connection } from '../state/connection';
import type { Inventory } from '../state/inventory';
import type { StateStore } from '../state/store';
import type { FolderLock } from '../workspace/folder-lock';
import type { Unit } from '../workspace/unit';

/** The part of a session that reaches the states, for the code that the session itself calls. */
export interface StateAccess {
  readonly setup: {
    readonly units: readonly Unit[];
    readonly lock: FolderLock;
    readonly commandLine: (words: readonly string[]) => string;
  };
  inventory(): Inventory;
  connectionOf(unit: Unit): Connection;
  rootOf(unit: Unit): EngineRoot;
  storeOf(unit: Unit, location?: StateLocation): StateStore;
  warnOnce(warning: Diagnostic): void;
}
