export const MANIFEST_VERSION = 1;
export const MANIFEST_FILE = 'manifest.json';
export const CONFIGURATION_FILE = 'main.tf.json';

/** What `synth` writes to `cdk.out/manifest.json`. */
export interface Manifest {
  readonly version: typeof MANIFEST_VERSION;
  /** In deployment order. */
  readonly stacks: readonly StackManifest[];
}

export interface StackManifest {
  readonly name: string;
  /** The engine's root, relative to the manifest. */
  readonly directory: string;
  readonly dependsOn: readonly string[];
  /** Apply each but the last with `-target` on its resources, then apply with no flags. Never empty. */
  readonly stages: readonly Stage[];
  readonly counts: readonly CountManifest[];
  /** What needs a stage without being a count. Absent when there is none. */
  readonly gates?: readonly GateManifest[];
}

export interface Stage {
  /** Addresses of resources and data sources, without instance keys. */
  readonly resources: readonly string[];
}

/** When the number of instances becomes known. Only `apply` costs a stage. */
export type Known = 'synth' | 'plan' | 'upstream' | 'apply';

export interface CountManifest {
  readonly path: string;
  readonly kind: 'count' | 'forEach' | 'when';
  readonly known: Known;
  /** The pass of `resolve`, from 1, that settled this count. */
  readonly pass: number;
  /** For `synth`: the number of instances, over all instances of the enclosing repeats. */
  readonly value?: number;
  readonly min?: number;
  readonly max?: number;
  /** The blocks that this repeat multiplies, nested repeats included. */
  readonly resources: readonly string[];
  /**
   * What decides it. For `apply`: attributes of resources. For `upstream`: `stack:address.attribute`.
   * For `plan`: variables and data sources. Empty for `synth`.
   */
  readonly waitsFor: readonly string[];
  /** `main.ts:17`, relative to the project. */
  readonly source: string;
}

/** A provider's `waitFor`, or an `importId` made from a late value. */
export interface GateManifest {
  readonly path: string;
  readonly kind: 'provider' | 'import';
  /** The blocks that cannot be planned until then. */
  readonly resources: readonly string[];
  readonly waitsFor: readonly string[];
  readonly source: string;
}
