import { isFileSite } from '../../diagnostics/site';
import { demandKey, isMetByPrimitiveType, type Demand } from '../../expr/flow/demand';
import { needsOf } from '../../expr/flow/needs';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { familyOfType } from '../../expr/values';
import { declarationOf, definitionOf, labelOf, namedValueOf } from '../../program/records';

const UNMARKING = new Set(['nonsensitive', 'issensitive']);

/**
 * The name of a sensitive value that the engine would mark this part of the expression for, if there is one. A branch
 * that is not taken counts too. The traits of a construct's nodes tell where to look, but those of HCL stop at each name.
 */
export function secretIn(root: Expr, rootDemand: Demand, language: 'constructs' | 'hcl'): string | undefined {
  const seen = new Map<Expr, Set<string>>();
  const pending = [{ expr: root, demand: rootDemand }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { expr, demand } = next;
    const demands = seen.get(expr) ?? new Set();
    if (demands.has(demandKey(demand)) || (language === 'constructs' && !has(expr, Trait.sensitive))) continue;
    seen.set(expr, demands.add(demandKey(demand)));
    if (expr.kind === 'reference') {
      if (isMetByPrimitiveType(demand) && familyOfType(expr.type) === 'primitive') continue;
      const named = namedValueOf(expr);
      const declared = declarationOf(expr.target);
      if (declared && (has(expr, Trait.sensitive) || (named?.kind === 'output' && named.sensitive)))
        return labelOf(declared, expr.attribute);
      const definition = named && definitionOf(named);
      if (definition) pending.push({ expr: definition, demand });
    } else if (expr.kind === 'call' && expr.name === 'sensitive') {
      return isFileSite(expr.site) ? 'sensitive()' : 'Fn.sensitive()';
    } else if (expr.kind !== 'call' || !UNMARKING.has(expr.name)) {
      // `try` waits for all of a collection, but leaves each mark on its own item.
      pending.push(
        ...needsOf(expr, demand)
          .filter((need) => need.supplies || expr.kind !== 'call' || expr.name !== 'try')
          .reverse(),
      );
    }
  }
  return undefined;
}
