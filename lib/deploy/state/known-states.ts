import fs from 'node:fs';
import path from 'node:path';
import isEqual from 'lodash/isEqual';
import mapValues from 'lodash/mapValues';
import sortBy from 'lodash/sortBy';
import * as v from 'valibot';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { replaceFiles } from '../../manifest/replace-files';
import { describeLocation, isSameLocation, LOCAL_DEFAULTS, resolvedIn, type StateLocation } from './backend';
import { withoutCredentialsIn } from './credentials';

export const KNOWN_STATES_FILE = 'cdk.states.json';
const VERSION = 1;
const NOTE = 'Written by Stagecraft: where each stack keeps its state. It holds no credential. Commit it.';

const texts = v.array(v.string());
const KNOWN_STATE = v.object({
  stack: v.string(),
  /** `planned` may never have had anything in it. A `forgotten` one is no longer this project's concern. */
  status: v.picklist(['planned', 'deployed', 'forgotten']),
  location: v.object({
    type: v.string(),
    settings: v.record(v.string(), v.unknown()),
    workspace: v.string(),
    inherited: v.record(v.string(), v.string()),
  }),
  /** Absent for a state that was found, and never used, by this version. */
  usedWith: v.optional(
    v.object({
      /** The backend settings that a flag gave. */
      chosen: texts,
      /** By input, the hashes of the values that it has had. An empty text stands for no value. */
      inputs: v.record(v.string(), texts),
      /** The inputs whose values are words of the stack's name or of this location. */
      words: v.record(v.string(), v.string()),
    }),
  ),
  /** The locations of the states that it reads. Absent until a deploy has shown that. */
  reads: v.optional(texts),
  formerNames: v.optional(texts),
});
const FILE = v.object({ version: v.literal(VERSION), states: v.array(KNOWN_STATE) });

export type KnownState = v.InferOutput<typeof KNOWN_STATE>;

/**
 * The states that a project has used. Nothing else remembers a stack that has left the app, or the backend that a
 * stack had before. It is only a list of places to look: what is deployed is always read from the state itself.
 */
export class KnownStates {
  private states: readonly KnownState[];

  /** The paths of local states are stored relative to `home`. */
  constructor(
    private readonly file: string,
    private readonly home: string,
  ) {
    this.states = this.read().map((state) => ({
      ...state,
      location: { ...state.location, ...resolvedIn(home, state.location) },
    }));
  }

  get all(): readonly KnownState[] {
    return this.states;
  }

  at(location: StateLocation): KnownState | undefined {
    return this.states.find((state) => isSameLocation(state.location, location));
  }

  /** In place of any that has its location. */
  put(state: KnownState): void {
    this.save([...this.apartFrom(state.location), state]);
  }

  remove(location: StateLocation): void {
    this.save(this.apartFrom(location));
  }

  /** After a move, those that read the old location read the new one. */
  redirectReaders(from: StateLocation, to: StateLocation): void {
    const redirect = (read: string): string => (read === describeLocation(from) ? describeLocation(to) : read);
    this.save(this.states.map((state) => (state.reads ? { ...state, reads: state.reads.map(redirect) } : state)));
  }

  private apartFrom(location: StateLocation): KnownState[] {
    return this.states.filter((state) => !isSameLocation(state.location, location));
  }

  private save(states: readonly KnownState[]): void {
    const stored = (some: readonly KnownState[]): KnownState[] =>
      sortBy(some, 'stack', ({ location }) => describeLocation(location)).map((state) => this.portable(state));
    const [before, after] = [stored(this.states), stored(states)];
    this.states = states;
    if (isEqual(before, after)) return;
    const text = `${JSON.stringify({ '//': NOTE, version: VERSION, states: after }, null, 2)}\n`;
    replaceFiles(new Map([[this.file, text]]));
  }

  private portable({ location, ...rest }: KnownState): KnownState {
    const settings = mapValues(withoutCredentialsIn(location.settings), (value, name) =>
      location.type === 'local' && name in LOCAL_DEFAULTS ? portablePath(this.home, String(value)) : value,
    );
    return { ...rest, location: { ...location, settings } };
  }

  private read(): readonly KnownState[] {
    if (!fs.existsSync(this.file)) return [];
    const text = new TextDecoder().decode(fs.readFileSync(this.file));
    const json = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() })), text);
    const parsed = v.safeParse(FILE, json.output);
    if (parsed.success) return parsed.output.states;
    const place = portablePath(projectDirectory(), path.resolve(this.file));
    const problem =
      json.success && json.output.version > VERSION
        ? error(place, 'A newer version of Stagecraft wrote this file.', 'Upgrade Stagecraft.')
        : error(
            place,
            "This list of the project's states cannot be read.",
            'If it has a merge conflict, keep the entries of both sides. If you delete it, no state is lost, but a stack that has left the app is no longer reported.',
          );
    throw new StagecraftError([problem]);
  }
}
