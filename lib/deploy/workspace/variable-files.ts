import fs from 'node:fs';

const TOKEN =
  /#.*|\/\/.*|\/\*[^]*?\*\/|<<-?(?<tag>[\w-]+)\r?\n(?<heredoc>[^]*?)^[ \t]*\k<tag>\r?$|"(?<quoted>(?:[^"\\\n]|\\.)*)"(?<colon>[ \t]*[=:])?|(?<name>[\p{L}_][\p{L}\d_-]*)[ \t]*=?|(?<number>\d[\d.]*)|[[\]{}()]/gmu;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/**
 * The strings and numbers that a variable file gives, by variable. It only scans, and leaves a file that is wrong for
 * the engine to report. Undefined if not even the names can be read.
 */
export function readVariableFile(file: string): Map<string, string[]> | undefined {
  try {
    const text = fs.readFileSync(file, 'utf8');
    if (!file.endsWith('.json')) return literalsByName(text);
    return new Map(Object.entries(JSON.parse(text) as object).map(([name, value]) => [name, leavesOf(value)]));
  } catch {
    return undefined;
  }
}

/** The strings and numbers in an HCL value. */
export const literalsIn = (value: string): string[] => literalsByName(`value = (${value}\n)`).get('value') ?? [];

export function leavesOf(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

function literalsByName(text: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  let literals: string[] = [];
  let depth = 0;
  for (const { 0: token, groups = {} } of text.matchAll(TOKEN)) {
    const { heredoc, quoted, colon, name, number } = groups;
    if (/^[[{(]$/.test(token)) depth++;
    else if (/^[\]})]$/.test(token)) depth--;
    else if (name && depth === 0 && token.endsWith('=')) found.set(name, (literals = []));
    else if (quoted && !colon) literals.push(quoted, unescaped(quoted));
    else if (heredoc ?? number) literals.push(heredoc ?? token);
  }
  return found;
}

function unescaped(quoted: string): string {
  return quoted
    .replace(/([$%])\1\{/g, '$1{')
    .replace(/\\(u[\da-fA-F]{4}|U00[01][\da-fA-F]{5}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
}
