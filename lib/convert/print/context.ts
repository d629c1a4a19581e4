import type { StaticType } from '../../codegen/infer/types';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { Site } from '../../diagnostics/site';
import type { Binder, Expr } from '../../expr/syntax/node';
import type { BlockRecord, Module } from '../../program/program';
import type { GeneratedClass } from '../source/catalogue';
import type { Ids } from '../source/ids';
import type { Statement } from '../source/order';
import type { TypedSource } from '../source/source';
import type { Code } from './code';
import type { Comments } from './comments';
import type { Identifiers } from './identifiers';
import type { Marks } from './marks';

/** One instance of a block, as the variable that holds its construct. */
export interface Instance {
  readonly name: string;
  readonly block: BlockRecord;
}

/** How the current key and value of a loop or a repeat are written. */
export interface Binding {
  readonly key?: Code | undefined;
  readonly value?: Code | undefined;
  /** In place of `value`, where the loop is over the instances of a block. */
  readonly instance?: Instance;
}

/** What all the files of one printing share. */
export interface Project {
  readonly source: TypedSource;
  readonly marks: Marks;
  /** Each use of `raw`, and each argument that the provider does not have. */
  readonly findings: Diagnostic[];
  /** The class that a call of an inlined module becomes. */
  constructOf(call: BlockRecord): (GeneratedClass & { readonly takesProviders: boolean }) | undefined;
}

/** A place in a file at which code is printed. */
export interface Context extends Project {
  readonly module: Module;
  readonly ids: Ids;
  readonly comments: Comments;
  /** The HCL file whose comments go with the code, if it is all in one. */
  readonly file: string | undefined;
  readonly site: Site;
  /** Whether the class that is printed has a parameter `providers`. */
  readonly takesProviders: boolean;
  /** The construct that new ones are made on. */
  readonly scope: string;
  readonly identifiers: Identifiers;
  readonly bindings: ReadonlyMap<Binder, Binding>;
  /** The block that is being made, or the variable that is being validated and the name of its value. */
  readonly current?: { readonly statement: Statement; readonly name?: string };
  /** Imports a name from this package, and gives it back. */
  use(name: string): string;
  useClass(generated: GeneratedClass): string;
  /** What an earlier statement has declared. */
  codeOf(statement: Statement): Code;
  /** The code of any expression. `wanted` is the type to cast it to, should the compiler object to it. */
  print(this: Context, expr: Expr, wanted?: StaticType): Code;
}

export const typeOf = ({ source }: Context, expr: Expr): StaticType => source.catalogue.inference.typeOf(expr);

export const asToken = (context: Context, code: Code): Code =>
  code.isToken ? code : { text: `${context.use('token')}(${code.text})`, isToken: true };

/** The code on which to call a method. */
export const receiver = (context: Context, expr: Expr, wanted = typeOf(context, expr)): Code =>
  asToken(context, context.print(expr, wanted));
