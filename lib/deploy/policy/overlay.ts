import { isWithin, moduleOf, withoutKeys } from '../../address/address';
import type { EngineProblem } from '../../engine/report';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { quote } from '../../expr/syntax/quote';
import { postOrder } from '../../expr/syntax/walk';
import type { Amendments } from '../../frontend/hcl/amend';
import type { CountManifest } from '../../manifest/manifest';
import type { BlockRecord, NamedValue } from '../../program/program';
import { declarationOf, definitionOf, localOf } from '../../program/records';
import { targetOf, type BlockGraph } from './graph';
import { blocksOf, type Table } from './holds/held-count';
import type { HeldCount, Holds } from './holds/holds';

/** For the root (`''`) and for module calls (`a.b`). */
export type Overlay = ReadonlyMap<string, ModuleChanges>;

export interface ModuleChanges {
  /** A file to add, and an override file, as Terraform JSON. */
  readonly added: object;
  readonly overrides: object;
  readonly amendments: Amendments;
}

/**
 * Resources that can be planned but never created, since their precondition fails at apply. The engine then skips all
 * that must come after one, and finishes the rest.
 * - `pause` comes before each held count. So nothing is created or updated from held keys, and only deletions happen.
 * - `keep` depends on blocks that are replaced create-first. It keeps their old objects, and passes the setting on to
 *   them, which a targeted plan would otherwise inherit only from the dependents that it covers.
 * - `wait` keeps the objects that are deposed already, or that go create-first because their key is gone.
 */
const HELPERS = {
  pause: 'terraform_data.stagecraft_pause',
  keep: 'terraform_data.stagecraft_keep',
  wait: 'terraform_data.stagecraft_wait',
} as const;
const PAUSE_MESSAGE = 'Stagecraft ends this round here, as planned. The next round does the rest.';
/** Unknown while the engine plans, and of no type. Null at apply. */
const UNKNOWN = '${try(jsondecode(timestamp()), null)}';

export const isHelper = (address: string): boolean => Object.values<string>(HELPERS).includes(address);

export const isPause = ({ summary, detail }: EngineProblem): boolean =>
  summary === 'Resource precondition failed' && detail.trim() === PAUSE_MESSAGE;

/** The blocks whose deletions are held back. */
export type HeldBack = Readonly<Record<'keep' | 'wait', readonly string[]>>;

export const targetsFor = (heldBack: HeldBack): string[] =>
  (['keep', 'wait'] as const).flatMap((helper) => (heldBack[helper].length > 0 ? HELPERS[helper] : []));

export function overlayOf(
  holds: Pick<Holds, 'counts' | 'blanked'> | undefined,
  graph: BlockGraph,
  heldBack: HeldBack = { keep: [], wait: [] },
): Overlay {
  const writer = new OverlayWriter(graph);
  writer.addHelper('pause', []);
  writer.freezeOutputs();
  for (const named of holds?.blanked ?? []) writer.blank(named);
  for (const count of holds?.counts ?? []) {
    if ('block' in count.place) writer.holdBlock(count.place.block, count);
    else writer.holdTable(count.place.table, count.place.outer, count);
  }
  for (const helper of ['keep', 'wait'] as const)
    if (heldBack[helper].length > 0) writer.addHelper(helper, heldBack[helper]);
  // An import to a key that is not held fails. Nothing is imported behind the pause anyway.
  const held = (holds?.counts ?? []).flatMap(blocksOf);
  writer.omitImports((block) => held.some((outer) => isWithin(block, outer)));
  return writer.modules;
}

/** The root as it is, less the imports to these blocks. */
export function withoutImports(blocks: readonly string[], graph: BlockGraph): Overlay {
  const writer = new OverlayWriter(graph);
  writer.omitImports((block) => blocks.includes(block));
  return writer.modules;
}

const escaped = (key: string): string => `replace(replace(${key}, "%", "%25"), "/", "%2F")`;
const template = (expression: string): string => `\${${expression}}`;
/** The first, but ordered after the others too. */
const after = (value: string, others: readonly string[]): string => `[${[value, ...others].join(', ')}][0]`;

