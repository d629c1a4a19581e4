import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { ANY, FLAT, type PathStep } from '../../../expr/flow/demand';
import { originsOf, type Origin } from '../../../expr/flow/origins';
import {
  bound,
  call,
  declassified,
  forExpr,
  index,
  literal,
  loopOver,
  operation,
  tuple,
} from '../../../expr/syntax/build';
import {
  has,
  hasPlainKeys,
  isNull,
  Trait,
  type BlockLayout,
  type Expr,
  type ObjectExpr,
} from '../../../expr/syntax/node';
import { DYNAMIC, type Type } from '../../../expr/values/type';
import type { BlockRecord, Body, NestedBlocks, ProviderRecord } from '../../../program/program';
import { providerNameOf } from '../arguments';
import { fieldOf, reshape } from './nested-attributes';

/** The owner's arguments, with each declared block written out or, where it is given as a token, made `dynamic`. */
export function bodyOf(owner: BlockRecord | ProviderRecord, diagnostics: Diagnostic[]): Body {
  function body(entries: Iterable<readonly [string, Expr]>, layout: BlockLayout): Body {
    const result = new Map<string, Expr | NestedBlocks>();
    for (const [given, value] of entries) {
      const name = providerNameOf(given, owner.naming);
      const inner = layout.get(name);
      if (!inner || isNull(value) || has(value, Trait.invalid)) result.set(name, value);
      else
        result.set(name, (inner.shape?.as ?? 'block') === 'block' ? blocks(name, value, inner) : reshape(value, inner));
    }
    return result;
  }

  function blocks(name: string, value: Expr, layout: BlockLayout): NestedBlocks {
    const items = (value.kind === 'tuple' ? value.items : [value]).filter((item) => !isNull(item));
    if (items.every(hasPlainKeys)) {
      const entriesOf = ({ keys, values }: ObjectExpr): [string, Expr][] =>
        values.map((one, at) => [keys[at] as string, one]);
      return { kind: 'static', bodies: items.map((item) => body(entriesOf(item), layout)) };
    }
    const loop = loopOver(asCollection(value));
    const item = bound(loop, 'value');
    const variants = originsOf(item)
      .filter(({ expr }) => !isNull(expr))
      .map(fieldsOf);
    if (layout.shape && variants.includes(undefined)) {
      return {
        kind: 'dynamic',
        loop,
        body: body(
          layout.shape.fields.map((field) => [field, fieldOf(item, field)]),
          layout,
        ),
      };
    }
    if (variants.includes(undefined)) {
      diagnostics.push(
        error(
          owner.site,
          `The block "${name}" of "${owner.path}" is given a token whose fields cannot be seen, and the engine needs their names to write a dynamic block.`,
          "Name them: list.map((item) => ({ port: item.get('port') })).",
        ),
      );
    }
    const fields = [...new Set(variants.flatMap((names) => names ?? []))].map((field): [string, Expr] => {
      const isInAll = variants.every((names) => names?.includes(field));
      return [field, isInAll ? index(item, literal(field)) : call('lookup', [item, literal(field), literal(null)])];
    });
    return { kind: 'dynamic', loop, body: body(fields, layout) };
  }

  return body(owner.args, owner.naming.blocks);
}

/** One block, or none, becomes a list. So does a list in which some are switched off with null. */
function asCollection(value: Expr): Expr {
  const mayBeSingle = originsOf(value).some(({ expr }) => !['tuple', 'for', 'instances'].includes(expr.kind));
  if (!mayBeSingle && !originsOf(value, [ANY]).some(({ expr }) => isNull(expr))) return value;
  const loop = loopOver(call('flatten', [tuple([value])]));
  const item = bound(loop, 'value');
  // A block that holds a secret would make the comparison, and so the whole list, sensitive.
  const isPresent = declassified(operation('!=', [item, literal(null)]));
  return forExpr(loop, { value: item, condition: isPresent });
}

function fieldsOf({ expr, path }: Origin): readonly string[] | undefined {
  if (hasPlainKeys(expr)) return expr.keys;
  const type = expr.kind === 'reference' ? path.reduce(typeAt, expr.type) : DYNAMIC;
  return type.kind === 'object' ? [...type.attributes.keys()] : undefined;
}

function typeAt(type: Type, step: PathStep): Type {
  if (step === FLAT) return type.kind === 'list' || type.kind === 'set' ? typeAt(type.element, FLAT) : type;
  if ('element' in type) return type.element;
  return (type.kind === 'object' && typeof step === 'string' && type.attributes.get(step)) || DYNAMIC;
}
