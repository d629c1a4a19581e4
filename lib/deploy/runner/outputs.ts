import once from 'lodash/once';
import { stringifyExact } from '../../manifest/exact-json';
import type { Outputs } from '../../engine/report';
import { childrenOf, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { EXPORT_PREFIX } from '../../manifest/manifest';
import { declarationOf, definitionOf, namedValueOf } from '../../program/records';
import { configurationOf } from '../workspace/configuration';
import type { Unit } from '../workspace/unit';
import { valuesOf } from '../workspace/variables';
import type { Session } from './session';

/** One of the user's own outputs. Its value is exact, and absent only if it is sensitive and the engine left it out. */
export interface OutputValue {
  readonly sensitive: boolean;
  readonly value: unknown;
}

export type UnitOutputs = Readonly<Record<string, OutputValue>>;

/** An output that holds a secret which `terraform_data` has stripped of its mark counts as sensitive too. */
export function ownOutputs(outputs: Outputs, unit: Unit, { setup }: Session): UnitOutputs {
  const declared = once(() => configurationOf(unit, setup, setup.planArgs)?.program.stacks[0]?.outputs);
  const hasUnknownSecret = once(() => {
    const sensitive = unit.variables().filter((variable) => variable.sensitive);
    const values = sensitive.length > 0 ? valuesOf(unit, setup) : undefined;
    return sensitive.some(({ name }) => !values?.has(name));
  });
  const hasLostItsMark = (name: string, value: unknown): boolean => {
    const text = stringifyExact([value]);
    const showsSecret = setup.secrets.areIn(text);
    // `output` needs no variables, and without a secret's value any text may be that secret.
    if (!showsSecret && !(text.includes('"') && hasUnknownSecret())) return false;
    const expr = declared()?.find((output) => output.name === name)?.value;
    return expr === undefined ? showsSecret : carriesSecret(expr);
  };
  return Object.fromEntries(
    Object.entries(outputs)
      .filter(([name]) => !name.startsWith(EXPORT_PREFIX))
      .map(([name, { sensitive, value }]) => [name, { sensitive: sensitive || hasLostItsMark(name, value), value }]),
  );
}

/** Whether a sensitive variable flows into it, through locals, modules and the inputs of `terraform_data`. */
function carriesSecret(root: Expr): boolean {
  return postOrder([root], () => true, sourcesOf).some((expr) => {
    const named = expr.kind === 'reference' ? namedValueOf(expr) : undefined;
    return named?.kind === 'variable' && named.sensitive === true;
  });
}

function sourcesOf(expr: Expr): readonly Expr[] {
  if (expr.kind === 'call' && expr.name === 'nonsensitive') return [];
  if (expr.kind === 'index' && expr.key.kind === 'literal' && expr.key.value === 'id' && isResource(expr.collection))
    return [];
  if (expr.kind !== 'reference') return childrenOf(expr);
  const named = namedValueOf(expr);
  if (named) return [definitionOf(named) ?? []].flat();
  const block = declarationOf(expr.target);
  return block?.kind === 'resource' && block.type === 'terraform_data' ? [block.args.get('input') ?? []].flat() : [];
}

const isResource = (expr: Expr): boolean =>
  expr.kind === 'index' ? expr.collection.kind === 'instances' : expr.kind === 'reference' && !namedValueOf(expr);