type Json = Record<string, unknown>;

class OverlayWriter {
  readonly modules = new Map<string, ModuleChanges>();

  constructor(private readonly graph: BlockGraph) {}

  addHelper(helper: keyof typeof HELPERS, blocks: readonly string[]): void {
    const name = `stagecraft_${helper}`;
    // A block inside a module is reached through an output of each call on the way.
    const needs = new Map<string, Set<string>>([['', new Set()]]);
    for (const block of blocks.map(withoutKeys)) {
      let [module, reference] = [moduleOf(block), block.slice(moduleOf(block).length)];
      for (;;) {
        needs.set(module, (needs.get(module) ?? new Set<string>()).add(reference));
        const [, outer, call] = /^(.*)(module\.[^.]+)\.$/.exec(module) ?? [];
        if (outer === undefined || call === undefined) break;
        [module, reference] = [outer, `${call}.${name}`];
      }
    }
    for (const [module, references] of needs)
      if (module !== '') this.put(module, 'added', ['output', name], { value: true, depends_on: [...references] });
    this.put('', 'added', ['locals', 'stagecraft_unknown'], UNKNOWN);
    this.put('', 'added', ['resource', 'terraform_data', name], {
      depends_on: [...(needs.get('') ?? [])],
      lifecycle: {
        create_before_destroy: helper === 'keep',
        precondition: { condition: template('local.stagecraft_unknown != null'), error_message: PAUSE_MESSAGE },
      },
    });
    // A data source that named the resource itself would not be read until apply.
    if (helper === 'pause') this.put('', 'added', ['locals', name], template(`${HELPERS.pause}.id`));
  }

  /** The engine would store an output that it works out from held keys, or from an instance that is left out. */
  freezeOutputs(): void {
    const value = template(after('local.stagecraft_unknown', ['local.stagecraft_pause']));
    for (const { name } of this.graph.stack.outputs) {
      this.put('', 'overrides', ['output', name, 'value'], value);
      this.changesOf('').amendments.outputs.push(name);
    }
  }

  blank(named: NamedValue): void {
    const call = named.kind === 'variable' ? named.caller : undefined;
    const module = moduleOf((call ?? named).address);
    const path = call
      ? [...pathOf(call), named.name]
      : named.kind === 'local'
        ? ['locals', named.name]
        : ['output', named.name, 'value'];
    const definition = definitionOf(named);
    if (named.kind === 'output') this.changesOf(module).amendments.outputs.push(named.name);
    this.put(module, 'added', ['locals', 'stagecraft_unknown'], UNKNOWN);
    this.put(
      module,
      'overrides',
      path,
      template(after('local.stagecraft_unknown', definition ? namesIn(definition, module) : [])),
    );
  }

  holdBlock(block: BlockRecord, count: HeldCount): void {
    const module = moduleOf(block.address);
    const keys = this.reach(block);
    const held = this.extentAt(module, count, `join("/", ${keys})`);
    const value = after(held, [`${module ? 'var' : 'local'}.stagecraft_pause`, ...namesIn(count.source, module)]);
    if (count.kind === 'when') this.changesOf(module).amendments.enabled.set(pathOf(block).join('.'), `${value} > 0`);
    else
      this.put(module, 'overrides', [...pathOf(block), count.kind === 'count' ? 'count' : 'for_each'], template(value));
  }

  /** The levels around it come from the real table, so that an outer key that is gone takes its inner instances along. */
  holdTable({ hold, guard }: Table, outer: readonly CountManifest[], count: HeldCount): void {
    const keys = outer.flatMap(({ kind }, at) => (kind === 'when' ? [] : escaped(`k${at}`)));
    const table = outer.reduceRight(
      (inner, { kind }, at) => {
        const head = `for k${at}, v${at} in ${at === 0 ? `local.${hold.wanted}` : `v${at - 1}`} :`;
        return kind === 'forEach' ? `{${head} k${at} => ${inner}}` : `[${head} ${inner}]`;
      },
      this.extentAt('', count, `join("/", [${keys.join(', ')}])`),
    );
    const needs = ['local.stagecraft_pause', `local.${hold.wanted}`, ...(guard ? [`${guard}.id`] : [])];
    this.put('', 'overrides', ['locals', hold.table], template(after(table, needs)));
  }

