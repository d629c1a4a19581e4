import { toMemberName, toProviderName } from '../../address/names';
import type { FileSite } from '../../diagnostics/site';
import type { Expr } from '../../expr/syntax/node';
import type { KeyRecord, MovedRecord } from '../../program/program';
import { keysOf } from '../../program/records';
import { formerAddressOf, isInlined, keptMovesOf } from '../source/moves';
import type { Source } from '../source/source';
import { keyText, listText, literalCode, objectText, quoted } from './code';
import type { Context } from './context';
import { bareProvider } from './statements';

function plainText(plain: unknown, nameOf = (name: string): string => name): string {
  if (Array.isArray(plain)) return `[${plain.map((item) => plainText(item)).join(', ')}]`;
  if (typeof plain !== 'object' || plain === null) return literalCode(plain as string).text;
  return `{ ${Object.entries(plain)
    .map(([name, value]) => `${keyText(nameOf(name))}: ${plainText(value)}`)
    .join(', ')} }`;
}

export function stackPropsText({ settings: { backend, requiredVersion, varFiles } }: Source): string {
  const nameOf = (name: string): string => (toProviderName(name) === name ? toMemberName(name) : name);
  return objectText({
    backend: objectText({ type: quoted(backend.type), config: plainText(backend.config, nameOf) }),
    requiredVersion: requiredVersion && quoted(requiredVersion),
    varFiles: listText(varFiles.map(quoted)),
  });
}

/** The expressions of the statements that `settingsText` prints. */
export const settingsReadBy = ({ settings, encryption }: Source): Expr[] => [
  ...settings.overrides.flatMap(({ value }) => value ?? []),
  ...(encryption ? keysOf(encryption) : []).flatMap(({ config }) => [...config.values()]),
];

export const moveText = ({ from, to }: MovedRecord): string => objectText({ from: quoted(from), to: quoted(to) });

/** What the stack declares besides blocks, variables and outputs. */
export function settingsText(context: Context): string {
  const { source, scope, ids, comments } = context;
  const { root, catalogue, encryption, settings } = source;
  const folder = source.folders.at(source.directory);
  const made = (name: string, id: string, props: string): string =>
    `new ${context.use(name)}(${scope}, ${quoted(ids.take(id))}, ${props})`;
  const commented = (sites: readonly FileSite[], text: string): string =>
    sites.map((site) => comments.around(site)).join('') + text;

  const users = source.inlining
    .modules()
    .flatMap(({ blocks, providers }) => [...blocks.filter(({ call }) => !call), ...providers]);
  const used = new Set(users.map((one) => catalogue.providerOf(one)));
  const required = [...catalogue.providers.values()].filter((setting) => !used.has(setting));
  const asOptions = new Set(root.blocks.map((block) => formerAddressOf(block, source)));
  const moves = keptMovesOf(source).filter(({ from }) => !asOptions.has(from));
  const key = ({ type, name, config }: KeyRecord): string => {
    const members = [...config].map(([setting, value]) => [toMemberName(setting), context.print(value).text] as const);
    return objectText({ type: quoted(type), name: quoted(name), config: objectText(Object.fromEntries(members)) });
  };
  const { fallback, enforced } = encryption ?? {};
  return [
    ...required.map((setting) => bareProvider(context, ids.take(setting.name), setting)),
    ...(encryption
      ? [
          made(
            'StateEncryption',
            'encryption',
            objectText({
              keyProvider: key(encryption.key),
              fallback: typeof fallback === 'object' ? key(fallback) : fallback && quoted(fallback),
              enforced: enforced?.toString(),
            }),
          ),
        ]
      : []),
    ...(moves.length > 0
      ? [
          commented(
            folder.blocksOf('moved').map(({ site }) => site),
            made('Moved', 'moved', `[${moves.map(moveText).join(', ')}]`),
          ),
        ]
      : []),
    ...folder.blocksOf('removed').flatMap(({ site }, at) => {
      const { address = '', destroy = !source.readsTofu } = root.removed[at] ?? {};
      if (isInlined(address, source)) return [];
      return commented(
        [site],
        made(
          'Removed',
          `removed_${address.split('.').at(-1) ?? ''}`,
          objectText({ from: quoted(address), destroy: String(destroy) }),
        ),
      );
    }),
    ...settings.overrides.map(({ path, value }) => {
      const steps = path.map((step) => literalCode(step).text).join(', ');
      return `${scope}.override([${steps}], ${value ? context.print(value).text : 'undefined'})`;
    }),
  ]
    .map((text) => `${text};\n\n`)
    .join('');
}
