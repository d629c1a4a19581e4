import type { IConstruct } from 'constructs';
import { isIdentifier, toProviderName } from '../../address/names';
import { refuse } from '../../diagnostics/diagnostic';
import { reference } from '../../expr/syntax/build';
import type { Referent } from '../../expr/syntax/node';
import { EvaluationError } from '../../expr/values/evaluation-error';
import { parseType } from '../../expr/values/parse-type';
import type { Type } from '../../expr/values/type';
import { referenceTo } from './block';
import { blockRecordOf } from './block-record';
import { tokenOf } from './tokens/token';
import type { Token, Untyped } from './tokens/types';

export interface AttributeOptions {
  /** The engine's type, such as `list(object({ name = string }))`. It lets synthesis prove more. */
  readonly type?: string;
  /** Lets synthesis refuse it as a key, and mark the outputs that hold it. */
  readonly sensitive?: boolean;
}

const SELF: Referent = { kind: 'self', repeat: undefined };
const parsedTypes = new Map<string, Type>();

/** `name` is the provider's. */
export function attributeOf<T>(construct: IConstruct, name: string, options: AttributeOptions = {}): Token<T> {
  const block =
    blockRecordOf(construct) ??
    refuse('Only a Resource or a DataSource has attributes.', 'In another construct, assign a token to a plain field.');
  const type = options.type === undefined ? undefined : attributeType(options.type);
  return tokenOf(referenceTo(block, name, { type, sensitive: options.sensitive }));
}

/** One instance of a resource, a data source or a module as an object, with the provider's or the module's own names. */
export function attributesOf<T = Untyped>(construct: IConstruct): Token<T> {
  const block =
    blockRecordOf(construct) ??
    refuse('Only a resource, a data source or a Module has attributes.', 'Name the tokens that you need in an object.');
  return tokenOf(reference(block, ''));
}

/** An attribute of the very instance that a provisioner or a postcondition belongs to. */
export function self<T = string>(attribute: string): Token<T> {
  if (!isIdentifier(attribute)) refuse('self() needs the name of one attribute.', "Write it as self('id').");
  return tokenOf(reference(SELF, toProviderName(attribute)));
}

function attributeType(text: string): Type {
  try {
    const type = parsedTypes.get(text) ?? parseType(text);
    parsedTypes.set(text, type);
    return type;
  } catch (failure) {
    if (failure instanceof EvaluationError) refuse(failure.message, failure.fix);
    throw failure;
  }
}
