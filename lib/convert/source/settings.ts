import isEmpty from 'lodash/isEmpty';
import { warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import type { Site } from '../../diagnostics/site';
import { fromPlain } from '../../expr/eval/plain';
import * as build from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { isRooted } from '../../frontend/constructs/tokens/project-path';
import { backendOfRoot, readSettings, staticEvaluator } from '../../frontend/hcl/backend';
import { flagOf, textOf } from '../../frontend/hcl/lower/settings';
import { dataDirectoryOf } from '../../frontend/hcl/read/data-directory';
import { recordedBackendIn, selectedWorkspaceIn } from '../../frontend/hcl/read/engine-records';
import { nested } from '../../frontend/hcl/read/syntax';
import { automaticFiles } from '../../frontend/hcl/variable-values';
import { writtenOut } from '../../program/parameter';
import type { ImportRecord, Module, StackOverride } from '../../program/program';
import { cannotConvert, computed } from './audit';
import type { Folder } from './folder';
import { importsInto } from './imports';

export interface Backend {
  readonly type: string;
  /** The paths of a local backend start at the project's folder. */
  readonly config: Readonly<Record<string, unknown>>;
}

/** What the root says of itself, rather than of its objects. */
export interface Settings {
  readonly backend: Backend;
  readonly requiredVersion: string | undefined;
  readonly varFiles: readonly string[];
  /** What has no construct. */
  readonly overrides: readonly StackOverride[];
  /** The settings of the backend that only `-backend-config` has given. */
  readonly givenApart: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

const STATE_PATHS = { path: 'terraform.tfstate', workspace_dir: 'terraform.tfstate.d' };

export function settingsOf(root: Module, folder: Folder, readsTofu: boolean, problems: Diagnostic[]): Settings {
  const { directory } = folder;
  const blocks = folder.blocksOf('terraform');
  // With no value for any variable, a setting that reads one is unread.
  const evaluate = staticEvaluator(directory, readsTofu, { variable: () => undefined, workspace: 'default' });
  const { type = 'local', settings = {}, unread = [] } = backendOfRoot(directory, readsTofu, evaluate) ?? {};
  problems.push(...unread.map(computed));
  const dataDirectory = dataDirectoryOf(directory);
  const initialised = recordedBackendIn(dataDirectory);
  const recorded = initialised?.type === type ? initialised.settings : {};
  const fromProject = (file: string): string =>
    isRooted(file) ? file : portablePath(projectDirectory(), `${directory}/${file}`);
  const paths = Object.entries(type === 'local' ? STATE_PATHS : {}).map(([name, usual]): [string, string] => {
    const given = recorded[name] ?? settings[name];
    return [name, fromProject(typeof given === 'string' ? given : usual)];
  });

  const metas = blocks
    .flatMap((block) => nested(block, 'provider_meta'))
    .map((meta) => {
      const read = readSettings(meta, evaluate);
      problems.push(...read.unread.map(computed));
      return override(['terraform', 'provider_meta', ...meta.labels], literalOf(read.settings), meta.site);
    });
  const inJson = blocks.flatMap(
    ({ attributes }) => attributes.get('provider_meta') ?? attributes.get('encryption') ?? [],
  );
  problems.push(...inJson.map(({ name, site }) => cannotConvert(site, `"${name}" is written in JSON`)));
  const isOwn = (name: string, value: unknown): boolean =>
    typeof value === 'object'
      ? Object.hasOwn(settings, name)
      : JSON.stringify(settings[name] ?? null).replaceAll('"', '') === JSON.stringify(value).replaceAll('"', '');
  const givenApart = Object.entries(type === 'local' ? {} : recorded)
    .filter(([name, value]) => !isOwn(name, value) && !(typeof value === 'object' && isEmpty(value)))
    .map(([name]) => name);
  return {
    givenApart,
    warnings: warningsAbout(selectedWorkspaceIn(dataDirectory) ?? 'default', givenApart, blocks[0]?.site),
    backend: { type, config: { ...settings, ...Object.fromEntries(paths) } },
    requiredVersion: blocks.flatMap((block) => textOf(block, 'required_version') ?? []).join(', ') || undefined,
    varFiles: automaticFiles(directory).map((file) => portablePath(projectDirectory(), file)),
    overrides: [...metas, ...overridesOfBlocks(folder), ...importsIntoModules(root, problems)],
  };
}

/** The engine remembers both in the root's folder, and `synth` takes both from each command. */
function warningsAbout(workspace: string, givenApart: readonly string[], site: Site | undefined): Diagnostic[] {
  const ofBackend = warning(
    site,
    `The root was initialised with -backend-config for ${givenApart.join(', ')}. Those values may be secrets, so they are not in the project.`,
    'Give the same --backend-config to each synth command. Without it, the stack may use another state.',
  );
  const ofWorkspace = warning(
    undefined,
    `The root has the workspace "${workspace}" selected.`,
    `Set TF_WORKSPACE=${workspace} for each synth command that is meant for it.`,
  );
  return [...(givenApart.length > 0 ? [ofBackend] : []), ...(workspace === 'default' ? [] : [ofWorkspace])];
}

export const literalOf = (plain: unknown): Expr => writtenOut(fromPlain(plain));

const override = (path: StackOverride['path'], value: Expr, site: Site): StackOverride => ({ path, value, site });

function overridesOfBlocks(folder: Folder): StackOverride[] {
  return [
    ...folder
      .blocksOf('variable')
      .filter((block) => flagOf(block, 'const'))
      .map(({ labels, site }) => override(['variable', ...labels, 'const'], build.literal(true), site)),
    ...folder.blocksOf('output').flatMap(({ labels, attributes, site }) => {
      const text = attributes.get('type')?.site.text;
      return text ? override(['output', ...labels, 'type'], build.literal(text), site) : [];
    }),
  ];
}

/** `importId` belongs to a construct, and a resource inside a module has none. */
function importsIntoModules(root: Module, problems: Diagnostic[]): StackOverride[] {
  const imported = root.blocks.map((block) => importsInto(block, root)).filter(({ length }) => length > 0);
  for (const imports of imported)
    for (const { site } of imports.filter(({ isByIdentity }) => isByIdentity !== imports[0]?.isByIdentity))
      problems.push(cannotConvert(site, 'one resource is imported both by id and by identity', APPLY_FIRST));
  const others = root.imports.filter((one) => !imported.flat().includes(one));
  return others.flatMap((one, at) => {
    const to = fixedAddressOf(one);
    if (to === undefined) problems.push(cannotConvert(one.site, whyNot(one), APPLY_FIRST));
    const value = build.object(['to', one.isByIdentity ? 'identity' : 'id'], [build.literal(to ?? ''), one.id]);
    return override(['import', imported.length + at], value, one.site);
  });
}

const APPLY_FIRST = 'Apply the import in the root and remove its block, which has then done its work.';

const whyNot = ({ to }: ImportRecord): string =>
  to[0] === 'module'
    ? 'an import into a module has a for_each or a computed key'
    : 'this import names no resource of the root';

/** Its name is its `to` as that is written. */
function fixedAddressOf({ name, to, repeat }: ImportRecord): string | undefined {
  return !repeat && to[0] === 'module' && to.every((step) => typeof step !== 'object') ? name : undefined;
}
