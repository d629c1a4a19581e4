import { charsetFunctions } from './charset';
import { conversionFunctions } from './conversion';
import { encodingFunctions, openTofuEncodingFunctions } from './encoding';
import { fileFunctions } from './file';
import { formatFunctions } from './format';
import { listFunctions } from './list';
import { mapFunctions } from './map';
import { networkFunctions, openTofuNetworkFunctions } from './network';
import { numericFunctions } from './numeric';
import { opaqueFunctions } from './opaque';
import { pathFunctions } from './path';
import { regexFunctions } from './regex';
import { searchFunctions } from './search';
import { setFunctions } from './set';
import type { FunctionSpec } from './spec';
import { stringFunctions } from './string';
import { templateFunctions } from './template';
import { timeFunctions } from './time';

/** Every function that both engines have, by name. */
export const FUNCTIONS: ReadonlyMap<string, FunctionSpec> = new Map(
  [
    charsetFunctions,
    conversionFunctions,
    encodingFunctions,
    fileFunctions,
    formatFunctions,
    listFunctions,
    mapFunctions,
    networkFunctions,
    numericFunctions,
    opaqueFunctions,
    pathFunctions,
    regexFunctions,
    searchFunctions,
    setFunctions,
    stringFunctions,
    templateFunctions,
    timeFunctions,
  ].flatMap((family) => Object.entries(family)),
);

/** Those that only OpenTofu has. Terraform's own `convert` takes a type, so the call itself evaluates it. */
export const OPENTOFU_FUNCTIONS: ReadonlyMap<string, FunctionSpec> = new Map(
  Object.entries({ ...openTofuEncodingFunctions, ...openTofuNetworkFunctions }),
);
