import path from 'node:path';
import get from 'lodash/get';
import { realPathSoFar, shownPath } from '../../diagnostics/project';
import { withoutCredentialsIn } from './credentials';

export type Settings = Readonly<Record<string, unknown>>;

/** With all its settings worked out. The paths of a `local` one are absolute. A `cloud` block has the type `cloud`. */
export interface Backend {
  readonly type: string;
  readonly settings: Settings;
}

/** All that says which state the engine opens. */
export interface StateLocation extends Backend {
  readonly workspace: string;
  /** The settings that are left to the backend's environment variables, as far as they say where the state is. */
  readonly inherited: Readonly<Record<string, string>>;
}

export const DEFAULT_WORKSPACE = 'default';
export const LOCAL_DEFAULTS = { path: 'terraform.tfstate', workspace_dir: 'terraform.tfstate.d' } as const;

const HOSTED = { hostname: ['TF_CLOUD_HOSTNAME'], organization: ['TF_CLOUD_ORGANIZATION'], workspaces: [] };

/** By backend, the settings that say where a state is rather than how to reach it, each with its environment variables. */
const LOCATING = new Map(
  Object.entries<Readonly<Record<string, readonly string[]>>>({
    local: { path: [], workspace_dir: [] },
    s3: {
      ...{ bucket: [], key: [], workspace_key_prefix: [], endpoint: [] },
      'endpoints.s3': ['AWS_ENDPOINT_URL_S3', 'AWS_S3_ENDPOINT', 'AWS_ENDPOINT_URL'],
    },
    pg: {
      ...{ conn_str: ['PG_CONN_STR'], schema_name: ['PG_SCHEMA_NAME'], table_name: ['PG_TABLE_NAME'] },
      ...{ host: ['PGHOST'], port: ['PGPORT'], dbname: ['PGDATABASE'] },
    },
    http: { address: ['TF_HTTP_ADDRESS'] },
    gcs: { bucket: [], prefix: [] },
    azurerm: { storage_account_name: [], container_name: [], key: [] },
    consul: { address: ['CONSUL_HTTP_ADDR'], datacenter: [], path: [] },
    kubernetes: {
      ...{ secret_suffix: [], namespace: ['KUBE_NAMESPACE'], host: ['KUBE_HOST'] },
      ...{ config_path: ['KUBE_CONFIG_PATH'], config_context: ['KUBE_CTX'] },
    },
    cos: { bucket: [], prefix: [], key: [] },
    oss: { bucket: [], prefix: [], key: [] },
    oci: { namespace: [], bucket: [], key: [], workspace_key_prefix: [] },
    remote: HOSTED,
    cloud: HOSTED,
  }),
);

export const isHosted = ({ type }: Backend): boolean => type === 'remote' || type === 'cloud';

/** Makes the paths of a local backend absolute, as the engine reads them when it runs in `directory`. */
export function resolvedIn(directory: string, backend: Backend): Backend {
  if (backend.type !== 'local') return backend;
  const paths = Object.entries(LOCAL_DEFAULTS).map(([name, fallback]): [string, string] => {
    const given = backend.settings[name];
    return [name, realPathSoFar(path.resolve(directory, typeof given === 'string' && given ? given : fallback))];
  });
  return { type: 'local', settings: { ...backend.settings, ...Object.fromEntries(paths) } };
}

export function locate({ type, settings }: Backend, workspace: string): StateLocation {
  const inherited = Object.entries(LOCATING.get(type) ?? {}).flatMap(([name, variables]): [string, string][] => {
    const value = variables.map((variable) => process.env[variable]).find(Boolean);
    return value && get(settings, name) === undefined ? [[name, textOf(name, value)]] : [];
  });
  return { type, settings, workspace, inherited: Object.fromEntries(inherited) };
}

export const locationOfFile = (file: string): StateLocation =>
  locate(resolvedIn(process.cwd(), { type: 'local', settings: { path: file } }), DEFAULT_WORKSPACE);

/** The settings that say where the state is, as text with no credential in it. Of an unknown backend, all of them. */
export function locatingSettings({ type, settings }: Backend): Record<string, string> {
  const names = Object.keys(LOCATING.get(type) ?? withoutCredentialsIn(settings)).sort();
  return Object.fromEntries(
    names.flatMap((name) => (get(settings, name) === undefined ? [] : [[name, textOf(name, get(settings, name))]])),
  );
}

/** Whether the two name the same states, whatever the workspace and the credentials. */
export const isSameBackend = (one: Backend, other: Backend): boolean => backendKey(one) === backendKey(other);

export const backendKey = (backend: Backend): string => JSON.stringify([backend.type, locatingSettings(backend)]);

export const isSameLocation = (one: StateLocation, other: StateLocation): boolean =>
  describeLocation(one) === describeLocation(other);

/** Undefined unless the state is local. Other workspaces than the default one take no notice of `path`. */
export function stateFileOf({ type, settings, workspace }: StateLocation): string | undefined {
  if (type !== 'local') return undefined;
  return workspace === DEFAULT_WORKSPACE
    ? String(settings.path)
    : path.join(String(settings.workspace_dir), workspace, LOCAL_DEFAULTS.path);
}

/** As in `s3 (bucket states, key dev/net)`, or a file's path. It holds no credential, and no two states have the same. */
export function describeLocation(location: StateLocation): string {
  const file = stateFileOf(location);
  if (file !== undefined) return shownPath(file);
  const { type, workspace, inherited } = location;
  const parts = Object.entries({ ...inherited, ...locatingSettings(location) })
    .map(([name, value]) => `${name} ${value}`)
    .sort();
  return `${type} (${[...parts, ...(workspace === DEFAULT_WORKSPACE ? [] : [`workspace ${workspace}`])].join(', ')})`;
}

function textOf(name: string, value: unknown): string {
  // A nested block may be written as a list of one.
  const [one] = [value].flat();
  if (typeof one === 'object' && one !== null)
    return Object.entries(one)
      .map(([key, part]) => `${key}=${typeof part === 'string' ? part : JSON.stringify(part)}`)
      .sort()
      .join(' ');
  return name === 'conn_str' ? databaseIn(String(one)) : String(withoutCredentialsIn({ value: one }).value);
}

/** The server and the database of a PostgreSQL connection string, in either of its forms. */
function databaseIn(connection: string): string {
  const [, address = '', parameters = connection] = /^\w+:\/\/(?:.*@)?([^?]*)(.*)$/s.exec(connection) ?? [];
  const named = parameters.match(/(?<=^|[\s?&])(?:host|hostaddr|port|dbname)\s*=\s*[^\s&]+/g) ?? [];
  return [address, ...named.sort()].filter(Boolean).join(' ');
}
