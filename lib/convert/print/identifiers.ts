import type { BlockRecord } from '../../program/program';
import { shortTypeOf } from '../source/ids';
import type { Statement } from '../source/order';
import { toggleIn } from '../source/reads';

const KEYWORDS = `abstract any arguments as async await boolean break case catch class const constructor continue
  debugger declare default delete do else enum eval export exports extends false finally for function global if
  implements import in instanceof interface let module new null package private process protected public require
  return static super switch this throw true try typeof undefined var void while with yield
  Array Boolean Error Infinity Map NaN Number Object Promise Record ReturnType Set String Symbol`;
/** What the printed code itself may name. */
const OWN = `id props providers scope stack
  attributesOf blockOf count forEach parameter projectPath providerFunction raw self spread token when workspaceName
  movesFromModules App Check Construct Convertible Fn Input Moved Output Provider RawDataSource RemoteState Removed Stack
  StateEncryption TerraformData Variable`;

/** Unlike the names of generated classes, these keep letters of any alphabet. */
export function identifierOf(name: string): string {
  const [first = '', ...rest] = name.split(/[^\p{ID_Continue}]|_/u).filter(Boolean);
  const start = first === first.toUpperCase() ? first.toLowerCase() : first.replace(/^./u, (one) => one.toLowerCase());
  const joined =
    start + rest.map((word) => capitalised(word === word.toUpperCase() ? word.toLowerCase() : word)).join('');
  return /^\p{ID_Start}/u.test(joined) ? joined : `_${joined}`;
}

export const capitalised = (word: string): string => word.replace(/^./u, (one) => one.toUpperCase());

/** The names that are in use in a scope, and in those around it. */
export class Identifiers {
  private readonly used: Set<string>;

  constructor(private readonly outer?: Identifiers) {
    this.used = new Set(outer ? [] : `${KEYWORDS} ${OWN}`.split(/\s+/));
  }

  /** The first wish that is free, or else the last with a number. */
  take(...wishes: readonly string[]): string {
    let name = wishes.find((wish) => !this.has(wish));
    for (let suffix = 2; name === undefined || this.has(name); suffix++) name = `${wishes.at(-1) ?? '_'}${suffix}`;
    this.used.add(name);
    return name;
  }

  private has(name: string): boolean {
    return this.used.has(name) || (this.outer?.has(name) ?? false);
  }
}

/** `publicSubnet` for `aws_subnet.public`, and `vpc` for `aws_vpc.this`. */
export function wishesFor(statement: Statement): string[] {
  const { name, kind } = statement;
  if (kind === 'provider') return [`${name}_${statement.alias ?? ''}`, `${name}_provider`].map(identifierOf);
  if (kind !== 'resource' && kind !== 'data') return [name, `${name}_${kind ?? 'check'}`].map(identifierOf);
  const noun = nounOf(statement);
  const isBuiltIn = statement.call !== undefined || statement.type.startsWith('terraform_');
  const own =
    name === 'this' || noun.endsWith(`_${name}`) ? noun : isBuiltIn || name.endsWith(noun) ? name : `${name}_${noun}`;
  const { repeat } = statement;
  const isSeveral = repeat !== undefined && !toggleIn(repeat.source);
  return [...(isSeveral ? [pluralOf(own)] : []), own, `${own}_${isBuiltIn ? noun : kind}`].map(identifierOf);
}

const pluralOf = (noun: string): string =>
  noun
    .replace(/(?<=[^aeiou])y$/, 'ies')
    .replace(/(?<=ss|x|[cs]h)$/, 'es')
    .replace(/(?<=[a-rt-z])(?<!data|ed)$/, 's');

export const nounOf = (block: BlockRecord): string => (block.call ? 'module' : shortTypeOf(block));
