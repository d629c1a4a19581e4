import type { LinkedStack } from '../analysis/link';
import * as build from '../expr/syntax/build';
import type { Expr } from '../expr/syntax/node';
import { Printer } from '../expr/syntax/print';
import { SMALLEST_SHARED } from '../expr/syntax/sharing';
import { GENERATED_NOTE } from '../manifest/manifest';
import { inputsOf, NO_OPTIONS, selfReadersOf } from '../program/records';
import { BlockWriter } from './blocks';
import { writeConditions } from './bodies';
import { BlockSection, stringify } from './document';
import { dictionary, toJson } from './json';
import { StackNames, type Expressions, type StackContext } from './names';
import { writeOutputs, type OutputContext } from './outputs';
import { writeProviders, writeRemoteState, writeSettings, writeVariable } from './settings';

/** The `main.tf.json` of one stack. The stacks that read from it must have been written already. */
export function writeConfiguration(stack: LinkedStack, context: StackContext & OutputContext): string {
  const plainNames = new StackNames(context);
  const names = plainNames.hoisting(expressionsOf(stack, context));
  const printer = new Printer(names);
  const writer = new BlockWriter(stack, context, names);

  const blocks = { resource: new BlockSection(), data: new BlockSection() };
  const modules = dictionary();
  stack.blocks.forEach((block) => {
    if (block.call) modules[block.name] = writer.block(block);
    else blocks[block.kind].add(block.type, block.name, writer.block(block));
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
  const provider = writeProviders(stack, printer);
  const withOptions = stack.blocks.filter((block) => block.options !== NO_OPTIONS);
  const imports = withOptions.flatMap((block) => writer.import(block));
  const output = writeOutputs(stack, context, printer);
  const locals = dictionary();
  for (const [name, value] of context.locals.write((expr) => toJson(expr, printer))) locals[name] = value;
  for (const [other, name] of context.imports.states) {
    blocks.data.add(
      'terraform_remote_state',
      name,
      writeRemoteState(other, [...(context.imports.outputs.get(other) ?? [])], new Printer(plainNames)),
    );
  }

  return stringify({
    '//': GENERATED_NOTE,
    terraform: writeSettings(stack, context.projectPath),
    provider,
    variable: variables,
    locals,
    data: blocks.data,
    resource: blocks.resource,
    module: modules,
    import: imports,
    moved: withOptions.flatMap((block) => writer.moves(block)),
    output,
  });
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
