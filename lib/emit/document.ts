import { dictionary, DIGITS_MARK, withoutEmpty, type Json, type JsonObject } from './json';

/** The engine scans a JSON string by graphemes, so one of these just before the closing quote would swallow it. */
const JOINS_WHAT_FOLLOWS =
  /[\u0600-\u0605\u06DD\u070F\u0890\u0891\u08E2\u0D4E\u{110BD}\u{110CD}\u{111C2}\u{111C3}\u{113D1}\u{1193F}\u{11941}\u{11A3A}\u{11A84}-\u{11A89}\u{11D46}\u{11F02}]/gu;

const WRITTEN_MARK = JSON.stringify(DIGITS_MARK).slice(0, -1);
const MARKED_DIGITS = /"\\ud800(-?[\d.e+]+)"/g;
const BATCH = 200;

/** The `resource` or the `data` section. Blocks become text in batches, since keeping them all slows every collection. */
export class BlockSection {
  private readonly types = new Map<string, { texts: string[]; batch: JsonObject; size: number }>();

  add(type: string, name: string, json: JsonObject): void {
    let blocks = this.types.get(type);
    if (!blocks) this.types.set(type, (blocks = { texts: [], batch: dictionary(), size: 0 }));
    if (blocks.size === BATCH) {
      blocks.texts.push(membersAt(3, blocks.batch));
      [blocks.batch, blocks.size] = [dictionary(), 0];
    }
    blocks.batch[name] = json;
    blocks.size++;
  }

  /** For an override that reaches into it. */
  toJson(): JsonObject {
    return JSON.parse(['{', ...separated(this.pieces()), '}'].join('')) as JsonObject;
  }

  pieces(): string[][] {
    return [...this.types].map(([type, { texts, batch }]) =>
      member(
        2,
        type,
        [...texts, membersAt(3, batch)].map((text) => [text]),
      ),
    );
  }
}

/** The text of a configuration, indented by two spaces. Empty sections are left out. */
export function stringify(sections: Readonly<Record<string, Json | BlockSection | undefined>>): string {
  const members = Object.entries(sections).flatMap(([name, section]): string[][] => {
    if (section instanceof BlockSection) {
      const types = section.pieces();
      return types.length > 0 ? [member(1, name, types)] : [];
    }
    const alone = withoutEmpty({ [name]: section });
    return name in alone ? [[membersAt(1, alone)]] : [];
  });
  return ['{\n', ...separated(members), '\n}\n'].join('');
}

const separated = (members: readonly string[][]): string[] =>
  members.flatMap((pieces, at) => (at === 0 ? pieces : [',\n', ...pieces]));

function member(depth: number, name: string, members: readonly string[][]): string[] {
  const indent = '  '.repeat(depth);
  return [`${indent}${JSON.stringify(name)}: {\n`, ...separated(members), `\n${indent}}`];
}

/** The lines between an object's braces, indented `depth` times. Arrays around it make JSON.stringify do the indenting. */
function membersAt(depth: number, object: JsonObject): string {
  let wrapped: Json = object;
  for (let level = 1; level < depth; level++) wrapped = [wrapped];
  const whole = JSON.stringify(wrapped, undefined, 2);
  const lines = whole.slice(whole.indexOf('{') + 2, whole.lastIndexOf('\n', whole.lastIndexOf('}')));
  const text = lines.replace(JOINS_WHAT_FOLLOWS, escapeUnits);
  return text.includes(WRITTEN_MARK) ? text.replace(MARKED_DIGITS, '$1') : text;
}

const escapeUnits = (found: string): string =>
  found
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
