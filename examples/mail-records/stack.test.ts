import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { forEachSize } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { MailStack } from './stack';

test('every record is published, whether the service asks for none, one or many', () => {
  const stack = new MailStack(new App(), 'mail');

  forEachSize(stack, (result) => {
    const asked = result.valueOf(stack.receiving).length + result.valueOf(stack.sending).length;
    expect(result).toHaveOutputs({ records: asked });
  });
});
