import type { IConstruct } from 'constructs';
import { refuseOtherCopy } from './copies';

/** A rule that is applied to every construct of a subtree, once the program has built it. */
export interface Aspect {
  visit(construct: IConstruct): void;
}

const aspectsByScope = new WeakMap<IConstruct, Aspects>();
let isAnyAdded = false;

/** The aspects of one scope. They run at synthesis: an outer scope's first, and in the order in which they were added. */
export class Aspects {
  static of(scope: IConstruct): Aspects {
    refuseOtherCopy(scope);
    const aspects = aspectsByScope.get(scope) ?? new Aspects();
    aspectsByScope.set(scope, aspects);
    return aspects;
  }

  readonly #added: Aspect[] = [];

  private constructor() {}

  get all(): readonly Aspect[] {
    return this.#added;
  }

  add(aspect: Aspect): void {
    this.#added.push(aspect);
    isAnyAdded = true;
  }
}

/** False spares a walk of the whole tree. */
export const mayHaveAspects = (): boolean => isAnyAdded;

/** Like `Aspects.of(scope).all`, but allocates nothing for the many constructs that have none. */
export function aspectsOn(scope: IConstruct): readonly Aspect[] | undefined {
  return aspectsByScope.get(scope)?.all;
}
