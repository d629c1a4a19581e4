import type { Instance } from '../model/instances';
import { blockNamed, childrenOf, headOf, homeOf, isSamePath, isSingle, isSizedByCount } from '../model/program';
import { moduleOf, REPEATS, type Block, type ModulePath, type Program, type Use } from '../model/program';
import { hclItems, hclNestedRepeat, hclObject, hclRepeat, writtenOut, type HclRepeat } from './hcl-repeats';
import { argumentsOf, childTowards, currentName, indented, nameOfValue, quoted, resourceName, usesBy } from './parts';
import type { Attribute, Files, Given, Value } from './parts';

interface ModuleText {
  blocks: string[];
  locals: Map<string, string>;
  /** The variables that a repeated call gives to each instance. */
  given: string[];
  inputs: Map<string, Value>;
  outputs: Map<string, string>;
}

const hclBlock = (header: string, lines: string[]) => [`${header} {`, ...indented(lines), '}'].join('\n');
const resourceOf = (block: Block) => `terraform_data.${resourceName(block)}`;
const attributeOf = (instance: string, name: Attribute) => `${instance}.${name === 'id' ? name : `output.${name}`}`;
const movedBlock = (kind: string, block: Block) =>
  hclBlock('moved', [`from = ${kind}.${block.name}`, `to = ${kind}.${currentName(block)}`]);

/** The program as HCL: a plain root, or a root and its modules. Given `instances`, it is their twin. */
export function printHcl(program: Program, instances?: Instance[]): Files {
  const printer = new HclPrinter(program, instances);
  printer.printRoot();
  return printer.files();
}

/** Prints each block in its module, and adds the variables and outputs that carry a value to where it is read. */
export class HclPrinter {
  private readonly modules = new Map<string, ModuleText>();

  constructor(
    private readonly program: Program,
    private readonly instances?: Instance[],
  ) {}

  printRoot() {
    this.printModule([]);
    for (const block of this.program.blocks.filter(({ hasOutput }) => hasOutput))
      this.module([]).outputs.set(`${block.name}_out`, this.text([], block, 'id'));
  }

  /** Returns what the call must pass. */
  printModule(at: ModulePath): Value[] {
    const called = new Set<string>();
    for (const block of this.program.blocks) {
      const child = childTowards(this.program, at, block);
      if (child && !called.has(child.join())) {
        called.add(child.join());
        this.printCall(at, child, child.at(-1)!, [], this.printModule(child));
      } else if (block.asModule && isSamePath(at, homeOf(this.program, block))) this.printRepeatedCall(at, block);
      else if (isSamePath(at, moduleOf(this.program, block))) this.printResource(at, block);
    }
    return [...this.module(at).inputs.values()];
  }

  /** The module that holds one instance of `head`, with its children. Returns what else the call must pass. */
  printRepeatedModule(head: Block, given: Given & { key?: string | undefined }): Value[] {
    const at = moduleOf(this.program, head);
    this.module(at).given = Object.entries(given).flatMap(([name, value]) => (value ? [name] : []));
    this.printResource(at, head, { item: given.item && 'var.item', items: given.items && 'var.items' });
    for (const child of childrenOf(this.program, head)) this.printResource(at, child);
    return [...this.module(at).inputs.values()];
  }

  /** Makes the value an output of the module, and returns its name. */
  expose(at: ModulePath, value: Value) {
    this.module(at).outputs.set(nameOfValue(value), this.read(at, value));
    return nameOfValue(value);
  }

  /** The same for one instance of a repeated module. For a nested repeat the output is a list. */
  exposeEach(block: Block, attribute: Attribute) {
    const name = nameOfValue({ block, attribute });
    const isList = block.parent && block.repeat;
    const value = isList ? this.listOf(block, attribute) : attributeOf(resourceOf(block), attribute);
    this.module(moduleOf(this.program, block)).outputs.set(name, value);
    return name;
  }

  files(): Files {
    const entries = [...this.modules].map(([folder, { blocks, locals, given, inputs, outputs }]) => {
      const assignments = [...locals].map(([name, value]) => `${name} = ${value}`);
      const parts = [
        [...given, ...inputs.keys()].map((name) => `variable "${name}" {}`).join('\n'),
        locals.size > 0 ? hclBlock('locals', assignments) : '',
        ...blocks,
        [...outputs].map(([name, value]) => `output "${name}" { value = ${value} }`).join('\n'),
      ];
      return [folder ? `modules/${folder}/main.tf` : 'main.tf', `${parts.filter(Boolean).join('\n\n')}\n`];
    });
    return Object.fromEntries(entries);
  }

  private printRepeatedCall(at: ModulePath, head: Block) {
    const { argument, value, key, item, items } = this.repeatOf(at, head)!;
    // Only the twin's module needs its key, to look up the counts that are written out.
    const given = { item, items, key: this.instances && key };
    const lines = Object.entries({ [argument]: value, ...given }).flatMap(([name, text]) =>
      text ? [`${name} = ${text}`] : [],
    );
    this.printCall(at, moduleOf(this.program, head), currentName(head), lines, this.printRepeatedModule(head, given));
    if (head.moved) this.module(at).blocks.push(movedBlock('module', head));
  }

  private printCall(at: ModulePath, child: ModulePath, name: string, lines: string[], inputs: Value[]) {
    const source = `source = "./${at.length === 0 ? 'modules/' : ''}${child.at(-1)}"`;
    const passed = inputs.map((value) => `${nameOfValue(value)} = ${this.read(at, value)}`);
    this.module(at).blocks.push(hclBlock(`module "${name}"`, [source, ...lines, ...passed]));
  }

