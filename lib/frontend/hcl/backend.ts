import once from 'lodash/once';
import type { Site } from '../../diagnostics/site';
import { Evaluator } from '../../expr/eval/evaluate';
import { toPlain } from '../../expr/eval/plain';
import { HclSyntaxError, parseTemplate } from '../../expr/parse';
import { has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { isKnown, objectValue, stringValue, unknown } from '../../expr/values';
import { EvaluationError, resultOrFailure } from '../../expr/values/evaluation-error';
import type { Value } from '../../expr/values/value';
import { filesIn } from './disk-files';
import { entriesOf, stepsOf } from './lower/settings';
import { readDeclarations } from './read/declarations';
import { nested, reject, type Attribute, type SyntaxBlock, type SyntaxBody } from './read/syntax';

interface ReadSettings {
  readonly settings: Readonly<Record<string, unknown>>;
  /** Those whose value could not be worked out. */
  readonly unread: readonly Attribute[];
}

/** A root's `backend` block, or with the type `cloud` its `cloud` block. */
export interface DeclaredBackend extends ReadSettings {
  readonly type: string;
}

export type Evaluate = (expr: Expr) => Value | undefined;

/** What OpenTofu lets a backend read, besides locals. */
export interface StaticScope {
  /** Undefined for one that has no value. */
  variable(name: string): Value | undefined;
  readonly workspace: string;
}

/** Undefined if the root declares none. */
export function backendOfRoot(directory: string, readsTofu: boolean, evaluate: Evaluate): DeclaredBackend | undefined {
  // Override files come last.
  const block = readDeclarations(directory, readsTofu, 'terraform')
    .blocks.flatMap((terraform) => backendsIn(terraform, readsTofu))
    .at(-1);
  return block && { type: block.labels[0] ?? 'cloud', ...readSettings(block, evaluate) };
}

/** As plain data, with a nested block as an object. A null setting is left out. */
export function readSettings(body: SyntaxBody, evaluate: Evaluate): ReadSettings {
  const values = [...body.attributes.values()].map((attribute) => ({ attribute, value: evaluate(attribute.expr) }));
  const blocks = body.blocks.map((block) => ({ name: block.type, ...readSettings(block, evaluate) }));
  return {
    settings: Object.fromEntries<unknown>([
      ...values.flatMap(({ attribute, value }) =>
        value && value.kind !== 'null' ? [[attribute.name, toPlain(value)] as const] : [],
      ),
      ...blocks.map(({ name, settings }) => [name, settings] as const),
    ]),
    unread: [...values.flatMap(({ attribute, value }) => (value ? [] : attribute)), ...blocks.flatMap((b) => b.unread)],
  };
}

/** JSON does not tell a block from an argument, so there a backend is read as an object. */
function backendsIn(terraform: SyntaxBlock, readsTofu: boolean): SyntaxBlock[] {
  const inJson = ['backend', 'cloud'].flatMap((type) => {
    const { expr, site } = terraform.attributes.get(type) ?? {};
    if (!expr || !site) return [];
    const bodies = type === 'cloud' ? [['cloud', expr] as const] : membersOf(expr);
    return bodies.map(([label, body]): SyntaxBlock => {
      const attributes = membersOf(body).map(([name, value]): [string, Attribute] => {
        const isTemplate = readsTofu && value.kind === 'literal' && typeof value.value === 'string';
        return [name, { name, site, expr: isTemplate ? templateAt(site, value.value) : value }];
      });
      return { type, labels: [label], site, attributes: new Map(attributes), blocks: [] };
    });
  });
  return [...nested(terraform, 'backend'), ...nested(terraform, 'cloud'), ...inJson];
}

function templateAt(site: Site, text: string): Expr {
  try {
    return parseTemplate(text);
  } catch (thrown) {
    if (!(thrown instanceof HclSyntaxError)) throw thrown;
    return reject(site, 'A setting of this backend is not a valid template.', 'Write $${ for ${, and %%{ for %{.');
  }
}

const membersOf = (expr: Expr): (readonly [string, Expr])[] => entriesOf(expr).filter(([name]) => name !== '//');

/** Evaluates as OpenTofu does before it opens the state: from variables, locals, paths and the workspace alone. */
export function staticEvaluator(directory: string, readsTofu: boolean, scope: StaticScope): Evaluate {
  const definitions = once(() => readDeclarations(directory, readsTofu, 'locals').locals);
  const locals = new Map<string, Value>();
  const texts = (members: Record<string, string>): Value =>
    objectValue(Object.entries(members).map(([name, text]) => [name, stringValue(text)]));

  function localNamed(name: string): Value {
    const definition = definitions().find((local) => local.name === name);
    if (!locals.has(name) && definition) {
      // A local that reads itself stays unknown.
      locals.set(name, unknown());
      locals.set(name, evaluate(definition.expr) ?? unknown());
    }
    return locals.get(name) ?? unknown();
  }

  function evaluate(expr: Expr): Value | undefined {
    const paths = postOrder([expr], (node) => has(node, Trait.refers)).map(stepsOf);
    const named = (start: string, valueOf: (name: string) => Value | undefined): Value => {
      const names = paths.flatMap(([first, name]) => (first === start && typeof name === 'string' ? [name] : []));
      return objectValue([...new Set(names)].map((name) => [name, valueOf(name) ?? unknown()]));
    };
    const reference = ({ attribute }: { attribute: string }): Value => {
      if (attribute === 'var') return named('var', (name) => scope.variable(name));
      if (attribute === 'local') return named('local', localNamed);
      if (attribute === 'terraform' || attribute === 'tofu') return texts({ workspace: scope.workspace });
      return attribute === 'path' ? texts({ module: '.', root: '.', cwd: directory }) : unknown();
    };
    const value = resultOrFailure(() => new Evaluator({ reference, files: filesIn(directory) }).evaluate(expr));
    return value instanceof EvaluationError || !isKnown(value) ? undefined : value;
  }

  return evaluate;
}
