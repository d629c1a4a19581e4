import fs from 'node:fs';
import path from 'node:path';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { SHAPE, WHOLE } from '../../expr/flow/demand';
import type { HclBlock } from './files';
import { installedModules } from './folder';
import { addressOf, attributeOf, HclModule } from './module';
import { loadParser } from './parser';
import { repeatOf, traceAttribute, type Frame, type Link, type Source } from './trace';

/** A block that may have a count, and the resources that the count is made from. */
export interface Counted {
  readonly frame: Frame;
  readonly block: HclBlock;
  readonly name: string;
  readonly sources: readonly Source[];
}

export const REPEATABLE = ['resource', 'data', 'module', 'import'];

/** Every such block of a root, once for each call of its module. */
export async function traceRoot(root: string, readsTofu: boolean, given?: Frame['given']): Promise<Counted[]> {
  return (await framesOf(root, readsTofu, given)).flatMap((frame) =>
    REPEATABLE.flatMap((type) => frame.module.all(type)).map((block) => {
      const repeat = repeatOf(block);
      const other = attributeOf(block, block.type === 'import' ? 'id' : 'lifecycle.enabled');
      const name = block.type === 'import' ? `import of ${attributeOf(block, 'to')?.text ?? ''}` : addressOf(block);
      const sources = [
        ...(repeat ? traceAttribute(frame, block, repeat, SHAPE) : []),
        ...(other ? traceAttribute(frame, block, other, WHOLE) : []),
      ];
      return { frame, block, name: frame.prefix + name, sources };
    }),
  );
}

export const placeOf = ({ file, line }: { file: string; line: number }): string =>
  `${portablePath(projectDirectory(), file)}:${line}`;

/** From the count to `last`. */
export function chainTo(last: Link): Link[] {
  const links: Link[] = [];
  for (let link: Link | undefined = last; link; link = link.previous) links.unshift(link);
  return links;
}

/** A local module needs no `init` to be found. Any other is read only if it is installed. */
export async function framesOf(root: string, readsTofu: boolean, given?: Frame['given']): Promise<Frame[]> {
  const parse = await loadParser();
  // The engine follows links, and names files by their real paths.
  const real = fs.realpathSync(root);
  const installed = installedModules(real);
  const modules = new Map<string, HclModule>();
  const frameAt = (directory: string, prefix: string, caller: Frame['caller']): Frame => {
    const module = modules.get(directory) ?? new HclModule(directory, readsTofu, parse);
    modules.set(directory, module);
    return { module, prefix, caller, children: new Map(), given };
  };
  const isWithin = (frame: Frame | undefined, directory: string): boolean =>
    frame !== undefined && (frame.module.directory === directory || isWithin(frame.caller?.frame, directory));
  const frames = [frameAt(real, '', undefined)];
  for (const frame of frames) {
    for (const block of frame.module.all('module')) {
      const prefix = `${frame.prefix}${addressOf(block)}.`;
      const source = attributeOf(block, 'source')?.literal() ?? '';
      const key = prefix
        .split('.')
        .filter((_, at) => at % 2 === 1)
        .join('.');
      const folder = /^\.\.?[/\\]/.test(source) ? path.resolve(frame.module.directory, source) : installed.get(key);
      const directory = folder !== undefined && fs.existsSync(folder) ? fs.realpathSync(folder) : undefined;
      if (directory === undefined || isWithin(frame, directory)) continue;
      const child = frameAt(directory, prefix, { frame, block });
      frame.children.set(block.labels.join(), child);
      frames.push(child);
    }
  }
  return frames;
}
