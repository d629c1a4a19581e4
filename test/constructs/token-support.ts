import { formatDiagnostic } from '../../lib/diagnostics/diagnostic';
import { has, Trait } from '../../lib/expr/syntax/node';
import { printExpr } from '../../lib/expr/syntax/print';
import { postOrder } from '../../lib/expr/syntax/walk';
import { exprOf, token } from '../../lib/frontend/constructs/tokens/token';

export const hcl = (input: unknown) => printExpr(exprOf(token(input)), { reference: ({ target }) => target.kind });

/** Everything that synthesis would report about the input. */
export function problems(input: unknown) {
  return postOrder([exprOf(token(input))], (expr) => has(expr, Trait.invalid))
    .flatMap((expr) => (expr.kind === 'invalid' ? [formatDiagnostic(expr.diagnostic)] : []))
    .join('\n');
}
