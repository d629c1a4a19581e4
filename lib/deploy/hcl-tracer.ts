import fs from 'node:fs';
import path from 'node:path';
import { portablePath, projectDirectory } from '../diagnostics/project';
import { withoutKeys } from '../engine/addresses';
import type { PlanDetail } from '../engine/plan-json';
import { deletes, type Change, type EngineProblem } from '../engine/report';
import { SHAPE, WHOLE } from '../expr/demand';
import type { HclBlock } from '../hcl/files';
import { addressOf, attributeOf, HclModule, installedModules } from '../hcl/module';
import { loadParser } from '../hcl/parser';
import { repeatOf, traceAttribute, type Frame, type Link, type Source } from '../hcl/trace';
import type { FailedPlan, Waiting } from './round';

const REPEATABLE = ['resource', 'data', 'module', 'import'];
const MOST_CHAINS = 3;

/** Explains the unknown counts of a failed plan from the configuration, since the engine names only the first link. */
export async function traceInHcl(root: string, readsTofu: boolean, failed: FailedPlan): Promise<Waiting[]> {
  const frames = await framesOf(root, readsTofu);
  const traced = frames.flatMap((frame) =>
    REPEATABLE.flatMap((type) => frame.module.all(type)).flatMap((block) => {
      const sources = sourcesOf(frame, block);
      const isReported = failed.problems.some((problem) => isAt(problem, block, root));
      return sources.length > 0 || isReported ? { frame, block, sources, isReported } : [];
    }),
  );
  const pending = new Map<string, Change[]>();
  for (const change of failed.changes.filter(({ action }) => action !== 'read' && action !== 'move')) {
    pending.set(withoutKeys(change.address), [...(pending.get(withoutKeys(change.address)) ?? []), change]);
  }
  const mayReplace = traced.some(
    ({ sources, isReported }) => isReported && sources.some(({ address = '' }) => pending.get(address)?.some(deletes)),
  );
  const unknown = mayReplace ? (await failed.detail()).unknown : undefined;
  const changesFor = (source: Source): Change[] =>
    (pending.get(source.address ?? '') ?? []).filter((change) => isAwaited(change, source, unknown));

  // A failed block hides the counts behind it. What those wait for goes along, as long as it deletes nothing.
  const along = traced
    .flatMap(({ sources, isReported }) => (isReported ? [] : sources.flatMap(changesFor)))
    .filter((change) => !deletes(change));
  const reported = traced
    .filter(({ isReported }) => isReported)
    .map(({ frame, block, sources }): Waiting => {
      const awaited = sources.filter((source) => changesFor(source).length > 0);
      const never = awaited.length === 0 ? sources.find(({ address }) => address === undefined) : undefined;
      const name =
        frame.prefix +
        (block.type === 'import' ? `import of ${attributeOf(block, 'to')?.text ?? ''}` : addressOf(block));
      const shown = [
        ...new Map((never ? [never] : awaited).toReversed().map((source) => [source.link.text, source])).values(),
      ].reverse();
      return {
        name,
        source: placeOf(repeatOf(block) ?? block),
        blocks: [name],
        waitsFor: never ? [] : shown.map(({ link }) => link.text),
        awaited: [...new Set(awaited.flatMap(({ address }) => address ?? []))],
        targets: targetsOf(awaited.flatMap(changesFor), pending),
        along: targetsOf(along, pending),
        chain: shown.slice(0, MOST_CHAINS).flatMap(({ link }) => linesOf(link)),
        ...(never && { never: never.attribute }),
      };
    });
  // The engine names a line, not a call: of several calls of one module, only some may be waiting.
  const explained = reported.filter(({ awaited, never }) => awaited.length > 0 || never);
  return reported.filter((one) => explained.includes(one) || !explained.some(({ source }) => source === one.source));
}

function sourcesOf(frame: Frame, block: HclBlock): Source[] {
  const [repeat, id] = [repeatOf(block), block.type === 'import' ? attributeOf(block, 'id') : undefined];
  return [
    ...(repeat ? traceAttribute(frame, block, repeat, SHAPE) : []),
    ...(id ? traceAttribute(frame, block, id, WHOLE) : []),
  ];
}

/** A replacement is awaited only if it makes the very attribute unknown. A plain deletion never is. */
function isAwaited(change: Change, { attribute }: Source, unknown: PlanDetail['unknown'] | undefined): boolean {
  if (change.action === 'delete') return false;
  return !deletes(change) || attribute === undefined || (unknown?.get(change.address)?.has(attribute) ?? false);
}

/** Whole blocks where all their changes are wanted, since the engine is slow with many targets. */
function targetsOf(changes: readonly Change[], pending: ReadonlyMap<string, readonly Change[]>): string[] {
  const wanted = new Set(changes);
  const isWhole = (address: string): boolean =>
    (pending.get(withoutKeys(address)) ?? []).every((change) => wanted.has(change));
  return [
    ...new Set(
      changes.map(({ address }) =>
        isWhole(address) ? address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]$/, '') : address,
      ),
    ),
  ];
}

async function framesOf(root: string, readsTofu: boolean): Promise<Frame[]> {
  const parse = await loadParser();
  const installed = installedModules(root);
  const modules = new Map<string, HclModule>();
  const frameAt = (directory: string, prefix: string, caller: Frame['caller']): Frame => {
    const module = modules.get(directory) ?? new HclModule(directory, readsTofu, parse);
    modules.set(directory, module);
    return { module, prefix, caller, children: new Map() };
  };
  const frames = [frameAt(root, '', undefined)];
  for (const frame of frames) {
    for (const block of frame.module.all('module')) {
      const prefix = `${frame.prefix}${addressOf(block)}.`;
      const directory = installed.get(
        prefix
          .split('.')
          .filter((_, at) => at % 2 === 1)
          .join('.'),
      );
      if (directory === undefined || !fs.existsSync(directory)) continue;
      const child = frameAt(directory, prefix, { frame, block });
      frame.children.set(block.labels.join(), child);
      frames.push(child);
    }
  }
  return frames;
}

/** JSON may have all of its blocks on one line, so there the engine's name for the block must fit as well. */
function isAt({ file, line = 0, context = '' }: EngineProblem, block: HclBlock, root: string): boolean {
  const isNamed =
    !block.file.endsWith('.json') ||
    `${context}.`.replace(/\[\d+\]/g, '').startsWith([block.type, ...block.labels, ''].join('.'));
  const repeat = repeatOf(block);
  // An override puts the count in another file than its block.
  const places = [block, ...(repeat ? [{ ...repeat, endLine: repeat.line + repeat.text.split('\n').length - 1 }] : [])];
  return (
    file !== undefined &&
    isNamed &&
    places.some((place) => place.line <= line && line <= place.endLine && place.file === path.resolve(root, file))
  );
}

const placeOf = ({ file, line }: { file: string; line: number }): string =>
  `${portablePath(projectDirectory(), file)}:${line}`;

function linesOf(last: Link): string[] {
  const lines: string[] = [];
  for (let link: Link | undefined = last; link; link = link.previous) lines.unshift(`${placeOf(link)}  ${link.text}`);
  return lines;
}