  /** The held number, or the held map, in the instance that `parent` names. */
  private extentAt(module: string, { kind, held }: HeldCount, parent: string): string {
    const extents = [...held].map(([id, keys]) => {
      const number = [...keys.keys()].reduce((most, key) => Math.max(most, Number(key) + 1), 0);
      return [id, kind === 'forEach' ? Object.fromEntries(keys) : number] as const;
    });
    const extent = `lookup(jsondecode(${quote(JSON.stringify(Object.fromEntries(extents)))}), ${parent}, ${kind === 'forEach' ? '{}' : '0'})`;
    if (kind !== 'forEach') return extent;
    this.put(module, 'added', ['locals', 'stagecraft_unknown'], UNKNOWN);
    return `{for key, item in ${extent} : key => concat(item, [local.stagecraft_unknown])[0]}`;
  }

  /** Passes the pause and the keys of the calls down to a block's module, and gives those keys as an expression there. */
  private reach(block: BlockRecord): string {
    const call = this.graph.stack.homes.get(block)?.caller;
    if (!call) return '[]';
    const outer = this.reach(call);
    const module = moduleOf(call.address);
    const kind = call.repeat?.owner === call ? call.repeat.kind : 'when';
    const own = { count: 'tostring(count.index)', forEach: escaped('each.key'), when: '' }[kind];
    this.put(module, 'overrides', [...pathOf(call), 'stagecraft_keys'], template(`concat(${outer}, [${own}])`));
    this.put(
      module,
      'overrides',
      [...pathOf(call), 'stagecraft_pause'],
      template(`${module ? 'var' : 'local'}.stagecraft_pause`),
    );
    // The engine does not count an override as giving a required argument.
    for (const name of ['stagecraft_keys', 'stagecraft_pause'])
      this.put(`${call.address}.`, 'added', ['variable', name], { default: null });
    return 'var.stagecraft_keys';
  }

  omitImports(isOmitted: (block: string) => boolean): void {
    for (const one of this.graph.stack.imports)
      if (isOmitted(targetOf(one))) this.changesOf('').amendments.imports.push(one.name);
  }

  private put(module: string, file: 'added' | 'overrides', path: readonly string[], value: unknown): void {
    // With no prototype, so that a block may have any name.
    const parent = path
      .slice(0, -1)
      .reduce(
        (outer, step) => (outer[step] ??= Object.create(null) as object) as Json,
        this.changesOf(module)[file] as Json,
      );
    parent[path.at(-1) ?? ''] = value;
  }

  /** `module` is such as `module.a.module.b.`. */
  private changesOf(module: string): ModuleChanges {
    const key = module
      .split('.')
      .filter((_, at) => at % 2 === 1)
      .join('.');
    const changes = this.modules.get(key) ?? {
      added: {},
      overrides: {},
      amendments: { outputs: [], imports: [], enabled: new Map<string, string>() },
    };
    this.modules.set(key, changes);
    return changes;
  }
}

function pathOf({ call, kind, mode, type, name }: BlockRecord): string[] {
  if (call) return ['module', name];
  return [mode ?? kind, type, name];
}

/** What an expression names, as it is written in its module. The engine must still order the instances after those. */
function namesIn(source: Expr, module: string): string[] {
  const names = postOrder([source], (expr) => has(expr, Trait.refers)).flatMap((node) => {
    const named = node.kind === 'reference' ? (declarationOf(node.target) ?? localOf(node.target)) : undefined;
    if (!named || node.kind !== 'reference') return [];
    const isOutput = named.kind === 'resource' && node.attribute !== '' && named.repeat?.owner !== named;
    return named.address.slice(module.length) + (isOutput ? `.${node.attribute}` : '');
  });
  return [...new Set(names)];
}
