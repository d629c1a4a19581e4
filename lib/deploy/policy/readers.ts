import { rootBlockOf, withoutKeys } from '../../address/address';
import { nearestResources } from '../../analysis/link';
import { EXPORT_PREFIX } from '../../manifest/manifest';
import { outputOf } from '../../program/records';
import { BlockGraph } from './graph';
import { ask, type Steps } from './steps';

export interface ReaderAtRisk {
  readonly stack: string;
  readonly deleted: readonly string[];
}

/** An output that carries a value to another stack is named after the block that the value is from. */
const exportsOf = (address: string): string => `${EXPORT_PREFIX}${rootBlockOf(address).replaceAll('.', '--')}--`;

/** The deployed stacks that read a value of one of these instances. `outputs` are those that the state has. */
export function* readersOfDeleted(deleted: readonly string[], outputs: readonly string[]): Steps<ReaderAtRisk[]> {
  const exported = deleted.filter((address) => outputs.some((name) => name.startsWith(exportsOf(address))));
  if (exported.length === 0) return [];
  const readers = yield* ask({ kind: 'readers' });
  const needsFiles = readers.length > 0 && exported.some((address) => address.startsWith('module.'));
  const configuration = needsFiles ? yield* ask({ kind: 'configuration' }) : undefined;
  const graph = configuration && new BlockGraph(configuration);

  /** Inside a module, only what the output is made from counts. A resource that has left the module may have been that. */
  function isRead(address: string, name: string): boolean {
    if (!name.startsWith(exportsOf(address))) return false;
    const call = graph?.blockOf(rootBlockOf(address));
    const output = call && outputOf(call, name.slice(exportsOf(address).length));
    if (!graph?.blockOf(address) || !output) return true;
    const block = withoutKeys(address);
    return nearestResources([output], graph.stack).some((source) => `${block}.`.startsWith(`${source.address}.`));
  }

  return readers
    .map(({ name: stack, outputs: read }) => ({
      stack,
      deleted: exported.filter((address) => read.some((name) => isRead(address, name))),
    }))
    .filter((reader) => reader.deleted.length > 0);
}
