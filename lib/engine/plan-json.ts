import type { Key } from '../address/address';
import type { Change } from './report';

/** An instance in the state that a plan starts from. */
export interface StateInstance {
  readonly address: string;
  readonly isManaged: boolean;
  /** The old object of a `create_before_destroy` replacement that has not ended. */
  readonly isDeposed: boolean;
  /** Every block that it used when it was last applied, directly or not, without keys. */
  readonly dependsOn: readonly string[];
  /** Secrets included: never show them. */
  readonly values: Readonly<Record<string, unknown>>;
  /** The attributes that hold a secret. */
  readonly sensitive: readonly string[];
}

/** What a plan does to one object. A deposed object has an entry of its own, under the address of its instance. */
export interface PlannedChange {
  readonly address: string;
  /** `unknown` is any action that this version does not know. */
  readonly action: Change['action'] | 'no-op' | 'unknown';
  readonly isManaged: boolean;
  readonly isDeposed: boolean;
  readonly movedFrom: string | undefined;
  /** Of a replacement: whether the old object outlives the creation of the new one. */
  readonly createsFirst: boolean;
  /** Such as `replace_because_tainted`. */
  readonly reason: string | undefined;
  /** The attributes that force a replacement. */
  readonly replacePaths: readonly (readonly Key[])[];
  /** Secrets included: never show them. */
  readonly before: unknown;
  readonly after: unknown;
  /** Has the shape of `after`, with `true` for each part that is not known until apply. */
  readonly afterUnknown: unknown;
}

/** What `show -json` tells of a saved plan. */
export interface PlanDetail {
  readonly state: readonly StateInstance[];
  /** The resource blocks of the configuration, without keys. */
  readonly declared: readonly string[];
  /** Every object that the plan covers, the unchanged too. */
  readonly planned: readonly PlannedChange[];
  /** What was changed or deleted outside the engine. */
  readonly drift: readonly Change[];
  /** The names of the outputs that the state has, and of those among them that the plan removes. */
  readonly outputs: readonly string[];
  readonly removedOutputs: readonly string[];
  /** The values of the root's variables, secrets included. */
  readonly variables: Readonly<Record<string, unknown>>;
  /** The blocks with a condition that cannot be checked until apply. */
  readonly unchecked: readonly string[];
}

interface ModuleJson {
  readonly resources?: readonly {
    readonly address: string;
    readonly mode: string;
    readonly deposed_key?: string;
    readonly depends_on?: readonly string[];
    readonly values?: Readonly<Record<string, unknown>>;
    readonly sensitive_values?: Readonly<Record<string, unknown>>;
  }[];
  readonly child_modules?: readonly ModuleJson[];
}

interface ConfigurationJson {
  readonly resources?: readonly { readonly address: string }[];
  readonly module_calls?: Readonly<Record<string, { readonly module?: ConfigurationJson }>>;
}

interface ChangeJson {
  readonly address: string;
  readonly previous_address?: string;
  readonly mode: string;
  readonly deposed?: string;
  readonly action_reason?: string;
  readonly change: {
    readonly actions: readonly string[];
    readonly before?: unknown;
    readonly after?: unknown;
    readonly after_unknown?: unknown;
    readonly replace_paths?: readonly (readonly Key[])[];
    readonly importing?: object;
  };
}

interface PlanJson {
  readonly configuration?: { readonly root_module?: ConfigurationJson };
  readonly variables?: Readonly<Record<string, { readonly value: unknown }>>;
  readonly prior_state?: { readonly values?: { readonly root_module?: ModuleJson; readonly outputs?: object } };
  readonly resource_changes?: readonly ChangeJson[];
  readonly resource_drift?: readonly ChangeJson[];
  readonly output_changes?: Readonly<Record<string, { readonly actions: readonly string[] }>>;
  readonly checks?: readonly { readonly address: { readonly to_display: string }; readonly status: string }[];
}

