import { stripVTControlCharacters } from 'node:util';
import { withoutKeys } from '../../address/address';
import { changesIn } from '../../engine/plan-text';

const PROBLEM = /^(\w+) planned the following actions, but then encountered a problem:$/;
const SAYS_NOTHING = /^(Planning failed\.|No changes\.)/;
/** What follows a resource's last line, which closes its body. */
const END_OF_RESOURCE = /^ {4}\}$/;

/** The text of a plan that stopped at waiting work, as a plan of the rest. It says nothing of the `waiting` blocks. */
export function partialPlanText(text: string, waiting: ReadonlySet<string>): string {
  const kept: string[] = [];
  let isSkipping = false;
  let hasSkipped = false;
  for (const line of text.split('\n')) {
    const plain = stripVTControlCharacters(line);
    if (SAYS_NOTHING.test(plain)) return '';
    const [change] = changesIn(line);
    if (change) isSkipping = waiting.has(withoutKeys(change.address));
    hasSkipped ||= isSkipping;
    const isWrongTotal = hasSkipped && plain.startsWith('Plan: ');
    if (!isSkipping && !isWrongTotal)
      kept.push(PROBLEM.test(plain) ? plain.replace(PROBLEM, '$1 can plan these actions now:') : line);
    if (END_OF_RESOURCE.test(plain)) isSkipping = false;
  }
  return kept.join('\n').trimEnd();
}
