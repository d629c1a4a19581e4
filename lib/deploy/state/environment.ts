import { createHash } from 'node:crypto';
import escapeRegExp from 'lodash/escapeRegExp';
import mapValues from 'lodash/mapValues';
import pickBy from 'lodash/pickBy';
import { describeLocation, locate, locatingSettings, type Backend } from './backend';
import { looksSecret } from './credentials';
import type { KnownState } from './known-states';

/** Something that a run was given which may select its states: a context key, or a variable that was read. */
export interface Input {
  readonly kind: 'context' | 'env' | 'var' | 'app';
  readonly name: string;
  readonly value: string;
  /** False for an environment variable that only a library has read. */
  readonly isDirect?: boolean;
}

/** What a stack's run has in common with the other runs of its environment. */
interface Selection {
  readonly workspace: string;
  /** The backend's settings, of which flags gave those that are `chosen`. */
  readonly backend: Pick<Backend, 'settings'> & Partial<Backend>;
  readonly chosen: readonly string[];
}

type Stack = Pick<KnownState, 'stack' | 'location'>;
type Usage = NonNullable<KnownState['usedWith']>;

const NO_VALUE = '';
/** An input that has had this many values with one state, as an image's tag has, does not select that state. */
const VARYING = 2;

/**
 * What selected this run's environment. The same stack with another state is another environment if an input differs.
 * If none does, the code has changed, and the state has been left behind.
 */
export class Environment {
  /** Those that count, by `kind name`. */
  readonly inputs: ReadonlyMap<string, Input>;

  constructor(
    inputs: readonly Input[],
    private readonly stacks: readonly Stack[],
  ) {
    // Libraries read many variables. One that selects shows in a name, as `prod` does in `prod/net`.
    const counting = inputs.filter(
      ({ name, value, isDirect = true }) => !looksSecret(name) && (isDirect || this.shows(value)),
    );
    this.inputs = new Map(counting.map((input) => [`${input.kind} ${input.name}`, input]));
  }

  /** Whether a state was used in this environment. One whose use is not known may have been. */
  includes(state: KnownState, { workspace, backend, chosen }: Selection): boolean {
    const { location, usedWith } = state;
    const inheritedNow = Object.entries(locate(location, workspace).inherited);
    if (location.workspace !== workspace) return false;
    if (inheritedNow.some(([name, value]) => (location.inherited[name] ?? value) !== value)) return false;
    if (differsIn([...chosen, ...(usedWith?.chosen ?? [])], location, backend)) return false;
    if (usedWith) return [...Object.keys(usedWith.inputs), ...this.inputs.keys()].every((key) => this.fits(key, state));
    // With no record, only names tell: `net-dev` is not of a run whose `env=prod` shows in `net-prod`.
    const isComparable = (backend.type ?? location.type) === location.type;
    return !isComparable || [...this.inputs.values()].every(({ value }) => !this.shows(value) || showsIn(state, value));
  }

  /** What to store about a state that this run uses. A value is stored as text only if the state's name shows it. */
  usage(state: Stack, chosen: readonly string[], earlier: Usage | undefined): Usage {
    const now = Object.fromEntries([...this.inputs].map(([key, { value }]) => [key, value]));
    const inputs = mapValues({ ...earlier?.inputs, ...now }, (_, key) => {
      const seen = earlier ? (earlier.inputs[key] ?? [NO_VALUE]) : [];
      return isVarying(seen) ? seen : [...new Set([...seen, this.hashOf(key)])];
    });
    const words = { ...earlier?.words, ...pickBy(now, (value) => showsIn(state, value)) };
    return { chosen: chosen.toSorted(), inputs, words };
  }

  private fits(key: string, state: KnownState): boolean {
    const seen = state.usedWith?.inputs[key] ?? [NO_VALUE];
    if (seen.includes(this.hashOf(key)) || isVarying(seen)) return true;
    // One run may spell out the default that the other left unsaid. The value then shows in the names of both.
    const said = this.inputs.get(key)?.value;
    const word = said === undefined ? state.usedWith?.words[key] : seen.includes(NO_VALUE) ? said : undefined;
    return word !== undefined && showsIn(state, word) && this.shows(word);
  }

  private shows(word: string): boolean {
    return this.stacks.some((stack) => showsIn(stack, word));
  }

  /** Long enough to tell a few values apart, and too short to confirm a guess at one. */
  private hashOf(key: string): string {
    const value = this.inputs.get(key)?.value;
    return value === undefined ? NO_VALUE : createHash('sha256').update(value).digest('hex').slice(0, 4);
  }
}

const isVarying = (seen: readonly string[]): boolean => seen.filter((hash) => hash !== NO_VALUE).length >= VARYING;

/** Whether it is a whole word of the stack's name or of its state's location. */
function showsIn({ stack, location }: Stack, word: string): boolean {
  const parts = location.type === 'local' ? [describeLocation(location)] : Object.values(locatingSettings(location));
  const pattern = new RegExp(`(?<![a-z\\d])${escapeRegExp(word)}(?![a-z\\d])`, 'i');
  return word.length > 1 && [stack, ...parts].some((part) => part.length >= word.length && pattern.test(part));
}

/** Whether the two disagree on one of these settings that says where the state is. */
function differsIn(
  names: readonly string[],
  known: Backend,
  { type = known.type, settings }: Selection['backend'],
): boolean {
  if (type !== known.type) return false;
  const [before, now] = [locatingSettings(known), locatingSettings({ type, settings })];
  return Object.keys({ ...before, ...now }).some(
    (name) => names.includes(name.replace(/\..*/, '')) && before[name] !== now[name],
  );
}
