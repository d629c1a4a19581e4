import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { AllowlistStack } from './stack';

test('whatever is published, every range is allowed and no group has more than 50 rules', () => {
  const stack = new AllowlistStack(new App(), 'allowlist');
  const cidr = fc.ipV4().map((address) => `${address}/32`);

  fc.assert(
    fc.property(fc.array(cidr, { maxLength: 160, size: 'max' }), (ranges) => {
      const result = simulate(stack, { given: [[stack.ranges, ranges]], echo: true });
      const sizes = result.outputs.rules_per_group as number[];

      expect(result).toHaveInstances('terraform_data.cdn_group', Math.ceil(ranges.length / 50));
      expect(sizes.reduce((total, size) => total + size, 0)).toBe(ranges.length);
      expect(Math.max(...sizes)).toBeLessThanOrEqual(50);
    }),
    { numRuns: 25 },
  );
});