const ACTIONS: ReadonlyMap<string, PlannedChange['action']> = new Map(
  Object.entries({
    ...({ 'no-op': 'no-op', create: 'create', update: 'update', delete: 'delete', read: 'read' } as const),
    ...({ 'delete,create': 'replace', 'create,delete': 'replace', forget: 'forget', open: 'no-op' } as const),
    // The old object is left standing, so nothing is deleted.
    ...({ 'forget,create': 'create', 'create,forget': 'create' } as const),
  }),
);

export function readPlanDetail(text: string): PlanDetail {
  const plan = JSON.parse(text.slice(text.search(/^\{"/m))) as PlanJson;
  return {
    state: instancesIn(plan.prior_state?.values?.root_module ?? {}),
    declared: blocksIn(plan.configuration?.root_module ?? {}),
    planned: (plan.resource_changes ?? []).map(plannedChange),
    drift: changesAmong((plan.resource_drift ?? []).map(plannedChange)),
    outputs: Object.keys({ ...plan.prior_state?.values?.outputs, ...plan.output_changes }),
    removedOutputs: Object.entries(plan.output_changes ?? {}).flatMap(([name, { actions }]) =>
      actions.includes('delete') ? name : [],
    ),
    variables: Object.fromEntries(Object.entries(plan.variables ?? {}).map(([name, { value }]) => [name, value])),
    unchecked: (plan.checks ?? []).flatMap(({ status, address }) => (status === 'unknown' ? address.to_display : [])),
  };
}

/** Without those that stay as they are. */
export function changesAmong(planned: readonly PlannedChange[]): Change[] {
  return planned.flatMap(({ address, action }) =>
    action === 'no-op' || action === 'unknown' ? [] : { address, action },
  );
}

/** Whether an `afterUnknown`, or the like for secrets, marks any part. */
export const hasMark = (marks: unknown): boolean =>
  marks === true || (typeof marks === 'object' && Object.values(marks ?? {}).some(hasMark));

/** The part of a value, or of its marks, at a path. A mark covers all below it. */
export function partAt(whole: unknown, path: readonly Key[]): unknown {
  return path.reduce<unknown>(
    (part, step) => (part === true ? part : (part as Readonly<Record<Key, unknown>> | null | undefined)?.[step]),
    whole,
  );
}

function plannedChange(json: ChangeJson): PlannedChange {
  const { address, change, previous_address: movedFrom } = json;
  const action = ACTIONS.get(change.actions.join()) ?? 'unknown';
  const quiet = change.importing ? 'import' : movedFrom === undefined ? 'no-op' : 'move';
  return {
    address,
    action: action === 'no-op' ? quiet : action,
    isManaged: json.mode === 'managed',
    isDeposed: json.deposed !== undefined,
    movedFrom,
    createsFirst: change.actions.join() === 'create,delete',
    reason: json.action_reason,
    replacePaths: change.replace_paths ?? [],
    before: change.before,
    after: change.after,
    afterUnknown: change.after_unknown,
  };
}

function blocksIn({ resources = [], module_calls: calls = {} }: ConfigurationJson): string[] {
  const inner = Object.entries(calls).flatMap(([name, { module = {} }]) =>
    blocksIn(module).map((address) => `module.${name}.${address}`),
  );
  return [...resources.map(({ address }) => address), ...inner];
}

function instancesIn({ resources = [], child_modules: modules = [] }: ModuleJson): StateInstance[] {
  const own = resources.map((resource) => ({
    address: resource.address,
    isManaged: resource.mode === 'managed',
    isDeposed: resource.deposed_key !== undefined,
    dependsOn: resource.depends_on ?? [],
    values: resource.values ?? {},
    sensitive: Object.entries(resource.sensitive_values ?? {}).flatMap(([name, marks]) => (hasMark(marks) ? name : [])),
  }));
  return [...own, ...modules.flatMap(instancesIn)];
}
