import { select, withUpstream } from '../../deploy/workspace/order';
import type { Unit } from '../../deploy/workspace/unit';
import type { EngineOptions } from './options';

/** The stacks that `plan` and `deploy` work on. */
export function chosenStacks(units: readonly Unit[], names: readonly string[], options: EngineOptions): Unit[] {
  const named = select(units, names);
  return options.exclusively ? named : withUpstream(named, units);
}
