import { pastLists, SHAPE, WHOLE, type Demand } from '../../../expr/flow/demand';
import type { Evaluator } from '../../../expr/eval/evaluate';
import type { Need } from '../../../expr/flow/needs';
import { NEVER_KNOWN } from '../../../expr/functions/opaque';
import { childrenOf, type Expr, type Repetition } from '../../../expr/syntax/node';
import { innerTypes, type Type } from '../../../expr/values/type';
import { familyOf, isKnown, lengthBounds, typeOf } from '../../../expr/values';
import { postOrder } from '../../../expr/syntax/walk';
import { generalValue } from '../../../analysis/resolve/entries';
import { Rank, type Look } from '../../../analysis/why/trail';
import { HCL, nameOfStep } from '../../../analysis/why/wording';
import type { Attribute, HclBlock } from '../files';
import { attributeOf } from '../module';
import { repeatOf, type Frame } from '../trace';
import type { Meaning, Names } from './names';
import { decider, engineNeeds, setOnTheWay, supplier } from './sight';

type Block = Meaning & { kind: 'block' };

/** Its arguments take any value as it is. Every other resource converts them to a schema that is not read here. */
const BUILT_IN = 'terraform_data';
const META_ARGUMENTS = new Set(['count', 'for_each', 'provider', 'depends_on']);

/** A list or an object of which only a member is asked, such as a module's outputs. */
const isPassedThrough = ({ kind }: Expr, { path }: Demand): boolean =>
  (kind === 'tuple' || kind === 'object') && path.length > 0;

function fixesShape(type: Type | undefined, [step, ...rest]: Demand['path']): boolean {
  if (type?.kind !== 'tuple' && type?.kind !== 'object') return false;
  if (typeof step !== 'string') return step === undefined || innerTypes(type).every((inner) => fixesShape(inner, rest));
  return fixesShape(type.kind === 'tuple' ? type.elements[Number(step)] : type.attributes.get(step), rest);
}

/** Says of each node of resolved HCL what the engine waits for in order to know it. */
export class Looks {
  private readonly arguments = new Map<Block, Map<Attribute, Expr>>();

  constructor(
    private readonly names: Names,
    private readonly evaluator: Evaluator,
  ) {}

  at(expr: Expr, demand: Demand): Look {
    const meaning = this.names.meanings.get(expr);
    if (meaning) return { name: meaning.name, source: meaning.source, ...this.atName(meaning, demand) };
    if (expr.kind === 'reference') return { needs: [], name: expr.attribute, rank: Rank.undetermined };
    const name = this.nameOf(expr, demand);
    if (expr.kind === 'call' && NEVER_KNOWN.has(expr.name)) return { needs: [], name, rank: Rank.never };
    const repeat =
      expr.kind === 'instances'
        ? expr.repeat
        : expr.kind === 'bound' && expr.binder.kind !== 'loop'
          ? expr.binder
          : undefined;
    if (repeat && this.isEmpty(repeat)) return { needs: [supplier(repeat.source, SHAPE)] };
    return {
      name,
      isForEngine: this.isLeftToEngine(expr),
      needs: [...(repeat ? [supplier(repeat.source, SHAPE)] : []), ...engineNeeds(expr, demand, this.evaluator)],
    };
  }

  private nameOf(expr: Expr, demand: Demand): string | undefined {
    if (expr.kind === 'assume' || expr.kind === 'index' || isPassedThrough(expr, demand)) return undefined;
    if (expr.kind === 'call' && !expr.name) return 'text that only the engine evaluates';
    const operator = this.names.operators.get(expr);
    return operator ? `the operator ${operator}` : nameOfStep(expr, HCL);
  }

  /** A call such as `file()`, which has no value here though its arguments have. */
  private isLeftToEngine(expr: Expr): boolean {
    if (expr.kind !== 'call') return false;
    const isOpen = (node: Expr): boolean => {
      const value = generalValue(node, this.evaluator);
      return value !== undefined && !isKnown(value);
    };
    return !expr.name || (!expr.args.some(isOpen) && isOpen(expr));
  }

  isEmpty({ source }: Repetition): boolean {
    const value = generalValue(source, this.evaluator);
    return value?.kind === 'number'
      ? value.value.sign() === 0
      : value !== undefined && value.kind !== 'unknown' && lengthBounds(value).max === 0;
  }

  private atName(meaning: Meaning, demand: Demand): Look {
    switch (meaning.kind) {
      case 'input':
        return { needs: [], rank: Rank.plan };
      case 'unreadable':
        return { needs: [], rank: Rank.undetermined };
      case 'block':
        return this.atBlock(meaning, pastLists(demand));
      case 'definition': {
        const { expr, role, within, type } = meaning;
        const set = type && setOnTheWay(type, demand);
        if (set) return { needs: [decider(expr(), set)], name: `${meaning.name}, as a set` };
        const needs = [supplier(expr(), demand), ...(within ? [supplier(within.source, SHAPE)] : [])];
        // `each.value` reads the same node for its values, and then it is no count.
        return demand.path.length === 0 && demand.extent === 'shape' ? { needs, role } : { needs };
      }
    }
  }

