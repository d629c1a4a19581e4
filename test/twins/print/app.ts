import { blockNamed, childrenOf, headOf, isSingle, REPEATS, type Block, type Program } from '../model/program';
import { HclPrinter } from './hcl';
import { argumentsOf, childTowards, currentName, indented, nameOfValue, quoted, resourceName, usesBy } from './parts';
import type { Attribute, Files, Given, Value } from './parts';

export const STACK = 'main';
const IMPORTS = ['App', 'count', 'Fn', 'forEach', 'Module', 'Output', 'self', 'Stack', 'TerraformData', 'when'];

type Field = (string | false | undefined)[];

function object(fields: Field[]) {
  const present = fields.filter(([, value]) => value);
  return present.length === 0 ? undefined : `{ ${present.map(([name, value]) => `${name}: ${value}`).join(', ')} }`;
}
const list = (items: string[]) => (items.length === 0 ? undefined : `[${items.join(', ')}]`);
const itemsIn = (text: string) => `Fn.compact(Fn.split(",", ${text}))`;
const attributeOf = (one: string, name: Attribute) => `${one}.${name === 'id' ? name : `output.get("${name}")`}`;

/** The program as a TypeScript app, with the HCL of any modules that it calls. Its addresses are those of the HCL. */
export function printApp(program: Program): Files {
  return new AppPrinter(program).files();
}

class AppPrinter {
  private readonly hcl: HclPrinter;

  constructor(private readonly program: Program) {
    this.hcl = new HclPrinter(program);
  }

  files(): Files {
    const { program } = this;
    const called = new Set<string>();
    const statements = program.blocks.flatMap((block) => {
      const name = childTowards(program, [], block)?.[0];
      if (!name) return block.parent ? [] : [`const ${block.name} = ${this.head(block)};`];
      if (called.has(name)) return [];
      called.add(name);
      return [`const ${name}Module = ${this.call('stack', name, name, {}, this.hcl.printModule([name]))};`];
    });
    const outputs = program.blocks
      .filter(({ hasOutput }) => hasOutput)
      .map((block) => `new Output(stack, "${block.name}_out", { value: ${this.text(block, 'id')} });`);

    const start = ['const app = new App();', `const stack = new Stack(app, "${STACK}");`];
    const body = [...start, ...statements, ...outputs, 'app.synth();'].join('\n');
    const imports = IMPORTS.filter((name) => new RegExp(`\\b${name}[(.]`).test(body));
    return {
      'cdk.json': '{ "app": "main.ts" }\n',
      'main.ts': `import { ${imports.join(', ')} } from "stagecraft";\n\n${body}\n`,
      ...this.hcl.files(),
    };
  }

  private head(block: Block) {
    if (!block.repeat) return this.resource('stack', block, {});
    return this.repeat('stack', block, (given) => {
      if (block.asModule) {
        const inputs = this.hcl.printRepeatedModule(block, given);
        return [`return ${this.call('scope', block.name, currentName(block), given, inputs)};`];
      }
      const children = childrenOf(this.program, block);
      return [
        `const parent = ${this.resource('scope', block, given)};`,
        ...children.map((child) => `const ${child.name} = ${this.child(child)};`),
        `return { ${[`${block.name}: parent`, ...children.map(({ name }) => name)].join(', ')} };`,
      ];
    });
  }

  private child(block: Block) {
    if (!block.repeat) return this.resource('scope', block, {});
    return this.repeat('scope', block, (given) => [`return ${this.resource('scope', block, given)};`]);
  }

  private repeat(scope: string, block: Block, body: (given: Given) => string[]) {
    const { kind, sources, entries } = block.repeat!;
    const blocks = sources.map((name) => blockNamed(this.program, name));
    const first = blocks[0]!;
    const items = () => {
      if (block.parent) return itemsIn(attributeOf('parent', 'items'));
      return `${itemsIn(this.text(first, 'items'))}${isSingle(first) ? '' : '.distinct()'}`;
    };
    const ids = () => {
      const lists = blocks.map((one) => (isSingle(one) ? `[${this.text(one, 'id')}]` : this.read(one, 'id')));
      return lists.length > 1 ? `Fn.concat(${lists.join(', ')})` : lists[0]!;
    };
    const print = (name: string, over: string, parameters: string, given: Given) => {
      const opening = `${name}(${scope}, "${block.name}s", ${over}, (${parameters}) => {`;
      return [opening, ...indented(body(given)), '})'].join('\n');
    };
    const count = (over: string, item?: string) => print('count', over, 'scope, index', { item });
    const each = (over: string) => print('forEach', over, 'scope, value', { item: 'value' });

    switch (kind) {
      case 'count':
        return count(`${items()}.length`, `${items()}.at(index)`);
      case 'element':
        return count(`${items()}.length`, `Fn.element(${items()}, index)`);
      case 'indexes':
        return count(`${items()}.length`, '`i${index}`');
      case 'when': {
        const condition = `${items()}.length.greaterThan(1)`;
        return this.isWhen(block) ? print('when', condition, 'scope', {}) : count(`${condition}.ifElse(1, 0)`);
      }
      case 'sized':
        return count(`Fn.distinct(${ids()}).length`, '`i${index}`');
      case 'set':
        return each(items());
      case 'map':
        return each(`${items()}.toMap((k) => k, (k) => \`\${k}-\${${this.text(first, 'note')}}\`)`);
      case 'ids':
        return each(ids());
      case 'prefixed':
        return each(`${items()}.map((item) => \`\${${this.text(first, 'id')}}-\${item}\`)`);
      case 'static': {
        const map = object(Object.entries(entries!).map(([key, own]) => [key, quoted(own.join(','))]))!;
        return print('forEach', map, 'scope, value, key', { item: 'key', items: 'value' });
      }
    }
  }

