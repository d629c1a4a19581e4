import { MOVED_SUFFIX } from '../model/program';

export interface StoredObject {
  /** Without the suffix of a moved block, so that a move does not change it. */
  address: string;
  /** As the engine prints it. */
  printed: string;
  id: string;
  input: Record<string, unknown>;
  triggers: Record<string, unknown>;
  isTainted: boolean;
  isDeposed: boolean;
  createBeforeDestroy: boolean;
  /** The blocks that the engine knows it to depend on, directly or not. */
  dependencies: string[];
}

export interface State {
  objects: StoredObject[];
  outputs: Record<string, unknown>;
}

export const unmoved = (address: string) => address.replaceAll(MOVED_SUFFIX, '');
export const withoutKeys = (address: string) => address.replace(/\[[^\]]*\]/g, '');
/** The deployer may add blocks of its own to a round. */
export const isHelper = (address: string) => address.includes('stagecraft_');
export const currentAt = (state: State, address: string) =>
  state.objects.find((object) => object.address === address && !object.isDeposed);

/** Reads a local state file. No text is an empty state. */
export function parseState(text: string): State {
  const { resources = [], outputs = {} } = JSON.parse(text || '{}');
  const objects = resources.flatMap((resource: any) =>
    resource.instances.map((instance: any): StoredObject => {
      const key = instance.index_key === undefined ? '' : `[${JSON.stringify(instance.index_key)}]`;
      const printed = `${resource.module ? `${resource.module}.` : ''}${resource.type}.${resource.name}${key}`;
      return {
        address: unmoved(printed),
        printed,
        id: instance.attributes.id,
        input: instance.attributes.input?.value ?? {},
        triggers: instance.attributes.triggers_replace?.value ?? {},
        isTainted: instance.status === 'tainted',
        isDeposed: instance.deposed !== undefined,
        createBeforeDestroy: instance.create_before_destroy === true,
        dependencies: instance.dependencies ?? [],
      };
    }),
  );
  const values = Object.entries<any>(outputs).map(([name, { value }]) => [name, value]);
  return { objects, outputs: Object.fromEntries(values) };
}

/** What the engine's `taint` does to the block's first instance, without the cost of starting the engine. */
export function withTaint(text: string, block: string | undefined) {
  if (!text || !block) return text;
  const state = JSON.parse(text);
  const instance = state.resources.find(({ name }: any) => unmoved(name) === block)?.instances[0];
  if (instance) instance.status = 'tainted';
  return JSON.stringify(state, null, 2);
}
