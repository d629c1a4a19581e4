import groupBy from 'lodash/groupBy';
import { withSpans, type Spans } from '../../../expr/parse/spans';
import * as build from '../../../expr/syntax/build';
import type { BlockLayout, Expr } from '../../../expr/syntax/node';
import type { ConditionRecord, Naming, OptionsRecord, ProvisionerRecord } from '../../../program/program';
import { AS_WRITTEN } from '../../../program/records';
import { nested, reject, type SyntaxBlock, type SyntaxBody } from '../read/syntax';
import type { Names, ExternalInputs } from './names';
import { flagOf, itemsIn, pathOf } from './settings';

const typeOf = ({ type, labels }: SyntaxBlock): string => (type === 'dynamic' ? labels.join() : type);

/** A body's arguments, less those that are named. Its nested blocks of each type, `dynamic` ones too, become one list. */
export function argumentsOf(
  body: SyntaxBody,
  names: Names,
  around: ExternalInputs,
  except: readonly string[] = [],
): Map<string, Expr> {
  const args = new Map<string, Expr>();
  for (const { name, expr } of body.attributes.values())
    if (!except.includes(name)) args.set(name, names.bind(expr, around));
  for (const [type, blocks] of Object.entries(
    groupBy(
      body.blocks.filter((one) => !except.includes(one.type)),
      typeOf,
    ),
  )) {
    const objectOf = (block: SyntaxBlock, inner = around): Expr => {
      const members = argumentsOf(block, names, inner);
      return withSpans(build.object([...members.keys()], [...members.values()]), spansIn(block, members.keys()));
    };
    const listOf = (block: SyntaxBlock): Expr => {
      if (block.type !== 'dynamic') return build.tuple([objectOf(block)]);
      const [collection, [content]] = [block.attributes.get('for_each'), nested(block, 'content')];
      if (!collection || !content)
        reject(block.site, 'This dynamic block is not complete.', 'Give it a for_each and a content block.');
      const iterator = pathOf(block.attributes.get('iterator')?.expr) || type;
      const loop = build.loopOver(names.bind(collection.expr, around), false, { value: iterator });
      const iterators = new Map(around.iterators).set(iterator, loop);
      return build.forExpr(loop, { value: objectOf(content, { ...around, iterators }) }, block.site);
    };
    const isStatic = blocks.every((block) => block.type !== 'dynamic');
    args.set(
      type,
      isStatic ? build.tuple(blocks.map((block) => objectOf(block))) : build.call('concat', blocks.map(listOf)),
    );
  }
  return args;
}

/** Where a block is written, and each of these arguments in it. Nested blocks of one type count as one argument. */
export function spansIn({ attributes, blocks, site }: SyntaxBlock, args: Iterable<string>): Spans {
  const members = [...args].map((name) => {
    const written = attributes.get(name) ? [attributes.get(name)] : blocks.filter((one) => typeOf(one) === name);
    return { start: written[0]?.site.start ?? 0, end: written.at(-1)?.site.end ?? 0 };
  });
  return { start: site.start ?? 0, end: site.end ?? 0, members };
}

export function namingOf({ blocks }: SyntaxBody): Naming {
  const layout: BlockLayout = new Map(blocks.map((block) => [typeOf(block), AS_WRITTEN.blocks]));
  return layout.size > 0 ? { camelCase: false, blocks: layout } : AS_WRITTEN;
}

export function conditionsOf(
  body: SyntaxBody | undefined,
  type: string,
  names: Names,
  around: ExternalInputs,
): ConditionRecord[] {
  return (body ? nested(body, type) : []).map((block) => {
    const args = argumentsOf(block, names, around);
    const condition = args.get('condition') ?? reject(block.site, `This ${type} has no condition.`, 'Add one.');
    return {
      condition,
      message: args.get('error_message') ?? build.literal(''),
      site: block.attributes.get('condition')?.site,
    };
  });
}

/** All of a block's options but its provider. */
export function optionsOf(block: SyntaxBlock, names: Names, around: ExternalInputs): OptionsRecord {
  const [lifecycle] = nested(block, 'lifecycle');
  const ignored = lifecycle?.attributes.get('ignore_changes')?.expr;
  const provisionerOf = (provisioner: SyntaxBlock): ProvisionerRecord => {
    const [connection] = [...nested(provisioner, 'connection'), ...nested(block, 'connection')];
    return {
      type: provisioner.labels.join(),
      atDestroy: pathOf(provisioner.attributes.get('when')?.expr) === 'destroy',
      continuesOnFailure: pathOf(provisioner.attributes.get('on_failure')?.expr) === 'continue',
      args: argumentsOf(provisioner, names, around, ['when', 'on_failure', 'connection']),
      connection: connection && argumentsOf(connection, names, around),
    };
  };
  return {
    createBeforeDestroy: flagOf(lifecycle, 'create_before_destroy'),
    preventDestroy: flagOf(lifecycle, 'prevent_destroy'),
    ignoreChanges: ignored && (ignored.kind === 'tuple' ? itemsIn(lifecycle, 'ignore_changes').map(pathOf) : 'all'),
    preconditions: conditionsOf(lifecycle, 'precondition', names, around),
    postconditions: conditionsOf(lifecycle, 'postcondition', names, around),
    provisioners: nested(block, 'provisioner').map(provisionerOf),
    moves: [],
  };
}
