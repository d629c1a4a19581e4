import { StructureKind, ts, type FunctionDeclarationStructure } from 'ts-morph';
import { printFile } from './printer';
import type { FunctionJson, ParameterJson } from './schema';
import { camelCase, documentation, Namer, typeText } from './spelling';

const REQUIREMENT = 'PROVIDER';
/** Names that strict code cannot declare although they are no reserved words, and the file's own import. */
const UNAVAILABLE = ['arguments', 'await', 'eval', 'stagecraft'];

/** One typed function for each of a provider's. `requirement` is the text of a `ProviderRequirement`. */
export function functionsFile(requirement: string, functions: readonly (readonly [string, FunctionJson])[]): string {
  const namer = new Namer();
  return printFile([
    `const ${REQUIREMENT}: stagecraft.ProviderRequirement = ${requirement};`,
    ...functions.map(([name, signature]) => declarationOf(name, namer.take(identifier(name, 'Function')), signature)),
  ]);
}

function declarationOf(name: string, own: string, signature: FunctionJson): FunctionDeclarationStructure {
  const { parameters: fixed = [], variadic_parameter: variadic, deprecation_message: deprecation } = signature;
  const namer = new Namer();
  const parameters = [...fixed, ...(variadic ? [variadic] : [])].map((parameter, at) => {
    const isRestParameter = at === fixed.length;
    return {
      name: namer.take(identifier(parameter.name ?? '', 'Argument')),
      type: inputType(parameter) + (isRestParameter ? '[]' : ''),
      isRestParameter,
      description: parameter.description,
    };
  });
  const passed = parameters.map((one) => (one.isRestParameter ? `...${one.name}` : one.name));
  return {
    kind: StructureKind.Function,
    name: own,
    isExported: true,
    docs: documentation(
      [signature.summary, signature.description].filter(Boolean).join('\n\n'),
      ...parameters.flatMap((one) => documentation(one.description).map((text) => `@param ${one.name} ${text}`)),
      ...documentation(deprecation).map((text) => `@deprecated ${text}`),
    ),
    parameters,
    returnType: `stagecraft.Token<${typeText(signature.return_type)}>`,
    statements: `return stagecraft.providerFunction(${[REQUIREMENT, JSON.stringify(name), ...passed].join(', ')});`,
  };
}

const inputType = ({ type, is_nullable: isNullable }: ParameterJson): string =>
  `stagecraft.Input<${typeText(type)}${isNullable ? ' | null' : ''}>`;

/** `suffix` is added only where the name alone would not do. */
function identifier(name: string, suffix: string): string {
  const wish = camelCase(name);
  if (!/^[a-z]/.test(wish)) return suffix.toLowerCase() + wish + (wish ? '' : '1');
  return isReserved(wish) ? wish + suffix : wish;
}

function isReserved(word: string): boolean {
  const kind = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, word).scan();
  const isKeyword = kind >= ts.SyntaxKind.FirstReservedWord && kind <= ts.SyntaxKind.LastFutureReservedWord;
  return isKeyword || UNAVAILABLE.includes(word);
}
