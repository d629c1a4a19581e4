import type { Assembly } from '../../lib/manifest/assembly';
import { type CountManifest, GENERATED_NOTE, type StackManifest } from '../../lib/manifest/manifest';

export function stackOf(name: string, fields: Partial<StackManifest> = {}): StackManifest {
  return { name, directory: `stacks/${name}`, dependsOn: [], stages: [{ resources: [] }], counts: [], ...fields };
}

export function countOf(path: string, fields: Partial<CountManifest> = {}): CountManifest {
  return { path, kind: 'count', known: 'synth', pass: 1, resources: [], waitsFor: [], source: 'main.ts:9', ...fields };
}

/** One stack for each entry, whose configuration holds the entry's text. */
export function assemblyOf(directory: string, stacks: Record<string, string>): Assembly {
  const configuration = (text: string) => JSON.stringify({ '//': GENERATED_NOTE, locals: { text } }, null, 2);
  return {
    directory,
    manifest: { version: 1, stacks: Object.keys(stacks).map((name) => stackOf(name)) },
    configurations: new Map(Object.entries(stacks).map(([name, text]) => [name, configuration(text)])),
    warnings: [],
  };
}
