import type { Module, OutputRecord, VariableRecord } from '../../program/program';
import { camelCase, Namer } from '../spelling';

/** Every object has these, so an argument that was left out would seem to be given. */
const INHERITED = Object.getOwnPropertyNames(Object.prototype);
const MEMBERS = [...INHERITED, 'node', 'with', 'attr', 'output'];

interface Member<Block> {
  readonly block: Block;
  readonly own: string;
  readonly member: string;
}

export const inputMembersOf = ({ variables }: Module): Member<VariableRecord>[] => named(variables, INHERITED);
export const outputMembersOf = ({ outputs }: Module): Member<OutputRecord>[] => named(outputs, MEMBERS);

/** A module's names follow no rule, so the class keeps each one beside its camelCase. */
function named<Block extends VariableRecord | OutputRecord>(
  blocks: readonly Block[],
  members: readonly string[],
): Member<Block>[] {
  const namer = new Namer();
  return blocks.map((block) => {
    const own = block.name;
    const wish = camelCase(own) || own;
    return { block, own, member: namer.take(members.includes(wish) ? `${wish}Attribute` : wish) };
  });
}