  private atBlock(meaning: Block, { path, extent }: Demand): Look {
    const [member, ...rest] = path;
    if (member === undefined && extent !== 'whole') return { needs: [], name: undefined };
    const name = typeof member === 'string' ? `${meaning.name}.${member}` : meaning.name;
    if (meaning.block.type === 'data') return { name, role: 'data', isForEngine: true, needs: this.delaysOf(meaning) };
    const configured =
      typeof member === 'string' ? this.configured(meaning, member, { path: rest, extent }) : undefined;
    return configured
      ? { name, isForEngine: true, needs: configured }
      : { name, role: 'resource', needs: [], rank: Rank.apply };
  }

  /** What is set in the configuration is planned as it is set, so it is as early as its argument. */
  private configured(meaning: Block, member: string, demand: Demand): Need[] | undefined {
    const { block } = meaning;
    if (block.labels[0] === BUILT_IN && member === 'output') return this.typedAsInput(meaning, demand);
    const attribute = attributeOf(block, member);
    if (!attribute) {
      const prefix = [member, ...demand.path.filter((step) => typeof step === 'string' && !/^\d+$/.test(step))].join(
        '.',
      );
      const nested = block.attributes.filter(({ name }) => `${name}.`.startsWith(`${prefix}.`));
      return nested.length > 0 ? nested.map((one) => decider(this.argument(meaning, one))) : undefined;
    }
    const argument = this.argument(meaning, attribute);
    const value = generalValue(argument, this.evaluator);
    if (block.labels[0] === BUILT_IN) return [supplier(argument, demand)];
    if (value?.kind === 'null') return undefined;
    // A list may be a set to the provider, and then its length needs its items.
    return [value && familyOf(value) === 'mapping' ? supplier(argument, demand) : decider(argument)];
  }

  /** The built-in `output` is planned with the type of `input`, and the type of a tuple or an object gives its shape. */
  private typedAsInput(meaning: Block, demand: Demand): Need[] | undefined {
    const input = attributeOf(meaning.block, 'input');
    if (!input || demand.extent === 'whole') return undefined;
    const argument = this.argument(meaning, input);
    const value = generalValue(argument, this.evaluator);
    return value && fixesShape(typeOf(value), pastLists(demand).path) ? [supplier(argument, demand)] : undefined;
  }

  /** A data source is not read while an argument is unknown, or a resource that it names has any change. */
  private delaysOf(meaning: Block): Need[] {
    const { frame, block } = meaning;
    const inputs = block.attributes.filter(({ name }) => !META_ARGUMENTS.has(name));
    const dependencies = this.dependenciesOf(frame, block);
    for (let { caller } = frame; caller; { caller } = caller.frame)
      dependencies.push(...this.dependenciesOf(caller.frame, caller.block));
    const named = [...inputs, ...[repeatOf(block) ?? []].flat()].flatMap((one) =>
      this.resourcesIn(this.names.read(one, frame, block)),
    );
    return [...inputs.map((one) => this.argument(meaning, one)), ...named, ...dependencies].map((expr) =>
      decider(expr, WHOLE),
    );
  }

  private dependenciesOf(frame: Frame, block: HclBlock): Expr[] {
    const attribute = attributeOf(block, 'depends_on');
    if (!attribute) return [];
    const modules = [...attribute.text.matchAll(/\bmodule\.([\p{ID_Continue}-]+)/gu)];
    const frames = modules.flatMap(([, name = '']) => frame.children.get(name) ?? []);
    for (const inner of frames) frames.push(...inner.children.values());
    const inModules = frames.flatMap((inner) =>
      inner.module.all('resource').map(({ labels: [type = '', name = ''] }) => this.names.resolve(type, name, inner)),
    );
    return [this.names.read(attribute, frame, block), ...inModules];
  }

  /** Those that the expression names itself, each with all its instances. */
  private resourcesIn(expr: Expr): Expr[] {
    const isResource = (node: Expr): boolean => {
      const meaning = this.names.meanings.get(node.kind === 'instances' ? node.body : node);
      return meaning?.kind === 'block' && meaning.block.type === 'resource';
    };
    return postOrder(
      [expr],
      () => true,
      (node) => (isResource(node) ? [] : childrenOf(node)),
    ).filter(isResource);
  }

  private argument(meaning: Block, attribute: Attribute): Expr {
    const { name, frame, block } = meaning;
    const ofBlock = this.arguments.get(meaning) ?? new Map<Attribute, Expr>();
    const node =
      ofBlock.get(attribute) ?? this.names.define(`the argument ${attribute.name} of ${name}`, attribute, frame, block);
    this.arguments.set(meaning, ofBlock.set(attribute, node));
    return node;
  }
}
