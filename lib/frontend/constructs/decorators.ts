import type { IConstruct } from 'constructs';
import { isIdentifier, toProviderName } from '../../address/names';
import { refuse } from '../../diagnostics/diagnostic';
import type { ProviderRequirement } from '../../program/program';
import { classNaming, type NestedShapes } from './arguments';
import { attributeOf, type AttributeOptions } from './attributes';
import { addLegacyAttribute, defineSpec, kindOf, legacyAttributesOf, SORTS, type BlockSort } from './class-metadata';
import type { Late } from './tokens/types';

export interface ClassOptions {
  /**
   * The arguments and attributes that are nested blocks or objects, such as `['ingress', 'rule.match']`. The names
   * inside them are mapped too, and a token given for one becomes a `dynamic` block.
   */
  readonly blocks?: readonly string[];
  /** In place of `blocks`: all that the schema says of them. */
  readonly nested?: NestedShapes;
  /** The arguments that the engine does not store, such as `['passwordWo']`. @default those whose names end in `Wo` */
  readonly writeOnly?: readonly string[];
  /** Goes into `required_providers` of each stack that uses the class. */
  readonly provider?: ProviderRequirement;
}

export type ConstructClass = abstract new (...args: never[]) => IConstruct;

/** Fits both standard decorators and `experimentalDecorators`. */
export type BlockDecorator = <Class extends ConstructClass>(target: Class, context?: ClassDecoratorContext) => Class;

export interface AttributeDecorator {
  <This extends IConstruct, Value extends Late<unknown>>(
    value: undefined,
    context: ClassFieldDecoratorContext<This, Value>,
  ): (this: This, initial: Value) => Value;
  (prototype: IConstruct, name: string): void;
}

/** Binds a subclass of `Resource` to a provider's resource type. */
export function resource(type: string, options: ClassOptions = {}): BlockDecorator {
  return blockDecorator('resource', type, options);
}

/** Binds a subclass of `DataSource` to a provider's data source type. */
export function dataSource(type: string, options: ClassOptions = {}): BlockDecorator {
  return blockDecorator('data', type, options);
}

/** Binds a subclass of `EphemeralResource` to a provider's ephemeral resource type. */
export function ephemeral(type: string, options: ClassOptions = {}): BlockDecorator {
  return blockDecorator('ephemeral', type, options);
}

/** Binds a subclass of `Action` to a provider's action type. */
export function action(type: string, options: ClassOptions = {}): BlockDecorator {
  return blockDecorator('action', type, options);
}

/** Makes a field a token for the provider's attribute of the same name. */
export function attribute(options: AttributeOptions & { readonly name?: string } = {}): AttributeDecorator {
  if (arguments.length > 1) refuse('@attribute needs its parentheses.', 'Write @attribute().');
  const decorate = (target: object | undefined, context: string | ClassFieldDecoratorContext): unknown => {
    const field = typeof context === 'string' ? context : String(context.name);
    if (['node', 'with', 'toString', 'attr'].includes(field)) {
      refuse(`The attribute "${field}" clashes with a member of every resource.`, `Name it ${field}Attribute.`);
    }
    const name = options.name ?? toProviderName(field);
    function read(this: IConstruct): Late<unknown> {
      return attributeOf(this, name, options);
    }
    if (target === undefined) return read;
    addLegacyAttribute(target, field);
    Object.defineProperty(target, field, { get: read, configurable: true });
    return undefined;
  };
  return decorate as AttributeDecorator;
}

function blockDecorator(sort: BlockSort, type: string, options: ClassOptions): BlockDecorator {
  if (!isIdentifier(type)) {
    const { decorator } = SORTS[sort];
    refuse(`@${decorator} needs the provider's name for the type.`, `Write it as @${decorator}('aws_vpc').`);
  }
  return (target) => {
    const spec = { ...kindOf(sort), type, naming: classNaming(options), requires: options.provider };
    defineSpec(target, spec);
    const attributes = legacyAttributesOf(target.prototype as object);
    if (attributes.length === 0) return target;
    // Fields are defined after the base constructor returns, so only something around the class can see them.
    const checked: typeof target = new Proxy(target, {
      construct(original, args, actual): object {
        const made = Reflect.construct(original, args, actual === checked ? original : actual) as object;
        const hidden = findHiddenAttribute(made, attributes);
        if (hidden) refuse(hidden.message, hidden.fix);
        return made;
      },
    });
    defineSpec(checked, spec);
    return checked;
  };
}

export function findHiddenAttribute(
  made: object,
  attributes: readonly string[],
): { message: string; fix: string } | undefined {
  const hidden = attributes.find((name) => Object.hasOwn(made, name));
  if (hidden === undefined) return undefined;
  return {
    message: `The attribute "${hidden}" of ${made.constructor.name} would be undefined: with experimentalDecorators and useDefineForClassFields, the field hides it.`,
    fix: 'In tsconfig.json, remove "experimentalDecorators", or set "useDefineForClassFields": false.',
  };
}
