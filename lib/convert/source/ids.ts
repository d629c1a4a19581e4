import countBy from 'lodash/countBy';
import memoize from 'lodash/memoize';
import { toIdentifier } from '../../address/names';
import { Namer } from '../../codegen/spelling';
import type { BlockRecord, Module, RepeatRecord } from '../../program/program';
import type { Statement } from './order';

/** `subnet` for `aws_subnet`. */
export const shortTypeOf = ({ type }: Pick<BlockRecord, 'type'>): string => type.replace(/^[^_]+_(?=.)/, '');

/** The ids of the constructs of one module. HCL names need be unique only within a type, and ids within a scope. */
export class Ids {
  private readonly namer = new Namer([], '_');
  private readonly ids = new Map<Statement, string>();

  constructor({ blocks, checks = [], variables, outputs, providers }: Module) {
    const uses = countBy(blocks, ({ name }) => name);
    // As a construct, `module.app` would give its `db` the name `app_db`.
    const hides = ({ name, call }: BlockRecord): boolean =>
      blocks.some((other) =>
        call?.module?.blocks.some(
          (inner) => other.name.startsWith(`${name}_${inner.name}`) && (inner.call ?? inner.type === other.type),
        ),
      );
    for (const block of blocks) {
      const isVague = block.call ? hides(block) : (uses[block.name] ?? 0) > 1 || block.name === 'this';
      const kind = block.kind === 'data' ? `${block.mode ?? block.kind}_${shortTypeOf(block)}` : shortTypeOf(block);
      this.ids.set(block, this.take(!isVague ? block.name : block.name === 'this' ? kind : `${block.name}_${kind}`));
    }
    const taken = new Set([...this.ids.values()].map((id) => id.toLowerCase()));
    for (const one of [...variables, ...outputs, ...providers, ...checks] as Statement[]) {
      const name = one.kind === 'provider' ? [one.name, one.alias].filter(Boolean).join('_') : one.name;
      this.ids.set(one, this.take(taken.has(name.toLowerCase()) ? `${name}_${one.kind ?? 'check'}` : name));
      taken.add(name.toLowerCase());
    }
  }

  /** Of a repeated block, this is the id of its repeat. */
  of(statement: Statement): string {
    return this.ids.get(statement) ?? statement.name;
  }

  /** For a construct that stands for no record. */
  take(wish: string): string {
    return this.namer.take(wish);
  }
}

/** The id of a block within its repeat. */
export const innerIdOf = (block: BlockRecord): string => (block.call ? 'instance' : shortTypeOf(block));

/** Where the records of the root and of its inlined modules are in the construct tree. */
export class ConstructPaths {
  private readonly idsIn = memoize((module: Module) => new Ids(module));
  private readonly homes = new Map<Statement, Module>();

  constructor(modules: readonly Module[]) {
    for (const module of modules) {
      const checks = module.checks ?? [];
      for (const one of [...module.blocks, ...checks, ...checks.flatMap(({ data }) => data ?? [])])
        this.homes.set(one, module);
    }
  }

  homeOf(statement: Statement): Module {
    const home = this.homes.get(statement);
    if (!home) throw new Error(`${statement.name} is in no module that is converted.`);
    return home;
  }

  ofRepeat({ owner }: RepeatRecord): string {
    return this.outerPathOf(owner as BlockRecord);
  }

  /** A block of the root keeps its name. One of a module is named after its construct path. */
  nameOf(statement: Statement): string {
    return this.homeOf(statement).caller ? toIdentifier(this.pathOf(statement)) : statement.name;
  }

  addressOf(block: BlockRecord): string {
    return `${block.kind === 'data' ? `${block.mode ?? block.kind}.` : ''}${block.type}.${this.nameOf(block)}`;
  }

  private pathOf(statement: Statement): string {
    const isRepeated =
      (statement.kind === 'resource' || statement.kind === 'data') && statement.repeat?.owner === statement;
    return `${this.outerPathOf(statement)}${isRepeated ? `/${innerIdOf(statement)}` : ''}`;
  }

  private outerPathOf(statement: Statement): string {
    const home = this.homeOf(statement);
    const scope = home.checks?.find(({ data }) => data === statement) ?? home.caller;
    return `${scope ? `${this.pathOf(scope)}/` : ''}${this.idsIn(home).of(statement)}`;
  }
}