  private printResource(at: ModulePath, block: Block, given?: Given) {
    const { program } = this;
    const head = headOf(program, block);
    const repeat = given ? undefined : this.repeatOf(at, block);
    const parent = `${resourceOf(head)}${head.asModule ? '' : `[${repeat?.key}]`}`;
    const usedBy = (use: Use) => blockNamed(program, use.block);
    const { input, triggers } = argumentsOf(block, given ?? repeat ?? {}, (use) => {
      if (use.reads === 'size') return this.read(at, { block: usedBy(use), attribute: 'size' });
      return use.block === block.parent ? attributeOf(parent, use.reads) : this.text(at, usedBy(use), use.reads);
    });

    const dependsOn = usesBy(block, 'depends_on').map((use) => {
      const used = usedBy(use);
      return used.asModule && used !== head ? `module.${currentName(used)}` : resourceOf(used);
    });
    const triggeredBy = usesBy(block, 'replace_triggered_by').map((use) =>
      use.block === block.parent ? parent : resourceOf(usedBy(use)),
    );
    const lifecycle = [
      ...(block.createBeforeDestroy ? ['create_before_destroy = true'] : []),
      ...(program.protected === block.name ? ['prevent_destroy = true'] : []),
      ...(triggeredBy.length > 0 ? [`replace_triggered_by = [${triggeredBy.join(', ')}]`] : []),
    ];
    const { failing } = program;
    const command = failing?.item ? `test \${self.input.item} != ${failing.item}` : 'exit 1';

    const lines = [
      ...(repeat ? [`${repeat.argument} = ${repeat.value}`] : []),
      `input = ${hclObject(input)}`,
      `triggers_replace = ${hclObject(triggers)}`,
      ...(dependsOn.length > 0 ? [`depends_on = [${dependsOn.join(', ')}]`] : []),
      ...(lifecycle.length > 0 ? [hclBlock('lifecycle', lifecycle)] : []),
      ...(failing?.block === block.name ? [`provisioner "local-exec" { command = ${quoted(command)} }`] : []),
    ];
    this.module(at).blocks.push(hclBlock(`resource "terraform_data" "${resourceName(block)}"`, lines));
    if (block.moved && !block.asModule) this.module(at).blocks.push(movedBlock('terraform_data', block));
  }

  private repeatOf(at: ModulePath, block: Block): HclRepeat | undefined {
    const head = headOf(this.program, block);
    const isFlattened = block.parent !== undefined && !head.asModule;
    if (!block.repeat) {
      if (!isFlattened) return undefined;
      return REPEATS[head.repeat!.kind] === 'count'
        ? { argument: 'count', value: `length(${resourceOf(head)})`, key: 'count.index' }
        : { argument: 'for_each', value: resourceOf(head), key: 'each.key' };
    }
    const real = isFlattened ? hclNestedRepeat(block, resourceOf(head)) : hclRepeat(block, this.sourcesOf(at, block));
    if (real.local) this.module(at).locals.set(block.name, real.local);
    const first = this.program.blocks.find(({ name }) => name === block.repeat!.sources[0]);
    return this.instances ? writtenOut(block, first, real, this.instances, !isFlattened) : real;
  }

  private sourcesOf(at: ModulePath, block: Block) {
    const sources = block.repeat!.sources.map((name) => blockNamed(this.program, name));
    const first = sources[0]!;
    return {
      id: () => this.text(at, first, 'id'),
      note: () => this.text(at, first, 'note'),
      items: () => {
        if (block.parent) return hclItems(attributeOf(resourceOf(first), 'items'));
        const items = hclItems(this.text(at, first, 'items'));
        return isSingle(first) ? items : `distinct(${items})`;
      },
      ids: () => {
        const lists = sources.map((source) => {
          const ids = this.read(at, { block: source, attribute: 'id' });
          return isSingle(source) ? `[${ids}]` : ids;
        });
        return lists.length > 1 ? `concat(${lists.join(', ')})` : lists[0]!;
      },
    };
  }

  /** One string for all of a block's instances. Sorting makes it the same whatever their keys are. */
  private text(at: ModulePath, block: Block, attribute: Attribute) {
    const value = this.read(at, { block, attribute });
    return isSingle(block) ? value : `join(",", sort(${value}))`;
  }

  private read(at: ModulePath, value: Value): string {
    if (isSamePath(at, homeOf(this.program, value.block))) return this.readAtHome(at, value);
    const child = childTowards(this.program, at, value.block);
    if (child) return `module.${child.at(-1)}.${this.expose(child, value)}`;
    this.module(at).inputs.set(nameOfValue(value), value);
    return `var.${nameOfValue(value)}`;
  }

  private readAtHome(at: ModulePath, { block, attribute }: Value) {
    const head = headOf(this.program, block);
    const call = `module.${currentName(head)}`;
    if (attribute === 'size') {
      if (!isSizedByCount(this.program, block)) return `length(${head.asModule ? call : resourceOf(block)})`;
      const { argument, value } = this.repeatOf(at, block)!;
      return argument === 'count' ? value : `length(${value})`;
    }
    if (isSingle(block)) return attributeOf(resourceOf(block), attribute);
    if (!head.asModule) return this.listOf(block, attribute);
    const list = `[for one in ${call} : one.${this.exposeEach(block, attribute)}]`;
    return block.parent && block.repeat ? `flatten(${list})` : list;
  }

  private listOf(block: Block, attribute: Attribute) {
    return `[for one in ${resourceOf(block)} : ${attributeOf('one', attribute)}]`;
  }

  private module(at: ModulePath) {
    const folder = at.join('/');
    if (!this.modules.has(folder))
      this.modules.set(folder, { blocks: [], locals: new Map(), given: [], inputs: new Map(), outputs: new Map() });
    return this.modules.get(folder)!;
  }
}
