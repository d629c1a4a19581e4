import { closest } from 'fastest-levenshtein';
import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { withoutKeys } from '../../address/address';
import { itemsIn, pathOf } from './lower/settings';
import { readDeclarations } from './read/declarations';
import { readFile } from './read/file';
import { configurationFiles } from './read/folder';
import { LABEL_COUNTS, type SyntaxBlock, type SyntaxBody } from './read/syntax';

const CONDITION = 'condition error_message';
/** The arguments and blocks that either engine takes inside those of its own blocks which no provider has a say in. */
const MEMBERS = new Map(
  Object.entries({
    '': `${[...LABEL_COUNTS.keys()].join(' ')} language`,
    variable: 'type default description sensitive nullable ephemeral deprecated const validation',
    output: 'value type description sensitive ephemeral deprecated depends_on precondition',
    lifecycle:
      'create_before_destroy prevent_destroy ignore_changes replace_triggered_by enabled destroy action_trigger precondition postcondition',
    ...{ validation: CONDITION, precondition: CONDITION, postcondition: CONDITION, assert: CONDITION },
    ...{ check: 'data assert', moved: 'from to', import: 'to id identity for_each provider' },
  }).map(([type, names]) => [type, names.split(' ')]),
);
const WITH_LIFECYCLE = new Set(['resource', 'data', 'ephemeral', 'module', 'removed']);

/** What reading a module passes over and the engine refuses: a word that is not of the language, and a name that is not declared. */
export function misspellingsIn(directory: string): Diagnostic[] {
  const bodies = configurationFiles(directory, true).map((file) => readFile(file, 'configuration'));
  return [
    ...bodies.flatMap((body) => straysIn('', body)),
    ...wrongAddressesIn(readDeclarations(directory, true).blocks),
  ];
}

function straysIn(type: string, { attributes, blocks }: SyntaxBody): Diagnostic[] {
  const known = MEMBERS.get(type);
  if (!known)
    return blocks
      .filter((one) => one.type === 'lifecycle' && WITH_LIFECYCLE.has(type))
      .flatMap((one) => straysIn(one.type, one));
  const members = [...attributes.values(), ...blocks.map(({ type: name, site }) => ({ name, site }))];
  const place = type === '' ? 'a kind of block' : `something that a ${type} block takes`;
  return [
    ...members
      .filter(({ name }) => !known.includes(name))
      .map(({ name, site }) =>
        error(site, `"${name}" is not ${place}.`, `Perhaps you mean "${closest(name, known)}".`),
      ),
    ...blocks.flatMap((block) => straysIn(block.type, block)),
  ];
}

function wrongAddressesIn(blocks: readonly SyntaxBlock[]): Diagnostic[] {
  const declared = new Set(
    blocks.map(({ type, labels }) => [...(type === 'resource' ? [] : [type]), ...labels].join('.')),
  );
  return blocks.flatMap((block) => {
    if (block.type === 'moved') {
      const [from = '', to = ''] = ['from', 'to'].map((name) => block.attributes.get(name)?.site.text ?? '');
      const isStillThere = declared.has(from) && withoutKeys(to) !== from;
      return isStillThere
        ? error(block.site, `This moves ${from}, which is still declared.`, 'Remove that block, or this move.')
        : [];
    }
    return itemsIn(block, 'depends_on').flatMap((item) => {
      const steps = withoutKeys(pathOf(item))
        .replace(/^resource\./, '')
        .split('.');
      const [first = ''] = steps;
      const name = steps.slice(0, first === 'data' || first === 'ephemeral' ? 3 : 2).join('.');
      if (['', 'var', 'local'].includes(first) || declared.has(name)) return [];
      return error(
        block.attributes.get('depends_on')?.site,
        `depends_on names ${name}, which is not declared.`,
        'Declare it, or check the spelling of the name.',
      );
    });
  });
}
