import { toProviderName } from '../../address/names';
import { typeOfValue } from '../../codegen/infer/blocks';
import { attributeOf, elementOf } from '../../codegen/infer/join';
import type { StaticType } from '../../codegen/infer/types';
import type { Field, Nesting } from '../../codegen/schema';
import { fieldsByName } from '../source/catalogue';
import { convertedLiteral } from '../source/literals';
import { apply, constant, isApplied, type Term } from './terms';

const isNull = (term: Term): boolean => term.kind === 'constant' && term.value === null;

const mapMembers = (members: ReadonlyMap<string, Term>, change: (value: Term, name: string) => Term): Term => ({
  kind: 'members',
  members: new Map([...members].map(([name, value]) => [name, change(value, name)])),
});

/** With each constant converted as the engine converts it for an argument of this type. */
export function asType(term: Term, type: StaticType): Term {
  if (term.kind === 'constant') return constant(convertedLiteral(term.value, type));
  if (term.kind === 'members') return mapMembers(term.members, (value, name) => asType(value, attributeOf(type, name)));
  if (isApplied(term, 'tuple'))
    return apply('tuple', ...term.args.map((item, at) => asType(item, attributeOf(type, String(at)))));
  if (!isApplied(term, 'object')) return term;
  return apply(
    'object',
    ...term.args.map((part, at) => (at < term.args.length / 2 ? part : asType(part, elementOf(type)))),
  );
}

/** An argument or a nested block as the provider gets it: by its own names, and with a null the same as nothing. */
export function asField(term: Term, field: Field | undefined): Term {
  if (!field) return term;
  return 'plain' in field.value ? asType(term, typeOfValue(field.value)) : asNested(term, field.value);
}

function asNested(term: Term, nesting: Nesting): Term {
  const fields = fieldsByName(nesting.fields);
  const one = (item: Term): Term => {
    if (item.kind !== 'members') return item;
    const members = [...item.members]
      .filter(([, value]) => !isNull(value))
      .map(([name, value]) => [toProviderName(name), value] as const);
    return mapMembers(new Map(members), (value, name) => asField(value, fields.get(name)));
  };
  const several = (list: Term): Term => {
    if (isApplied(list, 'tuple')) return apply('tuple', ...list.args.map(one));
    if (isApplied(list, 'concat'))
      return list.args.length === 1 ? several(list.args[0] ?? list) : apply('concat', ...list.args.map(several));
    if (list.kind !== 'comprehension') return list;
    return {
      ...list,
      pass(key, value) {
        const pass = list.pass(key, value);
        return { ...pass, value: one(pass.value) };
      },
    };
  };
  if (term.kind !== 'members') return several(term);
  if (nesting.collection === 'map') return mapMembers(term.members, one);
  return nesting.isBlock ? apply('tuple', one(term)) : one(term);
}
