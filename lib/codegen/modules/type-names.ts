import { elementOf } from '../infer/join';
import { innerTypes, isPrimitive, type ObjectType, type StaticType } from '../infer/types';
import { collectionText, documentation, Namer, pascalCase, property } from '../spelling';

/** A longer object or tuple gets a name. */
const LONGEST_INLINE = 50;
const DOCUMENTATION_LINE = /(.{1,110}|\S+)(?: +|$)/gm;

/** Where a type was first met, which its name and its doc comment are made from. */
interface Position {
  readonly isInput: boolean;
  /** Such as "the input `rules`". */
  readonly within: string;
  readonly path: readonly string[];
}

export function wrappedDocumentation(...[description, ...notes]: Parameters<typeof documentation>): string[] {
  const lines = description?.split(/\r\n?|\n/).map((line) => line.replace(DOCUMENTATION_LINE, '$1\n').trimEnd());
  return documentation(lines?.join('\n'), ...notes);
}

function comment([text]: readonly string[]): string[] {
  const lines = text?.split('\n') ?? [];
  return lines.length > 1
    ? ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */']
    : lines.map((line) => `/** ${line} */`);
}

/** Writes the types of one module's class. A large type is declared once, however often it occurs. */
export class TypeNames {
  readonly statements: string[] = [];
  private readonly declared = new Map<string, string>();
  private readonly inputs = new Map<StaticType, string>();
  private readonly outputs = new Map<StaticType, string>();
  private readonly namer: Namer;

  constructor(private readonly owner: string) {
    this.namer = new Namer([owner, `${owner}Args`, 'Record', 'Set']);
  }

  ofInput(name: string, type: StaticType): string {
    return this.textOf(type, { isInput: true, within: `the input \`${name}\``, path: [name] });
  }

  ofOutput(name: string, type: StaticType): string {
    return this.textOf(type, { isInput: false, within: `the output \`${name}\``, path: [name] });
  }

  private textOf(type: StaticType, position: Position): string {
    const texts = position.isInput ? this.inputs : this.outputs;
    const text = texts.get(type) ?? this.write(type, position);
    texts.set(type, text);
    return text;
  }

  private write(type: StaticType, position: Position): string {
    switch (type.kind) {
      case 'any':
      case 'never':
        return position.isInput ? 'unknown' : 'any';
      case 'bool':
        return 'boolean';
      case 'string':
      case 'number':
        return type.kind;
      case 'set':
        return `${position.isInput ? 'Set' : 'stagecraft.ModuleSet'}<${this.textOf(type.element, position)}>`;
      case 'list':
      case 'map':
        return collectionText(type.kind, this.textOf(type.element, position));
      case 'tuple':
        // HCL has no other way to write a list.
        return type.isDeclared || elementOf(type).kind === 'any'
          ? this.ofTuple(type.elements, position)
          : collectionText('list', this.textOf(elementOf(type), position));
      case 'object':
        return this.ofObject(type, position);
    }
  }

  private ofTuple(elements: readonly StaticType[], position: Position): string {
    const items = elements.map((element) => this.textOf(element, position));
    const inline = `[${items.join(', ')}]`;
    if (inline.length <= LONGEST_INLINE) return inline;
    return this.declare(inline, this.nameAt(position), (name) => {
      const docs = wrappedDocumentation(`A tuple in ${position.within}.`);
      return [...comment(docs), `export type ${name} = [`, ...items.map((item) => `  ${item},`), '];'];
    });
  }

  private ofObject(type: ObjectType, outer: Position): string {
    const { origin } = type;
    if (type.attributes.size === 0) return outer.isInput ? '{}' : 'Record<string, any>';
    const position = origin ? { ...outer, path: [origin.name] } : outer;
    const properties = [...type.attributes].map(([name, attribute]) => ({
      name: property(name) + (attribute.isOptional ? '?' : ''),
      type: this.textOf(attribute.type, { ...position, path: [...position.path.slice(-1), name] }),
      docs: wrappedDocumentation(
        attribute.description,
        attribute.isSensitive && 'Sensitive.',
        attribute.deprecated && '@deprecated',
      ),
    }));
    const inline = `{ ${properties.map((one) => `${one.name}: ${one.type}`).join('; ')} }`;
    if (inline.length <= LONGEST_INLINE && !origin) return inline;
    const docs = wrappedDocumentation(origin?.description ?? `An object in ${position.within}.`);
    // TypeScript takes an alias for a `Record`, as the engine takes such an object for a map, but never an interface.
    const fitsMap = !position.isInput && (innerTypes(type).every(isPrimitive) || elementOf(type).kind !== 'any');
    const identity = JSON.stringify([fitsMap, properties.toSorted((one, other) => (one.name < other.name ? -1 : 1))]);
    const wish = origin ? this.prefixed(pascalCase(origin.name)) : this.nameAt(position);
    const body = properties.flatMap((one) => [...comment(one.docs), `${one.name}: ${one.type};`]);
    return this.declare(identity, wish, (name) => [
      ...comment(docs),
      fitsMap ? `export type ${name} = {` : `export interface ${name} {`,
      ...body.map((line) => `  ${line}`),
      fitsMap ? '};' : '}',
    ]);
  }

  private nameAt({ isInput, path }: Position): string {
    return this.prefixed(`${path.map(pascalCase).join('')}${isInput ? '' : 'Output'}`);
  }

  private prefixed(name: string): string {
    return name.startsWith(this.owner) ? name : this.owner + name;
  }

  private declare(identity: string, wish: string, linesOf: (name: string) => string[]): string {
    let name = this.declared.get(identity);
    if (name === undefined) {
      name = this.namer.take(wish);
      this.declared.set(identity, name);
      this.statements.push(`\n${linesOf(name).join('\n')}`);
    }
    return name;
  }
}
