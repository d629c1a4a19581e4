import { stripVTControlCharacters } from 'node:util';
import { withoutKeys } from '../../address/address';
import { withoutObjects } from '../../engine/plan-text';

const PROBLEM = /^(\w+) planned the following actions, but then encountered a problem:$/;
const SAYS_NOTHING = /^(Planning failed\.|No changes\.)/m;

/** The text of a plan that stopped at waiting work, as a plan of the rest. It says nothing of the `waiting` blocks. */
export function partialPlanText(text: string, waiting: ReadonlySet<string>): string {
  if (SAYS_NOTHING.test(stripVTControlCharacters(text))) return '';
  return withoutObjects(text, (address) => waiting.has(withoutKeys(address)))
    .split('\n')
    .map((line) => {
      const plain = stripVTControlCharacters(line);
      return PROBLEM.test(plain) ? plain.replace(PROBLEM, '$1 can plan these actions now:') : line;
    })
    .join('\n');
}
