import type { Expr } from '../syntax/node';
import { childrenOf } from '../syntax/node';
import type { TemplateCall } from '../functions/spec';
import { isKnown } from '../values';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { identical } from '../values/order';
import type { Value } from '../values/value';
import type { Context, Rendering } from './scope';

/** Templates that call templates can branch at every level, so one outermost call may render only this many. */
const MAX_NESTED_RENDERS = 10_000;
const CACHED_TEMPLATES = 64;

interface ParsedTemplate {
  readonly body: Expr;
  readonly names: ReadonlySet<string>;
}

/** A module that is repeated renders the same few templates again and again. */
const cache = new Map<string, ParsedTemplate>();

/** The value of the template of a `templatefile` or a `templatestring`. */
export function renderTemplate(context: Context, call: TemplateCall): Value {
  const { body, names } = parsed(call.text);
  // The engine looks for these first, so even a branch that is not taken needs its variables.
  const missing = [...names].find((name) => !call.variables.has(name));
  if (missing !== undefined) {
    throw new EvaluationError(`The template reads "${missing}", which is not among its variables.`, {
      redacted: 'The template reads a name that is not among its variables.',
      argument: 1,
      fix: 'Add it to the variables. For a literal "${", write "$${" in the template.',
    });
  }
  const { result, mayFail } = context.attemptTemplate(body, enter(context.rendering, call, body));
  if (result instanceof EvaluationError) throw result.within('In the template: ', { argument: undefined });
  if (mayFail) context.markMayFail();
  return result;
}

function enter(outer: Rendering | undefined, call: TemplateCall, body: Expr): Rendering {
  for (let other = outer; other; other = other.outer) {
    if (isSameCall(other.call, call))
      throw new EvaluationError('The template renders itself without end.', { fix: 'Remove the call to itself.' });
  }
  const depth = (outer?.depth ?? 0) + body.depth;
  const budget = outer?.budget ?? { renders: MAX_NESTED_RENDERS };
  // OpenTofu stops at 1024 levels, or where its environment says. The call stack here would not last that long.
  if (outer && (depth > LIMITS.nesting || budget.renders-- <= 0)) throw new Undecidable();
  return { call, outer, depth, budget };
}

function isSameCall(left: TemplateCall, right: TemplateCall): boolean {
  if (left.text !== right.text || left.variables.size !== right.variables.size) return false;
  return [...left.variables].every(([name, value]) => {
    const other = right.variables.get(name);
    return other !== undefined && isKnown(value) && identical(value, other);
  });
}

function parsed(text: string): ParsedTemplate {
  let template = cache.get(text);
  if (!template) {
    const body = parse(text);
    if (cache.size >= CACHED_TEMPLATES) cache.clear();
    cache.set(text, (template = { body, names: namesIn(body) }));
  }
  return template;
}

function parse(text: string): Expr {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most apps never need the HCL parser
  const { HclSyntaxError, parseTemplate } = require('../parse/index') as typeof import('../parse/index');
  try {
    return parseTemplate(text);
  } catch (failure) {
    if (!(failure instanceof HclSyntaxError)) throw failure;
    const summary = `Line ${text.slice(0, failure.offset).split('\n').length} of the template is not valid.`;
    throw new EvaluationError(`${summary} ${failure.message} ${failure.fix}`, {
      redacted: summary,
      argument: 0,
      fix: 'Check that line for an interpolation or a directive that is not closed. For a literal "${", write "$${".',
    });
  }
}

function namesIn(body: Expr): Set<string> {
  const names = new Set<string>();
  const nodes = new Set([body]);
  for (const node of nodes) {
    if (node.kind === 'reference') names.add(node.attribute);
    for (const child of childrenOf(node)) nodes.add(child);
  }
  return names;
}
