import type { LinkedStack } from '../analysis/link';
import { has, Trait, type Expr } from '../expr/syntax/node';
import type { Printer } from '../expr/syntax/print';
import type { OutputRecord } from '../program/program';
import { writeConditions } from './bodies';
import { checkOf, claimsIn } from './claims';
import { exported, type Exports } from './imports';
import { dictionary, toJson, type JsonObject } from './json';
import type { Locals } from './locals';

export interface OutputContext {
  readonly locals: Locals;
  readonly exports: Exports;
  readonly secretOutputs: ReadonlySet<OutputRecord>;
}

export function writeOutputs(
  stack: LinkedStack,
  { locals, exports, secretOutputs }: OutputContext,
  printer: Printer,
): JsonObject {
  // In a targeted apply OpenTofu evaluates an output that names a targeted resource, even if it also reads a skipped
  // one, and then fails or stores a wrong value. It leaves alone an output that reads them through a local.
  const indirect = (name: string, value: Expr): Expr =>
    has(value, Trait.late | Trait.raw) && value.kind !== 'reference' ? locals.define(`output_${name}`, value) : value;

  const json = dictionary();
  for (const output of stack.outputs) {
    const claims = claimsIn([output.value]).map((claim) => checkOf(claim, [output.value]));
    const checks = [...claims, ...output.preconditions].map(({ condition, message }) => ({
      condition: indirect(`${output.name}_check`, condition),
      message: indirect(`${output.name}_message`, message),
    }));
    json[output.name] = {
      '//': output.site.source,
      value: toJson(indirect(output.name, output.value), printer),
      description: output.description,
      sensitive: output.sensitive ?? (secretOutputs.has(output) || undefined),
      deprecated: output.deprecated,
      depends_on: stack.dependencies.get(output)?.map((block) => block.address),
      precondition: checks.length > 0 ? writeConditions(checks, printer) : undefined,
    };
  }
  for (const [name, value] of exports.values) {
    json[name] = { value: toJson(exported(indirect(name, value)), printer), sensitive: true };
  }
  return json;
}