  /** A `when` adds no key to a repeat inside it, so one with more in it is written as a count of 1 or 0. */
  private isWhen(block: Block) {
    return block.repeat?.kind === 'when' && !block.asModule && childrenOf(this.program, block).length === 0;
  }

  private resource(scope: string, block: Block, given: Given) {
    const { program } = this;
    const { input, triggers } = argumentsOf(block, given, ({ block: name, reads }) => {
      if (reads === 'size') return this.read(blockNamed(program, name), reads);
      return name === block.parent ? attributeOf('parent', reads) : this.text(blockNamed(program, name), reads);
    });
    const named = (how: 'depends_on' | 'replace_triggered_by') =>
      list(usesBy(block, how).map((use) => (use.block === block.parent ? 'parent' : use.block)));
    const lifecycle = object([
      ['createBeforeDestroy', block.createBeforeDestroy && 'true'],
      ['preventDestroy', program.protected === block.name && 'true'],
      ['replaceTriggeredBy', named('replace_triggered_by')],
    ]);
    const { failing } = program;
    const command = failing?.item ? `\`test \${self("input").get("item")} != ${failing.item}\`` : '"exit 1"';
    const options = object([
      ['logicalId', scope !== 'stack' && quoted(resourceName(block))],
      ['dependsOn', named('depends_on')],
      ['lifecycle', lifecycle],
      ['movedFrom', block.moved && quoted(`terraform_data.${block.name}`)],
      ['provisioners', failing?.block === block.name && `[{ type: "local-exec", command: ${command} }]`],
    ]);
    const args = indented([`input: ${object(input)},`, `triggersReplace: ${object(triggers)},`]);
    const opening = `new TerraformData(${scope}, "${resourceName(block)}", {`;
    return [opening, ...args, `}${options ? `, ${options}` : ''})`].join('\n');
  }

  private call(scope: string, folder: string, name: string, given: Given, inputs: Value[]) {
    const passed = inputs.map((value) => [nameOfValue(value), this.read(value.block, value.attribute)]);
    const args = object([
      ['source', quoted(`./modules/${folder}`)],
      ['inputs', object([...Object.entries(given), ...passed])],
    ]);
    const options = object([
      ['logicalId', quoted(name)],
      ['movedFrom', name !== folder && quoted(`module.${folder}`)],
    ]);
    return `new Module(${scope}, "${name}", ${args}, ${options})`;
  }

  private text(block: Block, attribute: Attribute) {
    const value = this.read(block, attribute);
    return isSingle(block) ? value : `Fn.sort(${value}).join(",")`;
  }

  private read(block: Block, attribute: Value['attribute']): string {
    const child = childTowards(this.program, [], block);
    if (child) return `${child[0]}Module.output("${this.hcl.expose(child, { block, attribute })}")`;
    if (attribute === 'size') return `${block.name}.length`;
    if (isSingle(block)) return attributeOf(block.name, attribute);

    const head = headOf(this.program, block);
    const isNested = block.parent && block.repeat;
    const picked = head.asModule
      ? `one.output("${this.hcl.exposeEach(block, attribute)}")`
      : isNested
        ? this.listOf(block, `one.${block.name}`, `(inner) => ${attributeOf('inner', attribute)}`)
        : attributeOf(`one.${block.name}`, attribute);
    return `${this.listOf(head, head.name, `(one) => ${picked}`)}${isNested ? '.flat()' : ''}`;
  }

  private listOf(block: Block, repeat: string, pick: string) {
    const mapped = `${repeat}.map(${pick})`;
    if (this.isWhen(block)) return `Fn.compact([${mapped}.orElse("")])`;
    return REPEATS[block.repeat!.kind] === 'count' ? mapped : `${mapped}.values()`;
  }
}
