import { expect, test } from '@jest/globals';
import { App, TerraformData } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { AlarmsStack } from './stack';

const stack = new AlarmsStack(new App(), 'monitoring');

test('the alarms need no extra stage', () => {
  expect(stack).toHaveStages(1);
  expect(stack).toHaveCount('metric', { known: 'synth', value: 2 });
});

test('both alarms notify the topic', () => {
  const result = simulate(stack, { given: [[stack.topicArn, 'arn:on-call']] });
  expect(result).toHaveInstances(TerraformData, 2, { input: { notify: 'arn:on-call' } });
});
