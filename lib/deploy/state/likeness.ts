import isEmpty from 'lodash/isEmpty';
import isEqual from 'lodash/isEqual';

/** What a state or a plan records of an object. */
export interface Recorded {
  readonly attributes?: unknown;
  readonly identity?: unknown;
}

/** What providers give as the id of every object of a type that has no id of its own. */
const NO_IDS: readonly unknown[] = [undefined, null, '', '-', 'none', 'static'];

/**
 * Whether two records of one type are of one object. An id alone gives only `maybe`: it may be a hash of the content, or
 * unique only within an account. An ARN alone proves nothing either, since some types give that of their target.
 */
export function isSameObject(one: Recorded, other: Recorded): 'yes' | 'maybe' | 'no' {
  if (!isEmpty(one.identity) && !isEmpty(other.identity)) return isEqual(one.identity, other.identity) ? 'yes' : 'no';
  if (!isEmpty(one.attributes) && isEqual(one.attributes, other.attributes)) return 'yes';
  const [first, second] = [one.attributes, other.attributes] as ({ id?: unknown; arn?: unknown } | null | undefined)[];
  if (NO_IDS.includes(first?.id) || !isEqual(first?.id, second?.id)) return 'no';
  if (!first?.arn || !second?.arn) return 'maybe';
  return first.arn === second.arn ? 'yes' : 'no';
}
