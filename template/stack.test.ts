import { App, TerraformData } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { SiteStack } from './stack';

test('each name in the pool gets a server', () => {
  const stack = new SiteStack(new App(), 'site');
  const result = simulate(stack, { given: [[stack.pool.output, 'a,b']] });

  expect(result).toHaveStages(2);
  expect(result).toHaveCount('server', { value: 2 });
  expect(result).toHaveInstance(TerraformData, { input: 'b.example.com' });
});
