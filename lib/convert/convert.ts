import path from 'node:path';
import partition from 'lodash/partition';
import uniqBy from 'lodash/uniqBy';
import { check, toDiagnostic } from '../check';
import { get, type GetRequest } from '../codegen/get';
import { readSettings } from '../codegen/settings';
import { formatDiagnostic, StagecraftError, warning, type Diagnostic } from '../diagnostics/diagnostic';
import { PROJECT_VARIABLE, projectDirectory } from '../diagnostics/project';
import { checkPaths } from '../frontend/constructs/lower/check-paths';
import { isLocalSource } from '../frontend/hcl/read/folder';
import type { Module } from '../program/program';
import { modulesIn } from '../program/records';
import { compare, type Comparison } from './compare/compare';
import { printUntilItCompiles } from './compile';
import type { StateAccess } from './deployed';
import type { Destination } from './destination';
import { aboutUndeployed, movesFromModules } from './module-moves';
import { capitalised, identifierOf } from './print/identifiers';
import { ProjectPrinter } from './print/project';
import { Scaffold, type Names } from './scaffold';
import { Catalogue } from './source/catalogue';
import { foldersFor } from './source/folder';
import { pathHazardsOf } from './source/path-hazards';
import { readSource, type Source, type SourceOptions, type TypedSource } from './source/source';
import { synthesize } from './synthesize';

export interface ConvertRequest extends StateAccess, Pick<GetRequest, 'version' | 'onProgress'> {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly destination: Destination;
  readonly constructs: boolean;
  readonly readsTofu: boolean;
}

export interface Conversion extends Comparison {
  readonly stackName: string;
  /** The TypeScript that stands for the HCL, from the project's folder. */
  readonly files: readonly string[];
  readonly moves: number;
  /** What the compiler still objects to. */
  readonly typeErrors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

/** Writes the project into the destination's draft, and proves it. Every place in the result starts at that folder. */
export async function convert(request: ConvertRequest): Promise<Conversion> {
  const { root, destination, constructs, readsTofu } = request;
  const outer = process.env[PROJECT_VARIABLE];
  process.env[PROJECT_VARIABLE] = destination.draft;
  try {
    return await convertInProject(request, { directory: root, readsTofu, constructs, folders: foldersFor(readsTofu) });
  } finally {
    if (outer === undefined) Reflect.deleteProperty(process.env, PROJECT_VARIABLE);
    else process.env[PROJECT_VARIABLE] = outer;
  }
}

async function convertInProject(request: ConvertRequest, options: SourceOptions): Promise<Conversion> {
  const warnings: Diagnostic[] = [];
  const draft = readSource(options);
  refuseInvalidModules(draft.root);
  const catalogue = new Catalogue(options.folders, draft.inlining, options.directory);
  await generateClasses(request, catalogue, warnings);
  // Again, now that the modules from elsewhere are installed.
  const source = { ...readSource(options), catalogue };
  const scaffold = new Scaffold(request.destination, namesFor(options.directory));
  return scaffold.whileInitialising(() => writeAndProve(source, scaffold, request, warnings));
}

async function writeAndProve(
  source: TypedSource,
  scaffold: Scaffold,
  access: StateAccess,
  warnings: Diagnostic[],
): Promise<Conversion> {
  const { names } = scaffold;
  await scaffold.start(source.directory, source.catalogue);
  const printer = new ProjectPrinter(source, names.className);
  if (printer.hasClasses) await scaffold.writeMoves([]);
  const { files, findings, compiles } = printUntilItCompiles(printer, projectDirectory());
  const mistakes = findings.filter(({ severity }) => severity === 'error');
  if (mistakes.length > 0) throw new StagecraftError(mistakes);
  for (const [name, text] of files) await scaffold.write(`${name}.ts`, text);

  const synthesis = synthesize(projectDirectory(), names.className, names.stackName);
  const moves = printer.hasClasses ? await movesFromModules(source, synthesis.stack, access) : [];
  if (printer.hasClasses) await scaffold.writeMoves(moves);
  await scaffold.writeTest(synthesis.addresses);
  const hazards = uniqBy(pathHazardsOf(source), ({ site, message }) => `${site.source ?? ''} ${message}`);
  const [changes, doubts] = partition(hazards, ({ isDifference }) => isDifference);
  warnings.push(
    ...(printer.hasClasses ? aboutUndeployed(source, moves) : []),
    ...findings,
    ...source.inlining.warnings,
    ...doubts.map(({ site, message, fix }) => warning(site, message, fix)),
    ...checkPaths(synthesis.program, synthesis.outdir, source.directory).map((one) => aboutRoot(one, source)),
    ...source.settings.warnings,
  );
  return {
    ...compare(source, synthesis, changes),
    stackName: names.stackName,
    files: [...files.keys()].map((name) => `${name}.ts`).sort(),
    moves: moves.length,
    typeErrors: compiles ? [] : check('main.ts', { cache: false }).map(toDiagnostic),
    warnings: uniqBy(warnings, formatDiagnostic),
  };
}

function namesFor(root: string): Names {
  const stackName =
    path
      .basename(root)
      .normalize()
      .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
      .replace(/^[.-]+|-+$/g, '')
      .slice(0, 100) || 'root';
  return { stackName, className: `${capitalised(identifierOf(stackName))}Stack` };
}

/** A module from elsewhere is unread until it is installed, but a local one only if it has a mistake. */
function refuseInvalidModules(root: Module): void {
  const unread = modulesIn(root).flatMap(({ blocks }) =>
    blocks.flatMap(({ call }) => (call?.unread && isLocalSource(call.source) ? call.unread : [])),
  );
  if (unread.length > 0)
    throw new StagecraftError(
      unread.map((one) => ({ ...one, severity: 'error', message: one.message.replace(/ So \S+ is unread.*/, '') })),
    );
}

async function generateClasses(request: ConvertRequest, catalogue: Catalogue, warnings: Diagnostic[]): Promise<void> {
  const problems: Diagnostic[] = [];
  const entries = (settings: Iterable<{ place: string }>): { value: object; place: string }[] =>
    [...settings].map(({ place, ...value }) => ({ value, place }));
  const providers = readSettings('provider', entries(catalogue.providers.values()), problems);
  const modules = readSettings('module', entries(catalogue.modules.values()), problems);
  if (problems.length > 0) throw new StagecraftError(problems);
  const { onProvider } = catalogue;
  await get({ ...request, providers, modules, force: false, onProvider, onWarning: (one) => warnings.push(one) });
}

const aboutRoot = (found: Diagnostic, { rootPath }: Source): Diagnostic => ({
  ...found,
  message: found.message.replace('in the project', 'in the root'),
  fix: `If it is a path on this machine, write it as projectPath(path, { from: '${rootPath}' }). A plan will show its new text.`,
});
