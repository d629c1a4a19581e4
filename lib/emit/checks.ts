import * as build from '../expr/syntax/build';
import type { CheckRecord, ConditionRecord } from '../program/program';
import { flattened } from './forms';

/** The engine cannot repeat a `check`, so one in a repeat asserts the condition of all instances, with the messages of those that fail. */
export function assertsOf({ asserts, repeat }: CheckRecord): readonly ConditionRecord[] {
  if (!repeat) return asserts;
  return asserts.map(({ condition, message }) => {
    const loop = build.loopOver(flattened(repeat.chain, build.object(['holds', 'message'], [condition, message])));
    const part = (name: string): typeof condition => build.index(build.bound(loop, 'value'), build.literal(name));
    const failing = build.forExpr(loop, { value: part('message'), condition: build.operation('!', [part('holds')]) });
    return {
      condition: build.call('alltrue', [flattened(repeat.chain, condition)]),
      message: build.call('join', [build.literal('\n'), build.call('distinct', [failing])]),
    };
  });
}
