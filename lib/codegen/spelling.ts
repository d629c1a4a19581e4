import type { TypeJson } from './schema';

/** A class with one of these names would hide something that its own file, or its user's, needs. */
const TAKEN = new Set(
  'Object String Number Boolean Symbol Function Array Map Set Record Date Error Promise Proxy Reflect Input Token Resource Provider Construct'.split(
    ' ',
  ),
);
const PRIMITIVES: Readonly<Record<string, string>> = { string: 'string', number: 'number', bool: 'boolean' };

export function pascalCase(name: string): string {
  return name
    .split(/[^A-Za-z0-9]+/)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
}

export const camelCase = (name: string): string => pascalCase(name).replace(/^./, (letter) => letter.toLowerCase());

/** `prefix` goes in front only where the name alone would not do. */
export function className(name: string, prefix: string): string {
  const own = pascalCase(name);
  return TAKEN.has(own) || !/^[A-Z]/.test(own) ? pascalCase(prefix) + own : own;
}

export const property = (name: string): string => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name));

/** Hands out names, with a number after one that is already out. Case is ignored, as some file systems ignore it. */
export class Namer {
  private readonly used = new Set<string>();

  constructor(
    taken: readonly string[] = [],
    private readonly separator = '',
  ) {
    for (const name of taken) this.take(name);
  }

  take(wish: string): string {
    let name = wish;
    for (let suffix = 2; this.used.has(name.toLowerCase()); suffix++) name = `${wish}${this.separator}${suffix}`;
    this.used.add(name.toLowerCase());
    return name;
  }
}

/** The doc comment's text. Nothing in a description can end the comment or become a tag. */
export function documentation(description: string | undefined, ...notes: (string | false | undefined)[]): string[] {
  const text = description
    ?.trim()
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/\*\//g, '*\\/')
    .replace(/@/g, '\\@')
    .replace(/^(\s*)\//gm, '$1\\/');
  const lines = [text, ...notes].filter((line) => typeof line === 'string' && line !== '');
  return lines.length > 0 ? [lines.join('\n')] : [];
}

/** The fields of an object stay as they are written. */
export function typeText(type: TypeJson): string {
  if (typeof type === 'string') return PRIMITIVES[type] ?? 'unknown';
  const [kind, inner, optional = []] = type;
  if (kind === 'tuple') return `[${(inner as TypeJson[]).map(typeText).join(', ')}]`;
  if (kind !== 'object') return collectionText(kind, typeText(inner as TypeJson));
  const fields = Object.entries(inner as Record<string, TypeJson>);
  return `{ ${fields.map(([name, field]) => `${property(name)}${optional.includes(name) ? '?' : ''}: ${typeText(field)}`).join('; ')} }`;
}

export function collectionText(kind: string, item: string): string {
  return { list: `${item}[]`, set: `Set<${item}>`, map: `Record<string, ${item}>` }[kind] ?? item;
}

/** The type in the engine's syntax, if it is one whose shape a proof can use. */
export function engineType(type: TypeJson): string | undefined {
  if (typeof type === 'string') return type === 'dynamic' ? undefined : type;
  const inner = type[0] === 'object' || type[0] === 'tuple' ? undefined : engineType(type[1] as TypeJson);
  return inner && `${type[0]}(${inner})`;
}
