/// <reference types="jest" />
import { expect as importedExpect } from '@jest/globals';
import { Resource, type Input, type Stack } from 'stagecraft';
import 'stagecraft/testing/jest';

class Group extends Resource<{ name: Input<string>; ports?: Input<Set<number>>; rule: Input<{ from: number }[]> }> {}
declare const stack: Stack;

expect(stack).toHaveInstance(Group, { name: expect.any(String), ports: [1], rule: [{ from: 1 }] });
expect(stack).not.toHaveInstances(Group, [{ name: 'a' }]);
expect(stack).toHaveInstance('raw_type', { anything: 1 });
// @ts-expect-error: not an argument of the class
expect(stack).toHaveInstance(Group, { nmae: 'a' });
// @ts-expect-error: not a class of count
expect(stack).toHaveCount('a', 'late');

importedExpect(stack).toHaveInstances(Group, 2, { rule: [{ from: importedExpect.any(Number) }] });
importedExpect(stack).toHaveStages([['a.b'], importedExpect.arrayContaining(['c.d'])]);
// @ts-expect-error: the wrong type, at depth
importedExpect(stack).toHaveInstances(Group, 2, { rule: [{ from: '1' }] });
// @ts-expect-error: not an argument of the class
importedExpect(stack).toHaveInstances(Group, [{ nmae: 'a' }]);
