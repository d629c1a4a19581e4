import { formatAddress, respell, type Key } from '../address/address';

/** The engine's state, as a file or `state pull` has it. */
export interface StateFile {
  readonly lineage: string;
  readonly serial: number;
  readonly instances: readonly StoredInstance[];
  readonly outputs: Readonly<Record<string, { readonly value?: unknown; readonly sensitive?: boolean }>>;
}

export interface StoredInstance {
  readonly address: string;
  /** The resource block, with the keys of its modules but not its own. */
  readonly block: string;
  readonly type: string;
  readonly isManaged: boolean;
  /** The old object of a replacement that has not ended. */
  readonly isDeposed: boolean;
  readonly attributes: Readonly<Record<string, unknown>>;
  /** The paths into `attributes` that lead to a sensitive value. */
  readonly sensitivePaths: readonly (readonly unknown[])[];
}

interface StateJson {
  readonly version?: unknown;
  readonly lineage?: string;
  readonly serial?: number;
  readonly outputs?: StateFile['outputs'] | null;
  readonly resources?: readonly ResourceJson[] | null;
}

interface ResourceJson {
  readonly module?: string | undefined;
  readonly mode: string;
  readonly type: string;
  readonly name: string;
  readonly instances?: readonly InstanceJson[] | null;
}

interface InstanceJson {
  readonly index_key?: Key;
  readonly deposed?: string;
  readonly attributes?: StoredInstance['attributes'] | null;
  readonly sensitive_attributes?:
    readonly (readonly { readonly value: string | { readonly value: unknown } }[])[] | null;
}

const FORMAT_VERSION = 4;

/** Undefined for anything but a plain state in the format of today's engines, such as an encrypted or a damaged one. */
export function readStateFile(text: string, parse: (text: string) => unknown = JSON.parse): StateFile | undefined {
  try {
    const { version, lineage = '', serial = 0, outputs, resources } = parse(text) as StateJson;
    if (version !== FORMAT_VERSION) return undefined;
    return { lineage, serial, outputs: outputs ?? {}, instances: (resources ?? []).flatMap(instancesOf) };
  } catch {
    // The parser's message would quote the state, which holds secrets.
    return undefined;
  }
}

/** The address of a stored resource, with the keys of its modules. */
export const blockOf = ({ module, mode, type, name }: Omit<ResourceJson, 'instances'>): string =>
  [module === undefined ? [] : respell(module), mode === 'managed' ? [] : mode, type, name].flat().join('.');

function instancesOf(resource: ResourceJson): StoredInstance[] {
  const { mode, type, instances } = resource;
  const isManaged = mode === 'managed';
  const block = blockOf(resource);
  return (instances ?? []).map(({ index_key: key, deposed, attributes, sensitive_attributes: paths }) => ({
    address: formatAddress({ resource: block, key }),
    ...{ block, type, isManaged, isDeposed: deposed !== undefined, attributes: attributes ?? {} },
    sensitivePaths: (paths ?? []).map((path) =>
      path.map(({ value }) => (typeof value === 'string' ? value : value.value)),
    ),
  }));
}
