import countBy from 'lodash/countBy';
import minBy from 'lodash/minBy';
import { distance } from 'fastest-levenshtein';
import { withoutKeys } from '../../address/address';
import { plural } from '../../diagnostics/phrases';
import type { Instance, Selector, Simulation } from '../../simulate/types';
import { differences, show } from './difference';
import { simulationOf } from './subject';
import { indented, nameOf, verdict, type Verdict } from './verdict';

interface Compared {
  readonly instance: Instance<unknown>;
  readonly wrong: readonly string[];
}

export function toHaveInstance(subject: unknown, selector: Selector, args?: unknown): Verdict {
  return countMatches(simulationOf(subject), selector, args, undefined);
}

export function toHaveInstances(
  subject: unknown,
  selector: Selector,
  expected: number | readonly unknown[],
  args?: unknown,
): Verdict {
  const simulation = simulationOf(subject);
  if (typeof expected === 'number') return countMatches(simulation, selector, args, expected);

  const found = simulation.instances(selector);
  const wrong = [
    ...found.flatMap((instance, at) =>
      at < expected.length
        ? compare(instance, expected[at]).wrong.map((line) => `${instance.address}  ${line}`)
        : [`${instance.address}  is not expected: ${show(instance.args)}`],
    ),
    ...expected.slice(found.length).map((missing) => `missing: ${show(missing)}`),
  ];
  return verdict(
    wrong.length === 0,
    `have the ${plural(expected.length, 'listed instance')} of ${nameOf(selector)}`,
    () => [`Found ${found.length}:`, ...indented(wrong.length > 0 ? wrong : found.map((instance) => instance.address))],
  );
}

/** With no `count`, one or more will do. */
function countMatches(simulation: Simulation, selector: Selector, args: unknown, count: number | undefined): Verdict {
  const compared = simulation.instances(selector).map((instance) => compare(instance, args));
  const matching = compared.filter(({ wrong }) => wrong.length === 0).map(({ instance }) => instance.address);
  const pass = count === undefined ? matching.length > 0 : matching.length === count;
  const amount = count === undefined ? 'an instance' : plural(count, 'instance');
  return verdict(
    pass,
    `have ${amount} of ${nameOf(selector)}${args === undefined ? '' : ` with ${show(args)}`}`,
    () => {
      if (compared.length === 0) return describeOthers(simulation);
      const tooFew = matching.length < (count ?? 1);
      return [
        `Found ${matching.length}${args === undefined ? '' : ` among ${compared.length}`}${matching.length > 0 ? ':' : '.'}`,
        ...indented(matching),
        ...(tooFew ? describeNearest(compared, args) : []),
      ];
    },
  );
}

function compare(instance: Instance<unknown>, args: unknown): Compared {
  return { instance, wrong: differences(instance.args, args ?? {}, 'partial') };
}

const MOST_COMPARED_CHARACTERS = 500;

/** The one with the fewest differences, and of those the one that reads most like what was expected. */
function describeNearest(compared: readonly Compared[], args: unknown): string[] {
  const text = (value: unknown): string => show(value).slice(0, MOST_COMPARED_CHARACTERS);
  const wanted = text(args);
  const nearest = minBy(
    compared.filter(({ wrong }) => wrong.length > 0),
    ({ instance, wrong }) => wrong.length * (MOST_COMPARED_CHARACTERS + 1) + distance(text(instance.args), wanted),
  );
  if (!nearest) return [];
  const { instance, wrong } = nearest;
  return [`The nearest is ${instance.address}, with ${show(instance.args)}:`, ...indented(wrong)];
}

function describeOthers(simulation: Simulation): string[] {
  const blocks = Object.entries(countBy(simulation.instances(), ({ address }) => withoutKeys(address)));
  if (blocks.length === 0) return ['Found none, and no instance of any other type.'];
  return ['Found none. There are:', ...indented(blocks.map(([block, count]) => `${count} of ${block}`))];
}
