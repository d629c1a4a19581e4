import { ts } from '@ts-morph/common';
import { problemAt } from '../problem';
import { argumentsText, methodCall } from '../syntax';
import { type Context, describe, kindOf, type Rule } from './rule';

/** These pass the string on whole. */
const HARMLESS = new Set(['concat', 'toString', 'valueOf']);
const SAME_ON_TOKENS = new Set([
  'split',
  'substring',
  'trim',
  'toUpperCase',
  'toLowerCase',
  'startsWith',
  'endsWith',
  'includes',
  'replace',
]);
const RENAMED = new Map([
  ['slice', 'substring'],
  ['replaceAll', 'replace'],
  ['toLocaleUpperCase', 'toUpperCase'],
  ['toLocaleLowerCase', 'toLowerCase'],
  ['trimStart', 'trim'],
  ['trimEnd', 'trim'],
  ['indexOf', 'includes'],
  ['lastIndexOf', 'includes'],
  ['match', 'matches'],
  ['search', 'matches'],
]);
const NUMBER_PARSERS = /^(?:Number|(?:Number\.)?parse(?:Int|Float))$/;
const ENGINE_FUNCTIONS = new Map([
  ['JSON.parse', 'jsondecode'],
  ['Buffer.from', 'base64encode'],
  ['btoa', 'base64encode'],
  ['atob', 'base64decode'],
  ['encodeURI', 'urlencode'],
  ['encodeURIComponent', 'urlencode'],
]);
const HASH = /\b(?:createHash|createHmac|hash)\)?\(\s*['"](\w+)/;

export const stringMember: Rule = (node, context) => {
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const { expression: text, name, parent } = node;
  const member = name.text;
  if (!(member in String.prototype) || HARMLESS.has(member) || !context.strings.embeds(text)) return undefined;
  if (member.startsWith('trim') && context.strings.isAlways(text, hasLiteralEnds)) return undefined;

  const lifted = context.types.lift(text);
  const call = ts.isCallExpression(parent) && parent.expression === node ? parent : undefined;
  const message = `${describe(text, context)}, so ${member}${call ? '()' : ''} works on its placeholder and not the value.`;
  return problemAt(call ?? node, 'string', message, call ? rewriteCall(lifted, member, call) : `${lifted}.${member}`);
};

export const stringTakenApart: Rule = (node, context) => {
  const isDestructuring = ts.isVariableDeclaration(node) && !ts.isIdentifier(node.name);
  const isIteration = ts.isSpreadElement(node) || ts.isForOfStatement(node);
  const text = isDestructuring ? node.initializer : isIteration ? node.expression : undefined;
  if (!text || !context.types.is(text, ts.TypeFlags.StringLike) || !context.strings.embeds(text)) return undefined;
  const member = isDestructuring && ts.isObjectBindingPattern(node.name) ? 'length' : "split('')";
  const message = `${describe(text, context)}, so this takes apart its placeholder and not the value.`;
  return problemAt(ts.isForOfStatement(node) ? text : node, 'string', message, `${context.types.lift(text)}.${member}`);
};

export const stringArgument: Rule = (node, context) => {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression.getText();
  const argument = node.arguments[/(?:^|\.)hash$/.test(callee) ? 1 : 0];
  const replacement = argument && rewriteUse(node, callee, argument, context);
  if (!replacement) return undefined;
  const { strings } = context;
  const isLate = strings.isLate(argument);
  if (!isLate && !(callee === 'JSON.stringify' && strings.contains(argument))) return undefined;
  const cause = isLate ? describe(argument, context) : 'This value holds a token';
  const message = `${cause}, so this call works on its placeholder and not the value.`;
  return problemAt(node, kindOf(argument, context), message, replacement());
};

/** The engine's way to do what the call does, if it is a call that reads its argument's text. */
function rewriteUse(
  node: ts.CallExpression,
  callee: string,
  argument: ts.Expression,
  { types }: Context,
): (() => string) | undefined {
  const engineCall = (name: string) => (): string => `Fn.${name}(${argument.getText()})`;
  if (callee === 'JSON.stringify') return engineCall('jsonencode');
  if (NUMBER_PARSERS.test(callee)) return engineCall('tonumber');
  const engineFunction = ENGINE_FUNCTIONS.get(callee);
  if (engineFunction) return engineCall(engineFunction);

  const call = methodCall(node);
  const isOfClass = (pattern: RegExp): boolean =>
    call !== undefined && pattern.test(types.checker.getTypeAtLocation(call.receiver).getSymbol()?.name ?? '');
  if ((call?.method === 'test' || call?.method === 'exec') && isOfClass(/^RegExp$/)) {
    return () => `${types.lift(argument)}.matches(${patternOf(call.receiver)})`;
  }
  const algorithm = HASH.exec(node.getText())?.[1];
  const isUpdate = call?.method === 'update' && (algorithm !== undefined || isOfClass(/^(?:Hash|Hmac)$/));
  const isOneShot = algorithm !== undefined && /(?:^|\.)hash$/.test(callee);
  if (!isUpdate && !isOneShot) return undefined;
  return engineCall(algorithm && /^(?:md5|sha1|sha512)$/.test(algorithm) ? algorithm : 'sha256');
}

function rewriteCall(lifted: string, member: string, call: ts.CallExpression): string {
  const [first, second] = call.arguments;
  const method = SAME_ON_TOKENS.has(member) ? member : RENAMED.get(member);
  if (method === 'matches' && first) return `${lifted}.matches(${patternOf(first)})`;
  if (method === 'replace' && first && second && ts.isRegularExpressionLiteral(first)) {
    return `${lifted}.replaceRegex(${patternOf(first)}, ${second.getText()})`;
  }
  if (method) return `${lifted}.${method}(${argumentsText(call)})`;
  if (member === 'at' || member === 'charAt') return `${lifted}.split('').at(${argumentsText(call)})`;
  return `${lifted}, and work on it with its methods or with Fn`;
}

function patternOf(regex: ts.Expression): string {
  if (ts.isStringLiteralLike(regex)) return regex.getText();
  if (!ts.isRegularExpressionLiteral(regex)) return `${regex.getText()}.source`;
  const end = regex.text.lastIndexOf('/');
  return JSON.stringify((regex.text.includes('i', end) ? '(?i)' : '') + regex.text.slice(1, end));
}

/** Trimming a script that starts and ends with the user's own text or line breaks is not meant for its tokens. */
function hasLiteralEnds(node: ts.Expression): boolean {
  if (!ts.isTemplateExpression(node)) return ts.isStringLiteralLike(node);
  return [node.head, node.templateSpans.at(-1)?.literal].every((end) => /[\S\n]/.test(end?.text ?? ''));
}
