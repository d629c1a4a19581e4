import fs from 'node:fs';
import path from 'node:path';
import { readFile } from './file';
import { configurationFiles, OVERRIDE } from './folder';
import { LABEL_COUNTS, nested, reject, type Attribute, type SyntaxBlock } from './syntax';

/** What the files of one folder declare, with the override files merged in. */
export interface Declarations {
  readonly blocks: readonly SyntaxBlock[];
  readonly locals: readonly Attribute[];
}

/** Throws a `StagecraftError` at the first mistake. With `only`, it parses no file that cannot hold a block of that type. */
export function readDeclarations(directory: string, readsTofu: boolean, only?: string): Declarations {
  const named = new Map<string, SyntaxBlock>();
  const others: SyntaxBlock[] = [];
  const locals = new Map<string, Attribute>();
  for (const file of configurationFiles(directory, readsTofu)) {
    if (only !== undefined && !new RegExp(`\\b${only}\\b`).test(fs.readFileSync(file, 'latin1'))) continue;
    const isOverride = OVERRIDE.test(path.basename(file));
    const { attributes, blocks } = readFile(file, 'configuration');
    for (const { name, site } of attributes.values())
      reject(site, `The argument "${name}" is not inside a block.`, 'Move it into a block, or to a .tfvars file.');
    for (const block of blocks.filter(({ type }) => LABEL_COUNTS.has(type) && type === (only ?? type))) {
      checkLabels(block);
      if (block.type === 'locals')
        for (const local of block.attributes.values())
          declare(locals, `local.${local.name}`, local, isOverride, () => local);
      else if (block.labels.length === 0) others.push(block);
      else declare(named, nameOf(block), block, isOverride, (base) => merged(base, block));
    }
  }
  return { blocks: [...named.values(), ...others], locals: [...locals.values()] };
}

function declare<Item extends Attribute | SyntaxBlock>(
  declared: Map<string, Item>,
  name: string,
  item: Item,
  isOverride: boolean,
  merge: (base: Item) => Item,
): void {
  const base = declared.get(name);
  if (base && !isOverride)
    reject(item.site, `${name} is already declared at ${base.site.source}.`, 'Rename or remove one.');
  // Every provider has a default configuration, written or not.
  if (!base && isOverride && !/^provider "[^"]*"$/.test(name)) {
    const fix = 'Declare it in an ordinary file, or remove it here.';
    reject(item.site, `This override file changes ${name}, which no other file declares.`, fix);
  }
  declared.set(name, base ? merge(base) : item);
}

function checkLabels({ type, labels, site }: SyntaxBlock): void {
  const wanted = ['"type"', '"name"'].slice(2 - (LABEL_COUNTS.get(type) ?? 0));
  if (labels.length === wanted.length) return;
  const message = `This ${type} block has the wrong number of labels: ${labels.length}, not ${wanted.length}.`;
  reject(site, message, `Write it as ${[type, ...wanted].join(' ')} { ... }.`);
}

function nameOf({ type, labels, attributes }: SyntaxBlock): string {
  const alias = type === 'provider' ? attributes.get('alias')?.expr : undefined;
  const names = alias?.kind === 'literal' ? [...labels, String(alias.value)] : labels;
  return [type, ...names.map((name) => `"${name}"`)].join(' ');
}

const kindOf = ({ type, labels }: SyntaxBlock): string | undefined => (type === 'dynamic' ? labels[0] : type);

/** An argument replaces that of the same name, and nested blocks all those of their type. Only `lifecycle` is merged. */
function merged(base: SyntaxBlock, override: SyntaxBlock): SyntaxBlock {
  const replaced = new Set([...override.blocks.map(kindOf), ...override.attributes.keys()]);
  const [lifecycle] = nested(base, 'lifecycle');
  const blocks = override.blocks.map((block) =>
    block.type === 'lifecycle' ? merged(lifecycle ?? withoutEnabled(block), withoutEnabled(block)) : block,
  );
  return {
    ...base,
    attributes: new Map([
      ...[...base.attributes].filter(([name]) => !override.blocks.some((one) => kindOf(one) === name)),
      ...override.attributes,
    ]),
    blocks: [...base.blocks.filter((block) => !replaced.has(kindOf(block))), ...blocks],
  };
}

/** OpenTofu takes no notice of it in an override. */
const withoutEnabled = (lifecycle: SyntaxBlock): SyntaxBlock => ({
  ...lifecycle,
  attributes: new Map([...lifecycle.attributes].filter(([name]) => name !== 'enabled')),
});
