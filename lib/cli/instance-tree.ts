import { splitCall } from '../address/address';
import { plural } from '../diagnostics/phrases';
import { printable } from '../diagnostics/printable';
import { stringifyExact } from '../manifest/exact-json';
import type { SimulationReport } from '../simulate/command';
import type { Instance } from '../simulate/types';
import type { Colors } from './terminal';

/** A module instance, or the instance of a block. A module that a construct calls is both. */
interface Branch {
  instance?: Instance;
  readonly below: Map<string, Branch>;
}

/** What `synth simulate` prints: each stack's instances under their modules, and then its outputs. */
export function formatInstances(stacks: SimulationReport['stacks'], showsArguments: boolean, colors: Colors): string {
  const texts = stacks.map(({ name, instances, outputs }) => {
    const isStaged = instances.some(({ stage }) => stage > 1);
    const lines = [
      `${colors.bold(printable(name))}  ${plural(instances.filter(({ type }) => type !== 'module').length, 'instance')}`,
    ];
    const draw = ({ below }: Branch, indent: string): void => {
      [...below].forEach(([step, branch], at) => {
        const isLast = at === below.size - 1;
        const { instance } = branch;
        const stage = isStaged && instance ? colors.dim(`  stage ${instance.stage}`) : '';
        const inner = indent + (isLast ? '   ' : '│  ');
        lines.push(`${indent}${isLast ? '└─' : '├─'} ${printable(step)}${stage}`);
        if (showsArguments && instance)
          for (const line of assignments(instance.args))
            lines.push(inner + (branch.below.size > 0 ? '│ ' : '  ') + colors.dim(line));
        draw(branch, inner);
      });
    };
    draw(treeOf(instances), '');
    const assigned = assignments(outputs).map((line) => `  ${line}`);
    return [...lines, ...(assigned.length > 0 ? ['', 'Outputs:', ...assigned] : [])].join('\n');
  });
  return texts.join('\n\n');
}

function treeOf(instances: readonly Instance[]): Branch {
  const root: Branch = { below: new Map() };
  const into = ({ below }: Branch, step: string): Branch =>
    below.get(step) ?? (below.set(step, { below: new Map() }).get(step) as Branch);
  const place = (branch: Branch, address: string): Branch => {
    const { call, rest } = splitCall(address) ?? {};
    return call === undefined || rest === undefined ? into(branch, address) : place(into(branch, call), rest);
  };
  for (const instance of instances) place(root, instance.address).instance = instance;
  return root;
}

function assignments(values: Readonly<Record<string, unknown>>): string[] {
  const set = Object.entries(values).filter(([, value]) => value !== null);
  const width = Math.max(0, ...set.map(([name]) => name.length));
  return set.map(([name, value]) => printable(`${name.padEnd(width)} = ${stringifyExact(value)}`));
}
