import { entriesOf, familyOf, stringValue, failureAbout, typeOf } from '../values';
import { Undecidable } from '../values/evaluation-error';
import { DYNAMIC } from '../values/type';
import type { Value } from '../values/value';
import { filesOf, readText } from './file';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { CallContext, FunctionSpec, Parameter } from './spec';

const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;
const VARIABLES: Parameter = { name: 'vars', type: DYNAMIC, acceptsUnknown: true };

export const templateFunctions: Record<string, FunctionSpec> = {
  templatefile: {
    parameters: [stringParameter('path'), VARIABLES],
    returns: DYNAMIC,
    nullable: true,
    evaluate: fromFile,
  },
  templatestring: {
    parameters: [stringParameter('template'), VARIABLES],
    returns: DYNAMIC,
    nullable: true,
    evaluate: fromString,
  },
};

function fromFile(args: readonly Value[], context: CallContext): Value {
  // Terraform lets no template render another.
  if (context.enclosingTemplate) context.markMayFail();
  const text = readText(args, filesOf(context));
  const result = context.render({ name: 'templatefile', text: stringValue(text).value, variables: variablesOf(args) });
  // Terraform refuses a template whose value is null.
  if (result.kind === 'null') context.markMayFail();
  return result;
}

function fromString(args: readonly Value[], context: CallContext): Value {
  // Terraform takes the template only from a plain reference, and nodes do not keep how one was written.
  context.markMayFail();
  const result = context.render({ name: 'templatestring', text: textAt(args, 0), variables: variablesOf(args) });
  // Of a template that is one interpolation, Terraform gives the string and OpenTofu the value itself.
  if (typeOf(result).kind !== 'string' && (familyOf(result) ?? 'primitive') === 'primitive') throw new Undecidable();
  return result;
}

function variablesOf(args: readonly Value[]): ReadonlyMap<string, Value> {
  if ((familyOf(args[1]!) ?? 'mapping') !== 'mapping')
    throw badArgument(args, 1, 'The variables must be an object or a map');
  const variables = entriesOf(args[1]!);
  if (!variables) throw new Undecidable();
  const misnamed = [...variables.keys()].find((name) => !NAME.test(name));
  if (misnamed === undefined) return variables;
  throw failureAbout(stringValue(misnamed), (shown) => `A template cannot have ${shown} as a variable's name.`, {
    argument: 1,
    fix: 'Start each name with a letter, and go on with letters, digits, underscores and dashes.',
  });
}
