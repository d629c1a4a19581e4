import { Dice } from './dice';
import { edited, type Edited } from './edits';
import { fitted } from './fit';
import { Generator } from './generate';
import type { Form } from './program';

/** What gets in the way of a deploy. `choice` picks among what the step turns out to create or delete. */
export type Mishap =
  | { kind: 'failed create'; choice: number }
  | { kind: 'prevent_destroy'; choice: number }
  /** So many rounds go through `plan --out` and `deploy --plan`, and a plain deploy does the rest. */
  | { kind: 'saved rounds'; rounds: number }
  /** The engine is gone after so many rounds, and the deploy is run again. */
  | { kind: 'stop'; rounds: number };

export interface Step extends Edited {
  mishap?: Mishap;
}

export const FORMS = ['ts', 'root', 'modules'] as const;

/** A first deploy and three to five later ones. A seed gives the same blocks and edits in every form. */
export function seriesOf(seed: number, asked: (typeof FORMS)[number]): Step[] {
  const dice = new Dice(seed);
  const form: Form = dice.chance(0.3) && asked === 'modules' ? 'ts-modules' : asked;
  const generator = new Generator(dice);
  const steps: Edited[] = [{ program: generator.program(form), edits: ['first deploy'] }];
  for (let left = 3 + dice.below(3); left > 0; left--) steps.push(edited(steps.at(-1)!.program, generator));
  return steps.map((step) => ({ ...step, program: fitted(step.program), mishap: mishapOf(dice) }));
}

function mishapOf(dice: Dice): Mishap | undefined {
  const kind = dice.weighted({ none: 60, 'failed create': 9, prevent_destroy: 7, 'saved rounds': 9, stop: 15 });
  if (kind === 'none') return undefined;
  if (kind === 'saved rounds' || kind === 'stop') return { kind, rounds: dice.pick([1, 1, 1, 1, 2, 2, 3])! };
  return { kind, choice: dice.below(1000) };
}
