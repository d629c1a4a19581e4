/** An instance in the state that a plan starts from. */
export interface StateInstance {
  readonly address: string;
  readonly key: string | number | undefined;
  readonly isManaged: boolean;
  /** The old object of a replacement that was halted. */
  readonly isDeposed?: boolean;
  /** Every block that it used when it was last applied, directly or not, without keys. */
  readonly dependsOn: readonly string[];
  /** Secrets included: never show them. */
  readonly values: Readonly<Record<string, unknown>>;
}

/** What only `show -json` tells of a saved plan. */
export interface PlanDetail {
  readonly state: readonly StateInstance[];
  /** The resource blocks of the configuration, without keys. */
  readonly declared: readonly string[];
  /** Every instance that the plan covers, the unchanged too, with the engine's actions for it. */
  readonly covered: ReadonlyMap<string, readonly string[]>;
  /** The values of the root's variables, secrets included. */
  readonly variables: Readonly<Record<string, unknown>>;
  /** By instance, the attributes that are not wholly known until apply. */
  readonly unknown: ReadonlyMap<string, ReadonlySet<string>>;
  /** The blocks with a condition that cannot be checked until apply. */
  readonly unchecked: ReadonlySet<string>;
}

interface ModuleJson {
  readonly resources?: readonly {
    readonly address: string;
    readonly mode: string;
    readonly index?: string | number;
    readonly deposed_key?: string;
    readonly depends_on?: readonly string[];
    readonly values?: Readonly<Record<string, unknown>>;
  }[];
  readonly child_modules?: readonly ModuleJson[];
}

interface ConfigurationJson {
  readonly resources?: readonly { readonly address: string }[];
  readonly module_calls?: Readonly<Record<string, { readonly module?: ConfigurationJson }>>;
}

interface PlanJson {
  readonly configuration?: { readonly root_module?: ConfigurationJson };
  readonly variables?: Readonly<Record<string, { readonly value: unknown }>>;
  readonly prior_state?: { readonly values?: { readonly root_module?: ModuleJson } };
  readonly resource_changes?: readonly {
    readonly address: string;
    readonly change: { readonly actions: string[]; readonly after_unknown?: object | boolean };
  }[];
  readonly checks?: readonly { readonly address: { readonly to_display: string }; readonly status: string }[];
}

export function readPlanDetail(text: string): PlanDetail {
  const plan = JSON.parse(text.slice(text.search(/^\{"/m))) as PlanJson;
  const covered = new Map<string, string[]>();
  // A deposed object has an entry of its own, under the same address.
  for (const { address, change } of plan.resource_changes ?? [])
    covered.set(address, [...(covered.get(address) ?? []), ...change.actions]);
  const unknown = new Map<string, Set<string>>();
  for (const { address, change } of plan.resource_changes ?? []) {
    const names = Object.entries(change.after_unknown ?? {}).flatMap(([name, marks]) =>
      holdsUnknown(marks) ? name : [],
    );
    if (names.length > 0) unknown.set(address, new Set(names));
  }
  const unchecked = (plan.checks ?? [])
    .filter(({ status }) => status === 'unknown')
    .map(({ address }) => address.to_display);
  return {
    state: instancesIn(plan.prior_state?.values?.root_module ?? {}),
    declared: blocksIn(plan.configuration?.root_module ?? {}),
    covered,
    variables: Object.fromEntries(Object.entries(plan.variables ?? {}).map(([name, { value }]) => [name, value])),
    unknown,
    unchecked: new Set(unchecked),
  };
}

const holdsUnknown = (marks: unknown): boolean =>
  marks === true || (typeof marks === 'object' && Object.values(marks ?? {}).some(holdsUnknown));

function blocksIn({ resources = [], module_calls: calls = {} }: ConfigurationJson): string[] {
  const inner = Object.entries(calls).flatMap(([name, { module = {} }]) =>
    blocksIn(module).map((address) => `module.${name}.${address}`),
  );
  return [...resources.map(({ address }) => address), ...inner];
}

function instancesIn({ resources = [], child_modules: modules = [] }: ModuleJson): StateInstance[] {
  const own = resources.map(
    ({ address, mode, index, deposed_key: deposed, depends_on: dependsOn = [], values = {} }) => ({
      address,
      key: index,
      isManaged: mode === 'managed',
      isDeposed: deposed !== undefined,
      dependsOn,
      values,
    }),
  );
  return [...own, ...modules.flatMap(instancesIn)];
}
