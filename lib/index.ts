export { Construct, type IConstruct } from 'constructs';

export { StagecraftError, type Diagnostic } from './diagnostics/diagnostic';

export type { Assembly } from './manifest/assembly';
export type {
  CountManifest,
  GateManifest,
  HoldManifest,
  Known,
  Manifest,
  StackManifest,
  Stage,
} from './manifest/manifest';

export { Aspects, type Aspect } from './model/aspects';
export { self, type AttributeOptions } from './model/attributes';
export type { Backend } from './model/backend';
export type { NestedShape, NestedShapes } from './model/arguments';
export { blockOf, type Block, type ProviderRequirement } from './model/block';
export { attribute, dataSource, resource, type ClassOptions } from './model/decorators';
export { Module, type ModuleOptions, type ModuleProps } from './model/module';
export type * from './model/options';
export { projectPath } from './model/paths';
export { Output, type OutputProps } from './model/output';
export { Provider, type ProviderProps } from './model/provider';
export { RemoteState, type RemoteStateProps } from './model/remote-state';
export { count, forEach, when } from './model/repeat';
export type { Conditional, Counted, ForEachOptions, Keyed, Repeated, RepeatOptions } from './model/repeat';
export { DataSource, RawDataSource, RawResource, Resource, type RawOptions } from './model/resource';
export { Stack, type StackProps } from './model/stack';
export { Tags, type TagsOptions } from './model/tags';
export { TerraformData, type TerraformDataArgs } from './model/terraform-data';
export { Fn, raw } from './model/tokens/fn';
export type {
  Assumption,
  BooleanMethods,
  CollectionMethods,
  CommonMethods,
  ListMethods,
  MapMethods,
  NumberMethods,
  SizedMethods,
  StringMethods,
} from './model/tokens/method-types';
export { isToken, token } from './model/tokens/token';
export type { Input, Late, Optional, Resolved, Token } from './model/tokens/types';
export { Variable, type VariableProps } from './model/variable';

export { App, type AppProps } from './synth/app';
