import fs from 'node:fs';
import path from 'node:path';
import { EvaluationError } from '../../lib/expr/values/evaluation-error';
import { decodeJson } from '../../lib/expr/functions/json';
import { innerTypes, isCollectionType, objectOf, sameType, tupleOf, type Type } from '../../lib/expr/values/type';
import type { Bounds, Mapping, Sequence, Unknown, Value } from '../../lib/expr/values/value';
import { familyOf, hasExactType, isMapping, isSequence, lengthBounds, listValue } from '../../lib/expr/values';
import { mapValue, membersOf, nullValue, objectValue, stringValue, tupleValue, typeOf } from '../../lib/expr/values';
import { mustRunEngine, scratchDirectory, type Engine } from './engines';

/** The engine cannot report a value with an infinity in it, and is sometimes left with an unknown of its own. */
export type EngineResult = Value | 'fails' | 'infinite' | 'unknown';

/** The value and type of each piece of HCL, from one plan. The outer `try` catches the engine's panics. */
export function resultsOn(engine: Engine, texts: string[], directory = scratchDirectory()): EngineResult[] {
  const outputs = texts.map((text, at) => {
    const value = `try(try([for v in [${text}] : try([v, jsonencode(v)], "infinite")][0], "fails"), "fails")`;
    return `output "o${at}" {\n  sensitive = true\n  value = ${value}\n}\n`;
  });
  fs.writeFileSync(path.join(directory, 'main.tf'), outputs.join(''));
  mustRunEngine(engine, directory, ['plan', '-out=plan']);
  const planned = JSON.parse(mustRunEngine(engine, directory, ['show', '-json', 'plan'])).planned_values.outputs;
  return texts.map((_, at) => {
    const { value, type } = planned[`o${at}`];
    if (!Array.isArray(value)) return value ?? 'unknown';
    return withType(decodeJson(value[1]), readType(type[1][0]));
  });
}

function readType(json: any): Type {
  if (typeof json === 'string') return { kind: json as 'string' };
  const [kind, inner] = json;
  if (kind === 'tuple') return tupleOf(inner.map(readType));
  if (kind !== 'object') return { kind, element: readType(inner) };
  return objectOf(new Map(Object.entries(inner).map(([name, type]) => [name, readType(type)])));
}

/** Keeps a set in the order that the engine gave. */
function withType(json: Value, type: Type): Value {
  if (json.kind === 'null') return nullValue(type);
  const element = isCollectionType(type) ? type.element : undefined;
  if (isSequence(json)) {
    const items = json.items.map((item, at) => withType(item, element ?? innerTypes(type)[at]));
    return element ? { ...listValue(items, element), kind: type.kind as 'list', type } : tupleValue(items);
  }
  if (!isMapping(json)) return json;
  const typeAt = (key: string) => (type.kind === 'object' ? type.attributes.get(key)! : element!);
  const entries = [...json.entries].map(([key, item]) => [key, withType(item, typeAt(key))] as const);
  return element ? mapValue(entries, element) : objectValue(entries);
}

/** Whether everything that `claim` says is true of the wholly known `actual`. */
export function holds(claim: Value, actual: Value): boolean {
  const typeFits = hasExactType(claim) ? sameType : fits;
  if (!typeFits(typeOf(claim), typeOf(actual))) return false;
  if (claim.kind === 'unknown') return actual.kind === 'null' ? !claim.notNull : factsHold(claim, actual);
  if (claim.kind !== actual.kind) return false;
  if (!isSequence(claim) && !isMapping(claim)) return render(claim) === render(actual);
  const keys = (value: Value) => JSON.stringify(isMapping(value) ? [...value.entries.keys()] : lengthBounds(value));
  const members = membersOf(actual as Sequence | Mapping);
  return keys(claim) === keys(actual) && membersOf(claim).every((member, at) => holds(member, members[at]));
}

function fits(pattern: Type, type: Type): boolean {
  if (pattern.kind === 'dynamic') return true;
  if (pattern.kind !== type.kind || innerTypes(pattern).length !== innerTypes(type).length) return false;
  if (pattern.kind !== 'object' || type.kind !== 'object') {
    return innerTypes(pattern).every((inner, at) => fits(inner, innerTypes(type)[at]));
  }
  return [...pattern.attributes].every(
    ([name, inner]) => type.attributes.has(name) && fits(inner, type.attributes.get(name)!),
  );
}

function factsHold({ family, length, range, element, excludes = [], parts, spelled }: Unknown, actual: Value) {
  const within = (bounds: Bounds | undefined, value: number) => !bounds || (bounds.min <= value && value <= bounds.max);
  const members = isSequence(actual) || isMapping(actual) ? membersOf(actual) : [];
  const texts = [actual, ...members].flatMap((value) => (value.kind === 'string' ? [value.value] : []));
  const hasLength = actual.kind !== 'number' && actual.kind !== 'bool';
  const pattern = parts?.map((part) =>
    part.kind === 'string' ? part.value.replace(/\W/g, (c) => `[\\${c}]`) : '[^]*',
  );
  return (
    (!family || family === familyOf(actual)) &&
    (!hasLength || within(length, lengthBounds(actual).min)) &&
    (!range || (actual.kind === 'number' && within(range, actual.value.toNumber()))) &&
    (!element || members.every((member) => holds(element, member))) &&
    texts.every((text) => excludes.every((excluded) => !text.includes(excluded))) &&
    (!pattern || (actual.kind === 'string' && new RegExp(`^${pattern.join('')}$`).test(actual.value))) &&
    (!spelled || holds(spelled, actual) || holds(stringValue(String(spelled.value)), actual))
  );
}

/** A value with its whole type, as in `list<string>["a"]`. */
export function render(value: EngineResult | EvaluationError): string {
  if (value instanceof EvaluationError) return `fails (${value.message})`;
  if (typeof value === 'string') return value;
  if (value.kind === 'string') return JSON.stringify(value.value);
  if (value.kind === 'number' || value.kind === 'bool') return String(value.value);
  if (value.kind === 'null') return value.type.kind === 'dynamic' ? 'null' : `null<${renderType(value.type)}>`;
  if (value.kind === 'unknown') return `unknown<${renderType(value.type)}>(${renderFacts(value)})`;
  const prefix = isCollectionType(value.type) ? renderType(value.type) : '';
  if (isSequence(value)) return `${prefix}[${value.items.map(render).join(', ')}]`;
  return `${prefix}{${[...value.entries].map(([key, item]) => `${key}: ${render(item)}`).join(', ')}}`;
}

function renderFacts({ notNull, family, length, range, element, excludes, spelled }: Unknown) {
  return [
    notNull && 'not null',
    family,
    length && `length ${length.min}..${length.max}`,
    range && `range ${range.min}..${range.max}`,
    element && `of ${render(element)}`,
    excludes && `without ${excludes.join(' ')}`,
    spelled && `spells ${render(spelled)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function renderType(type: Type): string {
  if (isCollectionType(type)) return `${type.kind}<${renderType(type.element)}>`;
  if (type.kind === 'tuple') return `[${type.elements.map(renderType).join(', ')}]`;
  if (type.kind !== 'object') return type.kind;
  return `{${[...type.attributes].map(([name, inner]) => `${name}: ${renderType(inner)}`).join(', ')}}`;
}
