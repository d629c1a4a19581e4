import { isIdentifier, toProviderName } from '../../address/names';
import type { CallSite } from '../../diagnostics/call-site';
import { literal, template } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import type { BackendRecord } from '../../program/program';
import { checkOptions, type Report } from './problems';
import { projectPath } from './tokens/fn';
import { toExpr } from './tokens/input';

/** Where a state is kept: any backend of the engine, such as `{ type: 's3', config: { bucket, key, region } }`, or `cloud`. */
export interface Backend {
  readonly type: string;
  /** Top-level names may be camelCase. The `path` of a `local` backend starts from the folder of `cdk.json`. */
  readonly config?: Readonly<Record<string, unknown>>;
}

const PATH_SETTINGS = ['path', 'workspace_dir'];

export function readBackend(backend: Backend, site: CallSite, report: Report): BackendRecord {
  const isObject = checkOptions(backend, ['type', 'config'], 'a backend', report);
  if (isObject && !isIdentifier(backend.type)) {
    report('This backend has no type.', "Write it as { type: 's3', config: { bucket: ..., key: ... } }.");
  }
  const { type, config = {} } = isObject ? backend : { type: 'local' };
  const settings = Object.entries(config).flatMap(([given, value]): [string, Expr][] => {
    if (value === undefined) return [];
    const name = toProviderName(given);
    const expr = toExpr(value, site, `backend.config.${given}`);
    return [[name, type === 'local' && PATH_SETTINGS.includes(name) ? projectPath(expr) : expr]];
  });
  const record = new Map(settings);
  const statePath = type === 'local' && record.get('path');
  // The engine's own default would keep the other workspaces inside cdk.out.
  if (statePath && !record.has('workspace_dir')) record.set('workspace_dir', template([statePath, literal('.d')]));
  return { type, config: record };
}
