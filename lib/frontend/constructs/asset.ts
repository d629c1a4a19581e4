import { Construct, type IConstruct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { OUTDIR_FROM_STACK, type AssetRecipe } from '../../manifest/assets/record';
import type { AssetRequest } from './assets/sources';
import { checkedScope } from './placement';
import { checkOptions, problemsOf, reporterFor, type Report } from './problems';
import { embedsToken } from './tokens/embedded';

export interface AssetProps {
  /** A file or a folder. A relative path starts at the folder of `cdk.json`. */
  readonly path: string;
  /** Makes one zip of it, instead of a copy. @default false */
  readonly zip?: boolean;
  /** What to leave out of a folder, written as the lines of a `.gitignore` in that folder would be. */
  readonly ignore?: readonly string[];
}

/** By the root of the tree, so that an app with no asset is not searched for one. */
const recipes = new WeakMap<IConstruct, Map<Asset, AssetRecipe>>();

/** Of the assets that are still in the tree. */
export function assetsOf(root: IConstruct): AssetRecipe[] {
  const isAttached = ({ node }: IConstruct): boolean =>
    !node.scope || node.scope.node.tryFindChild(node.id)?.node === node;
  return [...(recipes.get(root) ?? [])].flatMap(([asset, recipe]) =>
    asset.node.scopes.every(isAttached) ? [recipe] : [],
  );
}

/** A file or a folder of the project, which synthesis copies or zips into the output folder. It is read at once. */
export class Asset extends Construct {
  /** Where the engine finds it, from any stack. It depends on the content alone, so it is the same on every machine. */
  readonly path: string;
  /** The base64 SHA-256 of the zip or the single file. For a copied folder, a digest of all its names and files. */
  readonly hash: string;
  /** The same in hex, which suits an object's key. */
  readonly hashHex: string;

  constructor(scope: Construct, id: string, props: AssetProps) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    checkProps(props, report);
    const { root } = this.node;
    const recipe = problemsOf(this).length === 0 ? read(this, props, site, report) : undefined;
    if (recipe) recipes.set(root, (recipes.get(root) ?? new Map<Asset, AssetRecipe>()).set(this, recipe));
    this.path = OUTDIR_FROM_STACK + (recipe?.record.path ?? 'unread-asset');
    this.hashHex = recipe?.record.sha256 ?? '';
    this.hash = Buffer.from(this.hashHex, 'hex').toString('base64');
  }
}

function read({ node }: Asset, props: AssetProps, site: CallSite, report: Report): AssetRecipe | undefined {
  const { path, zip = false, ignore = [] } = props;
  const { outdir } = node.root as { outdir?: string };
  const request: AssetRequest = { construct: node.path, path, zip, ignore: [...ignore], outdir };
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app with no asset loads no zip library.
  const { recipeFor } = require('./assets/recipe') as typeof import('./assets/recipe');
  return recipeFor(request, site.source, report);
}

function checkProps(props: AssetProps, report: Report): void {
  if (!checkOptions(props, ['path', 'zip', 'ignore'], 'the props of an Asset', report)) return;
  const { path, zip = false, ignore = [] }: { [Name in keyof AssetProps]: unknown } = props;
  const isText = (value: unknown): boolean => typeof value === 'string' && !embedsToken(value);
  if (!isText(path) || path === '') {
    report(
      "An asset's path must be a plain string: its files are read at synthesis, before any token has a value.",
      "Write it out, as in { path: 'handler' }. To choose by a token, make an Asset of each and choose among their paths.",
    );
  }
  if (typeof zip !== 'boolean') report("An asset's zip must be true or false.", 'Give a plain boolean.');
  if (!Array.isArray(ignore) || !ignore.every(isText))
    report("An asset's ignore must be an array of plain strings.", "Write it as { ignore: ['*.test.js'] }.");
}
