import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { GreeterStack } from './stack';

const stack = new GreeterStack(new App(), 'greeter');

test('the function needs no extra stage', () => {
  expect(stack).toHaveStages(1);
});

test('the function gets the zip, its hash and the role', () => {
  const result = simulate(stack, { given: [[stack.role.attr('arn'), 'arn:greeter']] });
  expect(result).toHaveInstances('aws_lambda_function', 1, {
    filename: expect.stringMatching(/\.zip$/),
    source_code_hash: stack.code.hash,
    role: 'arn:greeter',
  });
});
