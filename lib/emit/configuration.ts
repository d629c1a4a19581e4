import type { LinkedStack } from '../analysis/link';
import * as build from '../expr/syntax/build';
import type { Expr } from '../expr/syntax/node';
import { Printer } from '../expr/syntax/print';
import { SMALLEST_SHARED } from '../expr/syntax/sharing';
import { GENERATED_NOTE } from '../manifest/manifest';
import type { EncryptionRecord } from '../program/program';
import { inputsOf, NO_OPTIONS, selfReadersOf } from '../program/records';
import { BlockWriter } from './blocks';
import { writeConditions } from './bodies';
import { assertsOf } from './checks';
import { BlockSection, stringify } from './document';
import { variablesIn, writeEncryption } from './encryption';
import { dictionary, toJson, type Json, type JsonObject } from './json';
import { writeMoves } from './moves';
import { StackNames, type Expressions, type StackContext } from './names';
import { writeOutputs, type OutputContext } from './outputs';
import { overrideJson } from './overrides';
import { writeProviders, writeRemoteState, writeSettings, writeVariable } from './settings';

/** The `main.tf.json` of one stack. The stacks that read from it must have been written already. */
export function writeConfiguration(stack: LinkedStack, context: StackContext & OutputContext): string {
  const plainNames = new StackNames(context);
  const names = plainNames.hoisting(expressionsOf(stack, context));
  const printer = new Printer(names);
  const writer = new BlockWriter(stack, context, names);

  const blocks = {
    data: new BlockSection(),
    ephemeral: new BlockSection(),
    resource: new BlockSection(),
    action: new BlockSection(),
  };
  const inChecks = new Set(stack.checks?.map(({ data }) => data));
  const modules = dictionary();
  stack.blocks.forEach((block) => {
    if (block.call) modules[block.name] = writer.block(block);
    else if (block.kind === 'resource' || !inChecks.has(block))
      blocks[block.mode ?? block.kind].add(block.type, block.name, writer.block(block));
  });
  for (const repeat of stack.repeats) {
    const { guard } = context.tableOf(repeat);
    if (!guard) continue;
    blocks.resource.add('terraform_data', guard.name, {
      '//': repeat.site.source,
      // While a check is unknown the guard has a change, so the apply runs it before the instances.
      input: toJson(build.tuple(guard.checks.map((check) => check.condition)), printer),
      lifecycle: { precondition: writeConditions(guard.checks, printer) },
    });
  }

  const variables = dictionary();
  for (const variable of stack.variables) variables[variable.name] = writeVariable(variable, new Printer(plainNames));
  const provider = writeProviders(stack, printer, new Printer(plainNames));
  const withOptions = stack.blocks.filter((block) => block.options !== NO_OPTIONS);
  const imports = withOptions.flatMap((block) => writer.import(block));
  const output = writeOutputs(stack, context, printer);
  const checks = dictionary();
  for (const check of stack.checks ?? []) {
    const { name, site, data } = check;
    const scoped = data && { [data.type]: { [data.name]: writer.block(data) } };
    checks[name] = { '//': site.source, data: scoped, assert: writeConditions(assertsOf(check), printer) };
  }
  const overrides = (stack.overrides ?? []).map(({ path, value }) => ({ path, json: value && toJson(value, printer) }));
  const locals = dictionary();
  for (const [name, value] of context.locals.write((expr) => toJson(expr, printer))) locals[name] = value;
  const encryptedStates = new Map<string, EncryptionRecord>();
  for (const [other, name] of context.imports.states) {
    const encryption = context.encryptionOf(other);
    if (encryption) encryptedStates.set(name, encryption);
    for (const variable of encryption ? variablesIn(encryption) : [])
      variables[variable.name] ??= writeVariable({ ...variable, validations: [] }, printer);
    blocks.data.add(
      'terraform_remote_state',
      name,
      writeRemoteState(other, [...(context.imports.outputs.get(other) ?? [])], new Printer(plainNames)),
    );
  }

  const sections: Record<string, Json | BlockSection | undefined> = {
    '//': GENERATED_NOTE,
    terraform: {
      ...writeSettings(stack, context.projectPath),
      encryption: writeEncryption(stack.encryption, encryptedStates, context),
    },
    provider,
    variable: variables,
    locals,
    ...blocks,
    module: modules,
    import: imports,
    moved: writeMoves(stack, context.tableOf),
    removed: stack.removed.map(({ site, address, destroy }) => ({
      '//': site?.source,
      from: address,
      lifecycle: { destroy },
    })),
    check: checks,
    output,
  };
  for (const { path, json } of overrides) {
    const section = sections[String(path[0])];
    if (section instanceof BlockSection) sections[String(path[0])] = section.toJson();
    overrideJson(sections as JsonObject, path, json);
  }
  return stringify(sections);
}

/** Every expression of the stack, and what is known of when the engine evaluates each. */
function expressionsOf(stack: LinkedStack, { locals, tableOf }: StackContext): Expressions {
  const roots: Expr[] = [];
  const certain: Expr[] = [];
  const planned = locals.expressions();
  const add = (exprs: Iterable<Expr>, isCertain: boolean): void => {
    for (const expr of exprs) {
      if (expr.size < SMALLEST_SHARED) continue;
      roots.push(expr);
      if (isCertain) certain.push(expr);
    }
  };
  stack.blocks.forEach((block) => {
    const exists = !block.repeat || tableOf(block.repeat).count.total.min > 0;
    add(inputsOf(block), exists && block.options.preconditions.length === 0);
    add(selfReadersOf(block), false);
    if (block.kind === 'data' || block.call) planned.push(...block.args.values());
    if (block.options.importId) planned.push(block.options.importId);
  });
  for (const provider of stack.providers) add(inputsOf(provider), true);
  for (const output of stack.outputs) add(inputsOf(output), output.preconditions.length === 0);
  add(locals.expressions(), true);
  for (const repeat of stack.repeats) {
    add(tableOf(repeat).guard?.checks.flatMap(({ condition, message }) => [condition, message]) ?? [], false);
  }
  return { roots, certain, planned };
}
