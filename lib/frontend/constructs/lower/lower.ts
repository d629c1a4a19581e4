import type { IConstruct } from 'constructs';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import type { BlockRecord, Body, Program, ProviderRecord, StackProgram } from '../../../program/program';
import { blockRecordOf } from '../block-record';
import { legacyAttributesOf } from '../class-metadata';
import { findHiddenAttribute } from '../decorators';
import { outputRecordOf } from '../output';
import { placementBelow } from '../placement';
import { problemsOf } from '../problems';
import { providerRecordOf } from '../provider';
import { variableRecordOf } from '../variable';
import { checkBackend } from './check-backend';
import { checkEphemeral } from './check-ephemeral';
import { checkExpressions } from './check-expressions';
import { checkNames, checkStackNames } from './check-names';
import type { Contents } from './contents';
import { readDependencies } from './dependencies';
import { openModules } from './modules';
import { checkMoves, readMoves } from './moves';
import { bodyOf } from './nested-blocks';
import { runAspects } from './run-aspects';
import { readSettings } from './settings';
import { readTriggers } from './triggers';

/** Runs aspects and validations, then reads the construct tree and the modules that it calls. */
export function lowerConstructs(root: IConstruct, outdir: string | undefined): Program {
  runAspects(root);
  const diagnostics: Diagnostic[] = [];
  const contents = readTree(root, diagnostics);
  checkStackNames(contents, diagnostics);
  const broken = checkExpressions(contents, diagnostics);
  const stacks = contents.map((stack): StackProgram => {
    checkNames(stack, diagnostics);
    diagnostics.push(...checkBackend(stack.record));
    openModules(stack, outdir, diagnostics);
    const bodies = new Map<BlockRecord | ProviderRecord, Body>();
    [...stack.blocks, ...stack.providers].forEach((owner) => {
      if (owner.naming.blocks.size > 0) bodies.set(owner, bodyOf(owner, diagnostics));
    });
    const { record, blocks, repeats, providers, variables, outputs } = stack;
    return {
      ...{ kind: 'module', language: 'constructs', caller: undefined, folder: '.', locals: [], imports: [] },
      ...{ record, blocks, repeats, providers, variables, outputs, bodies },
      ...readDependencies(stack, diagnostics),
      ...readSettings(stack, diagnostics),
      ...readMoves(stack, contents, diagnostics),
      triggers: readTriggers(stack, diagnostics),
    };
  });
  checkMoves(stacks, diagnostics);
  checkEphemeral(stacks, diagnostics);
  return { stacks, broken, diagnostics };
}

function readTree(root: IConstruct, diagnostics: Diagnostic[]): Contents[] {
  const stacks: Contents[] = [];
  const checkedClasses = new Set<unknown>();
  root.node.findAll().forEach((construct) => {
    for (const problem of problemsOf(construct)) diagnostics.push(problem);
    for (const message of construct.node.validate()) {
      const fix = `Change "${construct.node.path || 'the app'}" so that its validation passes.`;
      diagnostics.push(error(nearestSite(construct), message, fix));
    }
    // The walk is in pre-order, so whatever is in a stack follows it directly.
    const stack = stacks.at(-1);
    const block = blockRecordOf(construct);
    if (block) {
      stack?.blocks.push(block);
      stack?.dependents.push(construct);
      if (checkedClasses.has(construct.constructor)) return;
      checkedClasses.add(construct.constructor);
      // A subclass with attributes but no decorator of its own is not checked when it is constructed.
      const hidden = findHiddenAttribute(construct, legacyAttributesOf(construct));
      if (hidden) diagnostics.push(error(block.site, hidden.message, hidden.fix));
      return;
    }
    diagnostics.push(...checkForeign(construct));
    const below = placementBelow(construct);
    if (below?.repeat) stack?.repeats.push(below.repeat);
    else if (below)
      stacks.push({
        record: below.stack,
        construct,
        dependents: [],
        blocks: [],
        repeats: [],
        providers: [],
        variables: [],
        outputs: [],
      });
    addTo(stack?.providers, providerRecordOf(construct));
    addTo(stack?.variables, variableRecordOf(construct));
    addTo(stack?.outputs, outputRecordOf(construct));
    if (providerRecordOf(construct) ?? outputRecordOf(construct)) stack?.dependents.push(construct);
  });
  return stacks;
}

/** What other CDKs mark their resources with. They are built on the same `constructs`, so nothing else stops them. */
const FOREIGN_MARKS = new Map([
  [Symbol.for('cdktf/TerraformElement'), 'CDKTF or cdktn'],
  [Symbol.for('@aws-cdk/core.CfnElement'), 'the AWS CDK'],
]);

function checkForeign(construct: IConstruct): Diagnostic[] {
  const [, owner] = [...FOREIGN_MARKS].find(([mark]) => mark in construct) ?? [];
  if (!owner) return [];
  const message = `"${construct.node.path}" is a construct of ${owner}. It would be left out, and a deploy would destroy its object.`;
  return [error(nearestSite(construct), message, 'Replace it with a class that `synth get` writes, or a RawResource.')];
}

function addTo<Record>(records: Record[] | undefined, record: Record | undefined): void {
  if (record) records?.push(record);
}

/** A plain construct records no line, so it borrows that of the first block in it, or else of what it is in. */
function nearestSite(construct: IConstruct): BlockRecord['site'] | undefined {
  const siteOf = (near: IConstruct): BlockRecord['site'] | undefined => {
    const below = placementBelow(near);
    return (blockRecordOf(near) ?? below?.repeat ?? below?.stack)?.site;
  };
  return [...construct.node.findAll(), ...construct.node.scopes.reverse()].map(siteOf).find(Boolean);
}
