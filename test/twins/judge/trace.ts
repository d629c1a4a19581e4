import { operationsOf, type Operation, type Recording } from '../run/recording';
import { isHelper, parseState, unmoved, type State } from '../run/state';
import { ID } from '../run/twin';

export interface TracedOperation extends Operation {
  address: string;
  /** The same on both sides for the same operation. */
  key: string;
}

/** A recording in which the id of each new object is a name made from its address, so that two sides can be compared. */
export interface Trace {
  operations: TracedOperation[];
  /** After each apply. */
  states: State[];
  final: State;
  /** Puts the names in the place of the new ids. */
  named(text: string): string;
}

export function traceOf({ applies, state }: Recording, before: State): Trace {
  const operations = operationsOf(applies).filter(({ printed }) => !isHelper(printed));
  const states = [...applies.map((apply) => apply.state), state].map(parseState);

  const owners = new Map<string, string>();
  for (const [round, { objects }] of states.entries()) {
    for (const { id, printed } of [...operations.filter((operation) => operation.round === round), ...objects])
      if (id && !before.objects.some((old) => old.id === id)) owners.set(id, unmoved(printed));
  }
  const named = (text: string): string =>
    text.replace(ID, (id) => {
      const address = owners.get(id);
      if (address === undefined) return id;
      const isLast = [...owners].findLast(([, owner]) => owner === address)![0] === id;
      return `${isLast ? 'new' : 'interim'}(${named(address).replace(/terraform_data\.|"/g, '')})`;
    });

  // A reader of a whole repeat sorts the ids, which puts them in another order on each side.
  const namedValue = (value: unknown) =>
    typeof value === 'string' && value.match(ID) ? named(value).split(',').sort().join() : value;
  const namedFields = (fields: Record<string, unknown>) =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, namedValue(value)]));
  const namedStates = states.map(({ objects, outputs }) => ({
    outputs: namedFields(outputs),
    objects: objects.map((object) => ({
      ...object,
      address: named(object.address),
      id: named(object.id),
      input: namedFields(object.input),
      triggers: namedFields(object.triggers),
    })),
  }));

  return {
    operations: operations.map((operation) => {
      const address = named(unmoved(operation.printed));
      const object = operation.action === 'delete' ? ` ${named(operation.id ?? '')}` : '';
      return { ...operation, address, key: `${operation.action} ${address}${object}` };
    }),
    states: namedStates.slice(0, -1),
    final: namedStates.at(-1)!,
    named,
  };
}

const SIGNS = { create: '+', update: '~', delete: '-' };

export function describeOperation({ action, address, end }: TracedOperation) {
  return `${SIGNS[action]}${address}${end === Infinity ? ' (failed)' : ''}`;
}
