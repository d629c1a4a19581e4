import { convert } from '../values/convert';
import { BOOL, DYNAMIC, listOf, mapOf, NUMBER, setOf, STRING, type Type } from '../values/type';
import { partialOrNull } from './collection-arguments';
import type { FunctionSpec } from './spec';

const VALUE = partialOrNull('value');
/** Only changes a mark, and marks are not modelled. */
const UNCHANGED: FunctionSpec = {
  parameters: [VALUE],
  returns: DYNAMIC,
  nullable: true,
  evaluate: ([value]) => value!,
};

export const conversionFunctions: Record<string, FunctionSpec> = {
  tostring: conversionTo(STRING),
  tonumber: conversionTo(NUMBER),
  tobool: conversionTo(BOOL),
  tolist: conversionTo(listOf(DYNAMIC)),
  toset: conversionTo(setOf(DYNAMIC)),
  tomap: conversionTo(mapOf(DYNAMIC)),
  sensitive: UNCHANGED,
  nonsensitive: UNCHANGED,
  // An unknown may be ephemeral, and so turn into a null.
  ephemeralasnull: { ...UNCHANGED, parameters: [{ ...VALUE, acceptsUnknown: false }] },
  // These two take expressions, not values, so the call itself evaluates them.
  try: { parameters: [VALUE], variadic: VALUE, returns: DYNAMIC, nullable: true },
  can: { parameters: [VALUE], returns: BOOL },
};

function conversionTo(type: Type): FunctionSpec {
  return { parameters: [VALUE], returns: type, nullable: true, evaluate: ([value]) => convert(value!, type) };
}
