import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import type { Site } from '../../diagnostics/site';
import { flagOf, textOf } from '../../frontend/hcl/lower/settings';
import { LABEL_COUNTS, nested, type Attribute, type SyntaxBlock } from '../../frontend/hcl/read/syntax';
import type { Folder } from './folder';

const CONDITION = ['condition', 'error_message'];
/** All that is converted of the language's own blocks. The other blocks take whatever their provider or module does. */
const KNOWN: Readonly<Record<string, readonly string[] | undefined>> = {
  variable: 'type default description sensitive nullable ephemeral deprecated const validation'.split(' '),
  output: 'value type description sensitive ephemeral deprecated depends_on precondition'.split(' '),
  terraform: 'required_version required_providers backend cloud encryption provider_meta'.split(' '),
  lifecycle: [
    ...'create_before_destroy prevent_destroy ignore_changes replace_triggered_by'.split(' '),
    ...'precondition postcondition enabled action_trigger'.split(' '),
  ],
  ...{ validation: CONDITION, precondition: CONDITION, postcondition: CONDITION, assert: CONDITION },
  ...{ check: ['assert', 'data'], action_trigger: ['events', 'actions', 'condition'] },
  ...{ moved: ['from', 'to'], removed: ['from', 'lifecycle'], 'removed lifecycle': ['destroy'] },
  ...{ import: ['to', 'id', 'identity', 'for_each', 'provider'], dynamic: ['for_each', 'iterator', 'content'] },
};
/** The settings that a `Program` has only if they are constants. */
const FLAGS = new Set('sensitive nullable ephemeral const create_before_destroy prevent_destroy destroy'.split(' '));
const TEXTS = new Set(['description', 'deprecated', 'required_version']);
const LABELLED = new Set(['dynamic', 'provisioner']);
const ELSEWHERE = 'Take it out of a copy of the root, convert the copy, and add it to the stack with stack.override().';

export const cannotConvert = (site: Site, what: string, fix = ELSEWHERE): Diagnostic =>
  error(site, `This cannot be converted: ${what}.`, fix);

export const computed = ({ name, site }: Attribute): Diagnostic =>
  cannotConvert(
    site,
    `"${name}" is computed, and in TypeScript it is a plain value`,
    'Write the value out in a copy of the root, and convert the copy. The app can then read it from its context.',
  );

/** Names all that a module says and that the converter would otherwise pass over. */
export function audit({ files, declarations }: Folder): Diagnostic[] {
  const unknown = [...files.values()].flatMap(({ blocks }) => blocks.filter(({ type }) => !LABEL_COUNTS.has(type)));
  return [
    ...unknown.map(({ site, type }) => cannotConvert(site, `"${type}" is not a kind of block that Stagecraft knows`)),
    ...declarations.blocks.flatMap((block) => {
      const fixed = { module: ['source', 'version'], provider: ['alias'] }[block.type] ?? [];
      return [...notConstant(block, (name) => fixed.includes(name), textOf), ...problemsIn(block, block.type)];
    }),
  ];
}

function problemsIn(block: SyntaxBlock, kind: string): Diagnostic[] {
  const known = Object.hasOwn(KNOWN, kind) ? KNOWN[kind] : undefined;
  if (!known) return block.blocks.flatMap((inner) => problemsInBody(inner, LABEL_COUNTS.has(kind)));
  const members = [...block.attributes.values(), ...block.blocks.map(({ type, site }) => ({ name: type, site }))];
  const inner = kind === 'terraform' ? [] : block.blocks.filter(({ type }) => known.includes(type));
  return [
    ...members
      .filter(({ name }) => !known.includes(name))
      .map(({ name, site }) => cannotConvert(site, `"${name}" in a ${block.type} block has no TypeScript form`)),
    ...notConstant(block, (name) => FLAGS.has(name), flagOf),
    ...notConstant(block, (name) => TEXTS.has(name), textOf),
    ...inner.flatMap((one) => problemsIn(one, kind === 'removed' ? 'removed lifecycle' : one.type)),
  ];
}

/** `isAtTop` tells the language's `lifecycle` from a provider's block of that name. */
function problemsInBody(block: SyntaxBlock, isAtTop: boolean): Diagnostic[] {
  if (block.type === 'dynamic' || (isAtTop && block.type === 'lifecycle')) return problemsIn(block, block.type);
  if (block.labels.length > 0 && !LABELLED.has(block.type))
    return [cannotConvert(block.site, `the nested block "${block.type}" has a label`)];
  return [...block.blocks, ...nested(block, 'content')].flatMap((inner) => problemsInBody(inner, false));
}

function notConstant(
  block: SyntaxBlock,
  applies: (name: string) => boolean,
  read: (block: SyntaxBlock, name: string) => unknown,
): Diagnostic[] {
  return [...block.attributes.values()]
    .filter(({ name, expr }) => applies(name) && expr.kind !== 'literal' && read(block, name) === undefined)
    .map(computed);
}
