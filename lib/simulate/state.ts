import fs from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { SHORTEST_SECRET } from '../diagnostics/hidden';
import { shownPath } from '../diagnostics/project';
import { fromPlain } from '../expr/eval/plain';
import { decodeJson } from '../expr/functions/json';
import { objectValue, tupleValue } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import { BOOL, DYNAMIC, NUMBER, objectOf, STRING, tupleOf, type Type } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import { ExactNumber, parseExact } from '../manifest/exact-json';
import { readStateFile, type StoredInstance } from '../manifest/state-file';
import type { Arrival } from '../program/moves';
import { asList } from './attributes';
import { Mark, type Marks } from './marks';

/** An older engine does not note in the state what the provider's schema calls sensitive. */
const SECRET_NAME =
  /(?:^|_)(?<!(?:creation|client|idempotency)_)(password|passphrase|secret|token|private_key|secret_key|bcrypt_hash)(_(pem|openssh|pem_pkcs8|string|value))?$/;
const PRIMITIVES = new Map(Object.entries({ string: STRING, number: NUMBER, bool: BOOL, dynamic: DYNAMIC }));

/** An attribute of a deployed instance. */
export interface Stored {
  readonly value: Value;
  /** The state has its type, as it has only for an attribute that takes any. Else a list may really be a set. */
  readonly isTyped: boolean;
}

/** The values in a state file. It only reads the file. */
export class StateValues {
  /** Every text that is sensitive anywhere in it. */
  readonly secrets: readonly string[];
  private readonly instances: ReadonlyMap<string, StoredInstance>;

  /** `move` gives the address that a stored instance has in today's configuration. */
  constructor(file: string, move: (address: string) => Arrival) {
    const state = readStateFile(textOf(file), parseExact);
    if (!state) {
      const fix =
        'Give the file that `synth engine -- state pull` or `terraform state pull` prints, which is also decrypted.';
      throw new StagecraftError([error(shownPath(file), 'This is not a state, or it is encrypted or damaged.', fix)]);
    }
    const current = state.instances.filter(({ isDeposed }) => !isDeposed);
    const arrivals = current.map(
      (instance) => [instance.isManaged ? move(instance.address).address : instance.address, instance] as const,
    );
    // The engine does not move an object to an address that another has kept.
    this.instances = new Map([...arrivals, ...arrivals.filter(([address, instance]) => address === instance.address)]);
    const sensitive = [
      ...state.instances.flatMap((instance) =>
        pathsOfSecrets(instance).map((path) => partAt(instance.attributes, path)),
      ),
      ...Object.values(state.outputs).flatMap(({ value, sensitive: isSensitive }) => (isSensitive ? [value] : [])),
    ];
    const texts = new Set(sensitive.flatMap(textsIn).filter(({ length }) => length >= SHORTEST_SECRET));
    this.secrets = [...texts].sort((one, other) => other.length - one.length);
  }

  /** Undefined if the state has no such instance. */
  attributeNames(address: string): string[] | undefined {
    const instance = this.instances.get(address);
    return instance && Object.keys(instance.attributes);
  }

  attribute(address: string, name: string, marks: Marks): Stored | undefined {
    const instance = this.instances.get(address);
    if (!instance || !Object.hasOwn(instance.attributes, name)) return undefined;
    const json = instance.attributes[name];
    // An attribute such as `output` may hold a copy of a secret that has lost its mark.
    const leaf = (plain: unknown): Value => {
      const value = plain instanceof ExactNumber ? decodeJson(plain.digits) : fromPlain(plain);
      const isSecret = typeof plain === 'string' && this.secrets.some((secret) => plain.includes(secret));
      return isSecret ? marks.mark(value, Mark.hidden) : value;
    };
    const value = instance.sensitivePaths
      .filter(([first]) => first === name)
      .reduce(
        (whole, [, ...path]) => marks.markAt(marks.markAt(whole, path, Mark.hidden), path, Mark.sensitive),
        valueOf(json, leaf, marks),
      );
    const copied = instance.type === 'terraform_data' && name === 'output' ? instance.sensitivePaths : [];
    const paths = [
      ...copied.filter(([first]) => first === 'input'),
      ...namedAsSecrets(instance.type, { [name]: json }),
    ];
    return {
      value: paths.reduce((whole, [, ...path]) => marks.markAt(whole, path, Mark.hidden), value),
      isTyped: typedPart(json) !== undefined,
    };
  }
}

