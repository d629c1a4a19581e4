// The types that public signatures name, so that a wrapper can name them too. Few programs need one.
export type { AttributeDecorator, BlockDecorator, ConstructClass } from './frontend/constructs/decorators';
export type { OnlyCollections, PositionOf as RepeatPosition, RepeatItem } from './frontend/constructs/repeat';
export type { BlockConstruct, RawArguments, Rest as BlockParameters } from './frontend/constructs/resource';
export type { Converted, WithConvertedTokens } from './frontend/constructs/tokens/conversions';
export type { Functions } from './frontend/constructs/tokens/fn';
export type { CollectionFunctions } from './frontend/constructs/tokens/functions/collection';
export type { ConversionFunctions } from './frontend/constructs/tokens/functions/conversion';
export type { CryptoFunctions } from './frontend/constructs/tokens/functions/crypto';
export type { EncodingFunctions } from './frontend/constructs/tokens/functions/encoding';
export type { FileFunctions } from './frontend/constructs/tokens/functions/file';
export type { NetworkFunctions } from './frontend/constructs/tokens/functions/network';
export type { NumericFunctions } from './frontend/constructs/tokens/functions/numeric';
export type {
  AnyCollection,
  AnyList,
  AnyMap,
  Combination,
  InputItem,
  Leaf,
  NotLate,
} from './frontend/constructs/tokens/functions/parameter-types';
export type { StringFunctions } from './frontend/constructs/tokens/functions/string';
export type { TimeFunctions } from './frontend/constructs/tokens/functions/time';
export type {
  Collection,
  Comparable,
  EntryCallback,
  Interchangeable,
  ItemCallback,
  ItemOf,
  LoopEntry,
  LoopKey,
  LoopMethods,
  LoopResult,
  LoopValue,
  Merged,
  MethodsFor,
  OptionalMethods,
  SplatItem,
  Untyped,
  ValueOf,
  WithTokensInside,
} from './frontend/constructs/tokens/types';
export type { Chosen as VariableValue } from './frontend/constructs/variable';
