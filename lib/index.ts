export { Construct, type IConstruct } from 'constructs';

export { StagecraftError, type Diagnostic } from './diagnostics/diagnostic';

export type { Assembly } from './manifest/assembly';
export type {
  CountManifest,
  GateManifest,
  HoldManifest,
  Known,
  Manifest,
  MoveManifest,
  StackManifest,
  Stage,
  UnreadModule,
} from './manifest/manifest';

export { Aspects, type Aspect } from './frontend/constructs/aspects';
export { Asset, type AssetProps } from './frontend/constructs/asset';
export { attributesOf, self, type AttributeOptions } from './frontend/constructs/attributes';
export type { Backend } from './frontend/constructs/backend';
export type { NestedShape, NestedShapes } from './frontend/constructs/arguments';
export { blockOf, type Block } from './frontend/constructs/block';
export type { ProviderRequirement } from './program/program';
export { Check, type CheckProps } from './frontend/constructs/check';
export {
  action,
  attribute,
  dataSource,
  ephemeral,
  resource,
  type ClassOptions,
} from './frontend/constructs/decorators';
export { StateEncryption, type KeyProvider, type StateEncryptionProps } from './frontend/constructs/encryption';
export { Module, type ModuleOptions, type ModuleProps } from './frontend/constructs/module';
export { moved, type MovedOptions } from './frontend/constructs/moved';
export { Moved, type MovedProps } from './frontend/constructs/moved-block';
export type * from './frontend/constructs/options';
export { parameter, type ParameterProps } from './frontend/constructs/parameter';
export { projectPath, type ProjectPathOptions } from './frontend/constructs/paths';
export { Output, type OutputProps } from './frontend/constructs/output';
export {
  Provider,
  type ProviderForEach,
  type ProviderInstance,
  type ProviderProps,
} from './frontend/constructs/provider';
export { providerFunction } from './frontend/constructs/provider-function';
export { Removed, type RemovedProps } from './frontend/constructs/removed';
export { RemoteState, type RemoteStateProps } from './frontend/constructs/remote-state';
export { count, forEach, when } from './frontend/constructs/repeat';
export type {
  Conditional,
  Counted,
  ForEachOptions,
  Keyed,
  Repeated,
  RepeatOptions,
  WhenOptions,
} from './frontend/constructs/repeat';
export { DataSource, RawDataSource, RawResource, Resource, type RawOptions } from './frontend/constructs/resource';
export { Action, EphemeralResource, RawAction, RawEphemeralResource } from './frontend/constructs/resource';
export { Stack, type StackProps } from './frontend/constructs/stack';
export { Tags, type TagsOptions } from './frontend/constructs/tags';
export { TerraformData, type TerraformDataArgs } from './frontend/constructs/terraform-data';
export type { Convertible, ModuleOutput, ModuleSet } from './frontend/constructs/tokens/conversions';
export { Fn, raw } from './frontend/constructs/tokens/fn';
export { spread } from './frontend/constructs/tokens/spread';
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
} from './frontend/constructs/tokens/types';
export { isToken, token } from './frontend/constructs/tokens/token';
export type { Input, Late, Optional, Resolved, Token } from './frontend/constructs/tokens/types';
export { Variable, type VariableProps } from './frontend/constructs/variable';
export { workspaceName } from './frontend/constructs/workspace';

export { App, type AppProps } from './synth/app';
export type * from './supporting-types';