function textOf(file: string): string {
  try {
    return legacyHookDecode(fs.readFileSync(file), 'utf-8');
  } catch (thrown) {
    const { code = 'unknown' } = thrown as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'There is no such state file.' : `This state file cannot be read (${code}).`;
    throw new StagecraftError([
      error(shownPath(file), cause, 'Give the path of a state file, such as terraform.tfstate.'),
    ]);
  }
}

const pathsOfSecrets = ({ type, attributes, sensitivePaths }: StoredInstance): (readonly unknown[])[] => [
  ...sensitivePaths,
  ...namedAsSecrets(type, attributes),
];

/** The paths of the parts, at any depth, whose names say that they are secrets. */
function namedAsSecrets(type: string, json: unknown): (readonly unknown[])[] {
  const whole = typedPart(json)?.value ?? json;
  if (typeof whole !== 'object' || whole === null || whole instanceof ExactNumber) return [];
  return Object.entries(whole as Record<string, unknown>).flatMap(([name, part]) => {
    const step = Array.isArray(whole) ? Number(name) : name;
    const isSecret = SECRET_NAME.test(name) || (type === 'random_password' && name === 'result');
    return isSecret && part !== null ? [[step]] : namedAsSecrets('', part).map((path) => [step, ...path]);
  });
}

/** A step that leads nowhere, as into a set, gives all that is left. */
function partAt(json: unknown, [step, ...rest]: readonly unknown[]): unknown {
  const whole = typedPart(json)?.value ?? json;
  const isThere =
    typeof whole === 'object' && whole !== null && typeof step !== 'object' && Object.hasOwn(whole, step as string);
  return isThere ? partAt((whole as Record<string, unknown>)[step as string], rest) : whole;
}

function textsIn(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  if (json instanceof ExactNumber || typeof json !== 'object' || json === null) return [];
  const typed = typedPart(json);
  return typed ? textsIn(typed.value) : Object.values(json).flatMap(textsIn);
}

function valueOf(json: unknown, leaf: (plain: unknown) => Value, marks: Marks, type?: Type): Value {
  const typed = type === undefined || type.kind === 'dynamic' ? typedPart(json) : undefined;
  if (typed) {
    const value = valueOf(typed.value, leaf, marks, typed.type);
    const converted = recover(() => convert(value, typed.type));
    return converted instanceof EvaluationError ? value : marks.carry(value, converted);
  }
  if (json instanceof ExactNumber || typeof json !== 'object' || json === null) return leaf(json);
  const member = (part: unknown): Value => valueOf(part, leaf, marks, type && STRING);
  if (!Array.isArray(json)) return objectValue(Object.entries(json).map(([key, part]) => [key, member(part)]));
  return type ? tupleValue(json.map(member)) : asList(tupleValue(json.map(member)));
}

/** The state writes an attribute that takes any type as its value beside its type. */
function typedPart(json: unknown): { value: unknown; type: Type } | undefined {
  if (typeof json !== 'object' || json === null || Object.keys(json).join() !== 'value,type') return undefined;
  const { value, type: written } = json as { value: unknown; type: unknown };
  const type = typeIn(written);
  return type && { value, type };
}

function typeIn(json: unknown): Type | undefined {
  if (!Array.isArray(json)) return PRIMITIVES.get(json as string);
  const [kind, inner] = json as [unknown, unknown];
  if (kind === 'list' || kind === 'set' || kind === 'map') {
    const element = typeIn(inner);
    return element && { kind, element };
  }
  const members = Object.entries(inner ?? {}).map(([name, member]) => [name, typeIn(member) ?? DYNAMIC] as const);
  if (kind === 'tuple') return tupleOf(members.map(([, type]) => type));
  return kind === 'object' ? objectOf(new Map(members)) : undefined;
}
