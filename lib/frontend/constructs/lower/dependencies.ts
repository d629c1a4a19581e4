import { Dependable, type IConstruct } from 'constructs';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { BlockRecord, Dependent, StackEdge, StackProgram, StackRecord } from '../../../program/program';
import { blockRecordOf } from '../block-record';
import { extrasOf } from '../extras';
import { outputRecordOf } from '../output';
import { placementBelow } from '../placement';
import { providerRecordOf, waitForOf } from '../provider';
import type { Contents } from './contents';

const NONE: readonly IConstruct[] = [];

/** Expands `dependsOn`, `node.addDependency` and `waitFor` to blocks, or to whole stacks where they cross one. */
export function readDependencies(
  stack: Contents,
  diagnostics: Diagnostic[],
): Pick<StackProgram, 'dependencies' | 'after'> {
  const { record, construct: stackConstruct } = stack;
  const dependencies = new Map<Dependent, readonly BlockRecord[]>();
  const inChecks = new Set(extrasOf(record, 'checks').map(({ data }) => data));
  const after = new Map<StackRecord, StackEdge>();

  const expand = (owner: Dependent | StackRecord, targets: readonly IConstruct[]): BlockRecord[] =>
    targets.flatMap((target) => {
      const what = `"${owner.path}" depends on "${target.node.path}"`;
      const stacks = stacksOf(target);
      if (target.node.root !== stackConstruct.node.root) {
        diagnostics.push(error(owner.site, `${what}, which belongs to another App.`, 'Build both in one App.'));
        return [];
      }
      for (const other of stacks)
        if (other !== record && !after.has(other)) after.set(other, { site: owner.site, reason: what });
      return stacks.includes(record)
        ? blocksIn(target).filter(
            (block) => block.stack === record && block !== owner && block.mode !== 'action' && !inChecks.has(block),
          )
        : [];
    });

  // What a stack depends on orders stacks. What a construct in it depends on, everything in that construct does.
  expand(
    record,
    stackConstruct.node.scopes.flatMap((scope) => scope.node.dependencies),
  );
  const inherited = new Map<IConstruct, readonly IConstruct[]>([[stackConstruct, NONE]]);
  const inheritedBy = ({ node }: IConstruct): readonly IConstruct[] => {
    if (!node.scope) return NONE;
    const outer = inherited.get(node.scope) ?? inheritedBy(node.scope);
    inherited.set(node.scope, outer);
    const own = node.dependencies;
    return own.length === 0 ? outer : [...outer, ...own];
  };

  stack.dependents.forEach((construct) => {
    const owner = blockRecordOf(construct) ?? outputRecordOf(construct) ?? providerRecordOf(construct);
    // An action runs with the resource that triggers it, and takes no `depends_on`.
    if (!owner || (owner.kind === 'data' && owner.mode === 'action')) return;
    const targets =
      owner.kind === 'provider'
        ? [...waitForOf(construct), ...construct.node.dependencies].flatMap((one) => Dependable.of(one).dependencyRoots)
        : inheritedBy(construct);
    const blocks = targets.length > 0 ? expand(owner, targets) : [];
    if (blocks.length > 0) dependencies.set(owner, [...new Set(blocks)]);
  });
  return { dependencies, after };
}

export function blocksIn(construct: IConstruct): BlockRecord[] {
  return construct.node.findAll().flatMap((inner) => blockRecordOf(inner) ?? []);
}

/** The stack that holds the construct, or else the stacks that it holds. */
function stacksOf(construct: IConstruct): StackRecord[] {
  const stacksAt = (constructs: IConstruct[]): StackRecord[] =>
    constructs.flatMap((one) => placementBelow(one)?.stack ?? []);
  const [enclosing] = stacksAt(construct.node.scopes);
  return enclosing ? [enclosing] : [...new Set(stacksAt(construct.node.findAll()))];
}
