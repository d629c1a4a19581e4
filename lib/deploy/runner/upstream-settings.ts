import fs from 'node:fs';
import path from 'node:path';
import mapValues from 'lodash/mapValues';
import { quote } from '../../expr/syntax/quote';
import type { Connection } from '../state/connection';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';

/** It may hold credentials, so it exists only while a command runs. */
export const UPSTREAM_FILE = 'stagecraft_upstream_override.tf.json';

/** Has a stack read each other stack's state with the settings that the other's own `init` is given. */
export function writeUpstreamSettings(
  unit: Unit,
  units: readonly Unit[],
  connectionOf: (unit: Unit) => Connection,
): void {
  const states = [...(unit instanceof StackUnit ? unit.upstreamStates() : [])].flatMap(([name, { stack, config }]) => {
    const upstream = units.find((other) => other.name === stack);
    const { givenSettings, initSettings } = upstream ? connectionOf(upstream) : {};
    const added = mapValues({ ...givenSettings, ...initSettings }, asTemplate);
    return Object.keys(added).length > 0 ? [[name, { config: { ...config, ...added } }] as const] : [];
  });
  if (states.length === 0) return;
  const text = JSON.stringify({ data: { terraform_remote_state: Object.fromEntries(states) } }, null, 2);
  fs.writeFileSync(path.join(unit.directory, UPSTREAM_FILE), text, { mode: 0o600 });
}

const asTemplate = (value: unknown): string => `\${jsondecode(${quote(JSON.stringify(value))})}`;
