import type { Printer } from '../expr/syntax/print';
import type { Body, ConditionRecord } from '../program/program';
import { toJson, type Json, type JsonObject } from './json';

/** Adds the arguments and nested blocks of a body to `json`. */
export function writeBody(body: Body, printer: Printer, json: JsonObject = {}): JsonObject {
  let dynamic: JsonObject | undefined;
  for (const [name, part] of body) {
    if (part.kind === 'static') {
      json[name] = part.bodies.map((inner) => writeBody(inner, printer));
    } else if (part.kind === 'dynamic') {
      let iterator = '';
      const inner = printer.inside(part.loop, (level) => {
        iterator = `block${level}`;
        return { key: `${iterator}.key`, value: `${iterator}.value` };
      });
      const content = writeBody(part.body, inner);
      dynamic = { ...dynamic, [name]: { for_each: toJson(part.loop.collection, printer), iterator, content } };
    } else {
      json[name] = toJson(part, printer);
    }
  }
  if (dynamic) json.dynamic = dynamic;
  return json;
}

export function writeConditions(conditions: readonly ConditionRecord[], printer: Printer): Json[] {
  return conditions.map(({ condition, message }) => ({
    condition: toJson(condition, printer),
    error_message: toJson(message, printer),
  }));
}
