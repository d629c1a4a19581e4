import { createHash } from 'node:crypto';
import escapeRegExp from 'lodash/escapeRegExp';
import mapValues from 'lodash/mapValues';
import { describeLocation, locate, locatingSettings, type Backend } from './backend';
import type { KnownState } from './known-states';

/** A context key that has had this many values with one state, such as an image's tag, does not select that state. */
const VARYING = 3;
const NO_VALUE = '';
const COULD_SELECT = /^(?!TF_WORKSPACE$|STAGECRAFT_)[A-Z][A-Z\d_]*$/;
const WORD = /^[a-z][\w.-]+$/i;

/** What a stack's run has in common with the other runs of its environment. */
interface Selection {
  readonly workspace: string;
  /** The backend's settings, of which a flag or a variable gave those that are `chosen`. */
  readonly backend: Pick<Backend, 'settings'> & Partial<Backend>;
  readonly chosen: readonly string[];
}

/**
 * What selected this run's environment. The same stack with another state is another environment if anything here
 * differs. If nothing does, the code has changed, and the state has been left behind.
 */
export class Environment {
  private readonly context: Readonly<Record<string, string>>;
  /** The environment variables whose values are words of `stacks`. */
  private readonly variables: Readonly<Record<string, string>>;
  /** The name and the location of each of the app's stacks, as text. */
  private readonly stacks: readonly string[];

  constructor(context: Readonly<Record<string, unknown>>, stacks: readonly Pick<KnownState, 'stack' | 'location'>[]) {
    this.context = mapValues(context, (value) =>
      createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8),
    );
    this.stacks = stacks.map(textOf);
    // An app may read any environment variable. One that selects usually shows in a name, as `prod` in `prod/net`.
    this.variables = Object.fromEntries(
      Object.entries(process.env).flatMap(([name, value = '']) => {
        const isWord = COULD_SELECT.test(name) && WORD.test(value);
        return isWord && this.stacks.some((text) => asWord(value).test(text)) ? [[name, value]] : [];
      }),
    );
  }

  /** Whether a state was used in this environment. One whose use is not known may have been. */
  includes(state: KnownState, { workspace, backend, chosen }: Selection): boolean {
    const { location, usedWith } = state;
    const inheritedNow = Object.entries(locate(location, workspace).inherited);
    if (location.workspace !== workspace) return false;
    if (inheritedNow.some(([name, value]) => (location.inherited[name] ?? value) !== value)) return false;
    if (differsIn([...chosen, ...(usedWith?.chosen ?? [])], location, backend)) return false;
    if (!usedWith) return true;
    const { context, environment } = usedWith;
    const fitsKey = (key: string): boolean => {
      const seen = context[key] ?? [NO_VALUE];
      return seen.length >= VARYING || seen.includes(this.context[key] ?? NO_VALUE);
    };
    return (
      Object.keys({ ...context, ...this.context }).every(fitsKey) &&
      Object.entries(environment).every(([name, value]) => process.env[name] === value) &&
      !Object.entries(this.variables).some(
        ([name, value]) => !(name in environment) && this.differsOnlyIn(value, state),
      )
    );
  }

  /** What to store about a state that this run uses. */
  usage(chosen: readonly string[], earlier: KnownState['usedWith']): NonNullable<KnownState['usedWith']> {
    const context = mapValues({ ...earlier?.context, ...this.context }, (_, key) => {
      const seen = earlier ? (earlier.context[key] ?? [NO_VALUE]) : [];
      return [...new Set([...seen, this.context[key] ?? NO_VALUE])].slice(0, VARYING);
    });
    return { chosen: chosen.toSorted(), context, environment: this.variables };
  }

  /** Whether one of the app's stacks would be that one, with another word in place of this. */
  private differsOnlyIn(word: string, state: KnownState): boolean {
    return this.stacks
      .map((text) => text.split(asWord(word)))
      .some(
        (rest) => rest.length > 1 && new RegExp(`^${rest.map(escapeRegExp).join('[\\w.-]*')}$`).test(textOf(state)),
      );
  }
}

const asWord = (word: string): RegExp => new RegExp(`(?<![a-z\\d])${escapeRegExp(word)}(?![a-z\\d])`, 'i');

const textOf = ({ stack, location }: Pick<KnownState, 'stack' | 'location'>): string =>
  `${stack} ${describeLocation({ ...location, inherited: {} })}`;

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
