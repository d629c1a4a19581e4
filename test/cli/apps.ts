import { synth } from '../support/project';

export const CDK_JSON = '{ "app": "main.ts" }';

const NAMES = '{ App, Stack, TerraformData, count }';
const BODY = `const app = new App();
const stack = new Stack(app, 'web');
const seed = new TerraformData(stack, 'seed', { input: ['a', 'b'] });`;

/** An app with one stack, `web`. The first of `lines` is line 5. */
export function app(...lines: string[]) {
  return [`import ${NAMES} from 'stagecraft';`, BODY, ...lines, ''].join('\n');
}

export function commonJsApp(...lines: string[]) {
  return [`const ${NAMES} = require('stagecraft');`, BODY, ...lines, ''].join('\n');
}

export const LATE_COUNT =
  "count(stack, 'late', seed.output.length, (scope) => new TerraformData(scope, 'item', { input: 1 }));";
export const SYNTH_CALL = 'app.synth();';

/** For tests of anything but the check, which takes longer than the rest of a run. */
export function synthUnchecked(directory: string, args: string[] = [], env: NodeJS.ProcessEnv = {}) {
  return synth(directory, ['--no-check', ...args], env);
}
