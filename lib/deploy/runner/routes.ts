import groupBy from 'lodash/groupBy';
import once from 'lodash/once';
import { respell } from '../../address/address';
import type { MoveManifest } from '../../manifest/manifest';
import { moverIn } from '../../program/moves';
import type { State } from '../state/state';
import { configurationOf } from '../workspace/configuration';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** The moves from one stack into another. */
export interface Route {
  readonly source: Unit;
  readonly destination: Unit;
  readonly moves: readonly MoveManifest[];
}

/** A route, with the states of its two ends before its objects move. */
export interface OpenRoute extends Route {
  readonly from: State;
  readonly to: State;
}

/** Those that start or end at any of these units. */
export function routesOf(units: readonly Unit[], all: readonly Unit[]): Route[] {
  return all.flatMap((destination) =>
    Object.entries(groupBy(destination.manifest?.moves, 'stack')).flatMap(([name, declared]): Route | [] => {
      const moves = declared.map((move) => ({ ...move, from: respell(move.from), to: respell(move.to) }));
      const source = all.find((unit) => unit.name === name);
      return source && (units.includes(source) || units.includes(destination)) ? { source, destination, moves } : [];
    }),
  );
}

/** Gives the address that an object of the unit's state has once the engine has made the moves within that unit. */
export function addressAfterMoves(unit: Unit, { setup }: Session): (address: string) => string {
  const mover = once(() => {
    const stack = configurationOf(unit, setup, setup.planArgs)?.program.stacks[0];
    return stack && moverIn(stack);
  });
  return (address) => mover()?.(address).address ?? address;
}
