import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import 'stagecraft/testing/jest';
import { ClusterStack, PrivateKey } from './stack';

test("the provider's resources wait for the cluster", () => {
  const stack = new ClusterStack(new App(), 'cluster');

  expect(stack).toDeployInStage('terraform_data.cluster', 1);
  expect(stack).toDeployInStage(PrivateKey, 2);
});
