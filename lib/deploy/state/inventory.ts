import fs from 'node:fs';
import path from 'node:path';
import memoize from 'lodash/memoize';
import once from 'lodash/once';
import uniqBy from 'lodash/uniqBy';
import { isInside, projectDirectory } from '../../diagnostics/project';
import { OWN_DATA } from '../../frontend/hcl/read/data-directory';
import { defaultStateFile } from '../../manifest/manifest';
import type { Unit } from '../workspace/unit';
import { describeLocation, isSameLocation, locate, resolvedIn, type Backend, type StateLocation } from './backend';
import type { Connection } from './connection';
import { Environment, type Input } from './environment';
import { KNOWN_STATES_FILE, KnownStates, type KnownState } from './known-states';

const DEFAULT_STATE = /^terraform\.(.+)\.tfstate(?:\.d)?$/;

/**
 * Where else than in today's configuration a project may have states: those that it has used, and those that the first
 * release or the bare engine left. It opens none of them.
 */
export class Inventory {
  readonly environment = once(() => {
    const connections = this.units.map((unit) => ({ stack: unit.name, ...this.connectionOf(unit) }));
    return new Environment([...this.inputs, ...connections.flatMap(({ inputs }) => inputs)], connections);
  });
  private readonly listIn = memoize((file: string, home: string) => new KnownStates(file, home));

  constructor(
    private readonly units: readonly Unit[],
    private readonly inputs: readonly Input[],
    private readonly connectionOf: (unit: Unit) => Connection,
  ) {}

  /** An app has one list, beside `cdk.json`. A plain root has its own, among the engine's data. */
  listOf(unit: Unit): KnownStates {
    return unit.manifest
      ? this.listIn(path.join(projectDirectory(), KNOWN_STATES_FILE), projectDirectory())
      : this.listIn(path.join(this.connectionOf(unit).data.main, OWN_DATA, KNOWN_STATES_FILE), unit.directory);
  }

  /** What is known of the state that the unit has now. */
  ownOf(unit: Unit): KnownState | undefined {
    const known = this.listOf(unit).at(this.connectionOf(unit).location);
    return known?.status === 'forgotten' ? undefined : known;
  }

  /** The states of any stack and any environment that no stack of this run has. */
  unused(unit: Unit): KnownState[] {
    const list = this.listOf(unit);
    const found = this.found(unit).filter(({ location }) => !list.at(location));
    const isUsed = (location: StateLocation): boolean =>
      this.units.some((other) => isSameLocation(this.connectionOf(other).location, location));
    return uniqBy([...list.all, ...found], ({ location }) => describeLocation(location)).filter(
      ({ status, location }) => status !== 'forgotten' && !isUsed(location),
    );
  }

  /** The states that the unit had in this environment before its backend was changed. */
  formerOf(unit: Unit): KnownState[] {
    const { location, chosen } = this.connectionOf(unit);
    const selection = { workspace: location.workspace, backend: location, chosen };
    return this.unused(unit).filter(
      (state) => (!unit.manifest || state.stack === unit.name) && this.environment().includes(state, selection),
    );
  }

  /** The states of this environment whose stacks the app no longer has. */
  departed(): KnownState[] {
    const unit = this.units.find(({ manifest }) => manifest);
    if (!unit) return [];
    const { location, givenSettings: settings } = this.connectionOf(unit);
    const selection = { workspace: location.workspace, backend: { settings }, chosen: Object.keys(settings) };
    return this.unused(unit).filter(
      (state) => !this.units.some(({ name }) => name === state.stack) && this.environment().includes(state, selection),
    );
  }

  /** Notes that this run uses the unit's state. Whatever `change` leaves out stays as it was. */
  remember(unit: Unit, change: Partial<KnownState> = {}): void {
    const { location, chosen, isDeclared } = this.connectionOf(unit);
    // A root with no backend has its state where it is always looked for.
    if (!isDeclared) return;
    const earlier = this.ownOf(unit);
    const usedWith = this.environment().usage({ stack: unit.name, location }, chosen, earlier?.usedWith);
    this.listOf(unit).put({ stack: unit.name, status: 'planned', ...earlier, location, usedWith, ...change });
  }

  /** The default state files, and the backend that the unit's folder was initialised with. */
  private found(unit: Unit): KnownState[] {
    const { data, location } = this.connectionOf(unit);
    const stateOf = (stack: string, backend: Backend): KnownState => ({
      stack,
      status: 'planned',
      location: locate(backend, location.workspace),
    });
    const defaults = unit.manifest
      ? fs.readdirSync(projectDirectory()).flatMap((file) => {
          const [, name] = DEFAULT_STATE.exec(file) ?? [];
          if (name === undefined) return [];
          const settings = { path: defaultStateFile(name), workspace_dir: `${defaultStateFile(name)}.d` };
          return stateOf(name, resolvedIn(projectDirectory(), { type: 'local', settings }));
        })
      : [stateOf(unit.name, resolvedIn(unit.directory, { type: 'local', settings: {} }))];
    // In a data folder that is shared, it may be another root's.
    const recorded = isInside(fs.realpathSync(unit.directory), data.main) ? data.inMain().backend() : undefined;
    return [...defaults, ...(recorded ? [stateOf(unit.name, recorded)] : [])];
  }
}
