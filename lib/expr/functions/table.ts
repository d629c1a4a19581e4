import { conversionFunctions } from './conversion';
import { encodingFunctions } from './encoding';
import { formatFunctions } from './format';
import { listFunctions } from './list';
import { mapFunctions } from './map';
import { networkFunctions } from './network';
import { numericFunctions } from './numeric';
import { opaqueFunctions } from './opaque';
import { regexFunctions } from './regex';
import { searchFunctions } from './search';
import { setFunctions } from './set';
import type { FunctionSpec } from './spec';
import { stringFunctions } from './string';

/** Every function of the engines, by name. */
export const FUNCTIONS: ReadonlyMap<string, FunctionSpec> = new Map(
  [
    conversionFunctions,
    encodingFunctions,
    formatFunctions,
    listFunctions,
    mapFunctions,
    networkFunctions,
    numericFunctions,
    opaqueFunctions,
    regexFunctions,
    searchFunctions,
    setFunctions,
    stringFunctions,
  ].flatMap((family) => Object.entries(family)),
);
