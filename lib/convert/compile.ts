import path from 'node:path';
import { ts } from 'ts-morph';
import { Dependencies } from '../check/cache';
import { createHost } from '../check/host';
import { readSettings } from '../check/settings';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Span } from '../expr/parse/spans';
import { readMarks, type MarkedSpan } from './print/marks';
import type { ProjectPrinter } from './print/project';

const TO_ANY = 2;
/** Each round mends all the complaints that do not follow from another, so few are needed. */
const MOST_ROUNDS = 16;
/** A callback's parameter has no type because the method that takes it was not found. */
const FOLLOWS_FROM_ANOTHER = new Set([7006, 7022, 7024, 7031]);
const NO_SUCH_PROPERTY = new Set([2353, 2561]);
const NO_SUCH_MEMBER = new Set([2339, 2551, 2684]);

export interface Compiled {
  /** By name, with no extension. */
  readonly files: ReadonlyMap<string, string>;
  readonly findings: readonly Diagnostic[];
  /** Whether the compiler has no complaint left. */
  readonly compiles: boolean;
}

/** Prints the project again and again, each time with casts where the compiler objected. No cast changes a value. */
export function printUntilItCompiles(printer: ProjectPrinter, directory: string): Compiled {
  const host = createHost(directory, new Dependencies());
  const options = { ...readSettings(path.join(directory, 'tsconfig.json'), host).options, types: [] };
  const casts = new Map<number, number>();
  const parsed = new Map<string, ts.SourceFile>();
  const inMemory: ts.CompilerHost = {
    ...host,
    fileExists: (file) => parsed.has(file) || host.fileExists(file),
    directoryExists: (folder) =>
      [...parsed.keys()].some((file) => file.startsWith(`${folder}/`)) || (host.directoryExists?.(folder) ?? false),
    getSourceFile: (file, ...rest) => parsed.get(file) ?? host.getSourceFile(file, ...rest),
  };
  let troubled = new Set<string | undefined>();
  let program: ts.Program | undefined;
  for (let round = 1; ; round++) {
    const { files, findings } = printer.print(casts);
    const read = [...files].map(([name, marked]) => ({
      name,
      file: `${directory.replaceAll(path.sep, '/')}/${name}.ts`,
      ...readMarks(marked),
    }));
    const changed = read.filter(({ file, text }) => parsed.get(file)?.text !== text);
    for (const { file, text } of changed)
      parsed.set(file, ts.createSourceFile(file, text, ts.ScriptTarget.ES2022, true));
    const current = (program = ts.createProgram([...parsed.keys()], options, inMemory, program));
    // A file comes after those that it imports, so all before the first that has changed are as sound as they were.
    const unsettled = read.slice(
      Math.max(
        0,
        read.findIndex((one) => changed.includes(one) || troubled.has(one.file)),
      ),
    );
    const hasErrors = findings.some(({ severity }) => severity === 'error');
    const complaints = (hasErrors ? [] : unsettled).flatMap(({ file, spans }) =>
      current.getSemanticDiagnostics(parsed.get(file)).map((complaint) => ({ complaint, spans })),
    );
    troubled = new Set(complaints.map(({ complaint }) => complaint.file?.fileName));
    const causes = complaints.filter(({ complaint }) => !FOLLOWS_FROM_ANOTHER.has(complaint.code));
    const blamed = new Set(
      (causes.length > 0 ? causes : complaints).flatMap(({ complaint, spans }) =>
        blame(complaint, spans, ({ id }) => (casts.get(id) ?? 0) < TO_ANY),
      ),
    );
    if (blamed.size === 0 || round === MOST_ROUNDS)
      return {
        files: new Map(read.map(({ name, text }) => [name, text])),
        findings,
        compiles: complaints.length === 0,
      };
    for (const { id } of blamed) casts.set(id, (casts.get(id) ?? 0) + 1);
  }
}

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The pieces to cast for one complaint: the one that it points at, else those inside, else the nearest around it. */
function blame(
  complaint: ts.Diagnostic,
  spans: readonly MarkedSpan[],
  canCast: (span: MarkedSpan) => boolean,
): MarkedSpan[] {
  const target = targetOf(complaint);
  const inside = (outer: Span): MarkedSpan[] => {
    const all = spans.filter((span) => holds(outer, span) && !holds(span, outer));
    return all.filter((span) => !all.some((other) => other !== span && holds(other, span) && other.id < span.id));
  };
  const around = spans.filter((span) => holds(span, target));
  const [nearest] = around;
  const isExact = nearest !== undefined && holds(target, nearest);
  const candidates = [
    ...(isExact ? [[nearest]] : [inside(target)]),
    ...around.flatMap((span) => [inside(span), [span]]),
  ];
  return candidates.map((some) => some.filter(canCast)).find(({ length }) => length > 0) ?? [];
}

/** The value that a complaint is about. The compiler points at a property's name, or at the method that a value lacks. */
function targetOf({ file, start = 0, length = 0, code }: ts.Diagnostic): Span {
  const pointed = { start, end: start + length };
  const spanOf = (node: ts.Node): Span => ({ start: node.getStart(), end: node.getEnd() });
  let node: ts.Node | undefined = file;
  for (let child = node; child; child = child.forEachChild((one) => (holds(spanOf(one), pointed) ? one : undefined)))
    node = child;
  if (!node || node === file) return pointed;
  const { parent } = node;
  if (NO_SUCH_PROPERTY.has(code) && ts.isObjectLiteralElement(parent)) node = parent.parent;
  else if (ts.isPropertyAssignment(parent) && parent.name === node) node = parent.initializer;
  else if (ts.isPropertyAccessExpression(parent) && parent.name === node)
    node = NO_SUCH_MEMBER.has(code) ? parent.expression : parent.parent;
  if (ts.isArrowFunction(node)) node = node.body;
  while (ts.isParenthesizedExpression(node)) node = node.expression;
  return spanOf(node);
}
