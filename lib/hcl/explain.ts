import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import type { Explanation } from '../manifest/insight';
import { configurationFiles } from './folder';
import { chainTo, placeOf, traceRoot } from './frames';
import { repeatOf } from './trace';

/** With no engine and no state: `apply` means that the count is made from a resource, which may already exist. */
export async function explainRoot(folder: string): Promise<Explanation[]> {
  const root = path.resolve(folder);
  if (!fs.statSync(root, { throwIfNoEntry: false })?.isDirectory() || configurationFiles(root, true).length === 0) {
    throw new StagecraftError([
      error(
        undefined,
        `There is no root module in ${folder}.`,
        'Give --dir the folder in which you would run the engine.',
      ),
    ]);
  }
  return (await traceRoot(root, true)).flatMap(({ block, name, sources }): Explanation[] => {
    const repeat = repeatOf(block);
    const [nearest] = sources;
    const links = nearest
      ? chainTo(nearest.link)
      : repeat
        ? [{ ...repeat, text: `${repeat.name} = ${repeat.text.replace(/\s+/g, ' ')}` }]
        : [];
    if (links.length === 0) return [];
    const constant = repeat?.name === 'count' && /^\d+$/.test(repeat.text) ? Number(repeat.text) : undefined;
    const waitsFor = [
      ...new Set(sources.map(({ address, attribute }) => [address, attribute].filter(Boolean).join('.'))),
    ];
    const chain = links.map((link) => ({ source: placeOf(link), step: link.text }));
    return [
      {
        path: name,
        known: nearest ? 'apply' : constant === undefined ? 'plan' : 'synth',
        value: constant,
        waitsFor,
        chain,
      },
    ];
  });
}
