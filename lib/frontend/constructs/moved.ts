import path from 'node:path';
import { Dependable, type IConstruct } from 'constructs';
import { splitKey } from '../../address/address';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { addExtra } from './extras';
import { enclosingStack } from './placement';
import { checkOptions, fixedText, reporterFor } from './problems';
import { splitStack } from './read-addresses';
import { readDependencies } from './read-dependencies';
import type { Repeated } from './repeat';

export interface MovedOptions {
  /**
   * The construct's former path below its stack, such as `'network/vpc'`. With `./` in front it starts at the
   * construct's own scope, and with `stack:` in front in that stack. It may end in the key of a former repeat.
   */
  readonly from: string;
  /** If the construct has been put into a repeat: the instance that its objects become. For `when`, that is 0. */
  readonly key?: string | number;
}

/** Says that a construct was renamed or given another parent. Every block below it keeps its objects. */
export function moved(target: IConstruct | Repeated, options: MovedOptions): void {
  const site = new CallSite(moved);
  const [dependable] = readDependencies([target], 'moved', () => undefined);
  const construct = dependable && Dependable.of(dependable).dependencyRoots[0];
  if (!construct)
    refuse(
      'The first argument of moved() must be a construct or a repeat.',
      "Write it as moved(network, { from: 'old' }).",
    );
  const report = reporterFor(construct, site);
  if (!checkOptions(options, ['from', 'key'], 'the options of moved', report)) return;
  const stack = enclosingStack(construct);
  const own = construct.node.path.slice(stack.path.length + 1);
  if (own === '') {
    report(
      'moved() cannot rename a whole stack.',
      'Deploy the renamed stack after `synth state move`, which moves its state.',
    );
    return;
  }
  const { stack: fromStack, rest } = splitStack(fixedText(options.from, '"from"', report) ?? '');
  const { resource: written, key: fromKey } = splitKey(rest);
  const isRelative = /^\.\.?\//.test(written);
  const from = (isRelative ? path.posix.join(path.posix.dirname(own), written) : written).replace(/^\/|\/$/g, '');
  if (from === '' || /^\.\.?(\/|$)/.test(from)) {
    report(
      `moved() cannot read ${JSON.stringify(rest)} as a path below a stack.`,
      "Write the former path, such as 'network/vpc'.",
    );
    return;
  }
  const key = typeof options.key === 'number' ? options.key : fixedText(options.key, 'The key of a move', report);
  addExtra(stack, 'renames', construct, {
    path: own,
    from,
    fromStack: fromStack === stack.name ? undefined : fromStack,
    fromKey,
    key,
    site,
  });
}
