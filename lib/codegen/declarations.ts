import { StructureKind, type GetAccessorDeclarationStructure, type OptionalKind } from 'ts-morph';
import type { PropertySignatureStructure, StatementStructures } from 'ts-morph';
import { toMemberName } from '../address/names';
import { isMetaArgument } from '../frontend/constructs/meta-arguments';
import type { Field, Nesting } from './schema';
import { collectionText, documentation, engineType, Namer, pascalCase, property, typeText } from './spelling';

/** The types and the layout of one class. A nested block that recurs, as some do thousands of times, is declared once. */
export class Declarations {
  readonly statements: (StatementStructures | string)[] = [];
  private readonly declared = new Map<string, string>();
  private readonly namer: Namer;

  constructor(private readonly owner: string) {
    this.namer = new Namer([owner, `${owner}Args`]);
  }

  /** Declares the interface of the class's arguments, and gives its name. */
  argumentsOf(fields: readonly Field[]): string {
    const properties = fields
      .filter((field) => field.isSettable && !isMetaArgument(field.name))
      .map((field) =>
        this.signature(
          field,
          `stagecraft.Input<${this.typeOf(field, 'in')}${field.isRequired ? '' : ' | null'}>`,
          !field.isRequired,
        ),
      );
    this.statements.push({ kind: StructureKind.Interface, name: `${this.owner}Args`, isExported: true, properties });
    return `${this.owner}Args`;
  }

  gettersOf(fields: readonly Field[]): OptionalKind<GetAccessorDeclarationStructure>[] {
    return fields
      .filter((field) => field.isReadable)
      .map((field) => {
        const type = 'plain' in field.value ? engineType(field.value.plain) : undefined;
        const facts = [type && `type: '${type}'`, field.isSensitive && 'sensitive: true'].filter(Boolean).join(', ');
        return {
          name: property(toMemberName(field.name)),
          returnType: `stagecraft.Token<${this.typeOf(field, 'out')}>`,
          docs: docsOf(field),
          statements: `return this.attr(${JSON.stringify(field.name)}${facts && `, { ${facts} }`});`,
        };
      });
  }

  /** The text of the option `nested`, or undefined if nothing is. */
  layoutOf(fields: readonly Field[]): string | undefined {
    const entries = fields.flatMap(({ name, value }) =>
      'plain' in value ? [] : `${property(name)}: ${this.shapeOf(name, value)}`,
    );
    return entries.length > 0 ? `{ ${entries.join(', ')} }` : undefined;
  }

  private shapeOf(name: string, { collection, isBlock, fields }: Nesting): string {
    const form = collection === 'map' ? 'map' : isBlock ? 'block' : collection === 'single' ? 'object' : 'list';
    const settable = JSON.stringify(fields.filter((field) => field.isSettable).map((field) => field.name));
    const nested = this.layoutOf(fields);
    const text = `{ as: '${form}', fields: ${settable}${nested ? `, nested: ${nested}` : ''} }`;
    return this.once(
      text,
      `shapeOf${pascalCase(name)}`,
      (constant) => `const ${constant}: stagecraft.NestedShape = ${text};`,
    );
  }

  private typeOf({ name, value }: Field, direction: 'in' | 'out'): string {
    if ('plain' in value) return typeText(value.plain);
    const isInput = direction === 'in';
    const properties = value.fields
      .filter((field) => (isInput ? field.isSettable : field.isReadable))
      .map((field) =>
        this.signature(
          field,
          this.typeOf(field, direction) + (isInput && !field.isRequired ? ' | null' : ''),
          isInput && !field.isRequired,
        ),
      );
    const wish = `${this.owner}${pascalCase(name)}${isInput ? '' : 'Attributes'}`;
    const item = this.once(JSON.stringify([wish, properties]), wish, (own) => ({
      kind: StructureKind.Interface,
      name: own,
      isExported: true,
      properties,
    }));
    if (!isInput) return collectionText(value.collection, item);
    return value.isAtMostOne ? `${item} | ${item}[]` : collectionText(value.collection, item);
  }

  private signature(field: Field, type: string, hasQuestionToken: boolean): OptionalKind<PropertySignatureStructure> {
    return { name: property(toMemberName(field.name)), type, hasQuestionToken, isReadonly: true, docs: docsOf(field) };
  }

  private once(identity: string, wish: string, declare: (name: string) => StatementStructures | string): string {
    let name = this.declared.get(identity);
    if (name === undefined) {
      name = this.namer.take(wish);
      this.declared.set(identity, name);
      this.statements.push(declare(name));
    }
    return name;
  }
}

function docsOf({ description, isSensitive, deprecated }: Field): string[] {
  return documentation(description, isSensitive && 'Sensitive.', deprecated && '@deprecated');
}
