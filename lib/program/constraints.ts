const CLAUSE = /^\s*([<>]=?|!?=|~>)?\s*v?(\d+(?:\.\d+){0,2})(?:[-+][\w.+-]+)?\s*$/;

export const isConstraint = (text: string): boolean => text.split(',').every((clause) => CLAUSE.test(clause));

/** Whether a provider's release meets a constraint such as `>= 6.28, < 7`. A pre-release counts as its release. */
export function satisfies(version: string, constraint: string): boolean {
  const actual = version.split('.').map((part) => parseInt(part, 10));
  return constraint.split(',').every((clause) => {
    const [, operator = '=', written] = CLAUSE.exec(clause) ?? [];
    if (written === undefined) return false;
    const wanted = written.split('.').map(Number);
    const order = [0, 1, 2].map((at) => (actual[at] ?? 0) - (wanted[at] ?? 0)).find((step) => step !== 0) ?? 0;
    if (operator === '!=') return order !== 0;
    if (operator !== '~>') return operator.includes(order < 0 ? '<' : order > 0 ? '>' : '=');
    return order >= 0 && wanted.slice(0, Math.max(1, wanted.length - 1)).every((part, at) => part === actual[at]);
  });
}
