export type Kind =
  | 'exit code'
  | 'still pending'
  | 'file changed'
  | 'helper in state'
  | 'protected object deleted'
  | 'missing operation'
  | 'extra operation'
  | 'wrong value written'
  | 'wrong output between rounds'
  | 'wrong final state'
  | 'wrong final output'
  | OrderKind;

/** How an order of the twin is broken. `orders.ts` says when each applies. */
export type OrderKind =
  | 'written before what it uses'
  | 'replaced in the wrong order'
  | 'old object deleted under a dependent'
  | 'old object deleted before a new dependent'
  | 'deleted after what it uses'
  | 'found replaced too late'
  | 'found unwanted too late'
  | 'found unwanted after an unrelated deletion';

/**
 * The differences that cannot be avoided. Each is allowed only if, before the round in which it arises, `synth` printed
 * a warning that holds this phrase and the instance's full address.
 */
export const ALLOWANCES: Partial<Record<Kind, string>> = {
  'found unwanted too late': 'may be deleted after',
  'found replaced too late': 'may be deleted after',
};

export function isAnnounced(kind: Kind, addresses: string[], said: string) {
  const phrase = ALLOWANCES[kind];
  if (phrase === undefined) return false;
  const warnings = said.match(/^(?:\S.*?: )?warning: .*(?:\n[ \t].*)*/gm) ?? [];
  return warnings.some((warning) => warning.includes(phrase) && addresses.some((one) => names(warning, one)));
}

/** Not as a part of a longer address. */
function names(text: string, address: string) {
  return new RegExp(`(?<![\\w.])${address.replace(/[.[\]()]/g, '\\$&')}(?![\\w[]|\\.\\w)`).test(text);
}
