import { createHash } from 'node:crypto';
import { blockOfAttribute, isWithin, joinKeys, keysIn, moduleOf, rootBlockOf, splitKeys } from '../../address/address';
import { withoutKeys } from '../../address/address';
import type { StateInstance } from '../../engine/plan-json';
import { quote } from '../../expr/syntax/quote';
import type { CountManifest, HoldManifest } from '../../manifest/manifest';

type Holdable = CountManifest & { readonly hold: HoldManifest };

/** An index or a key for each `count` and `forEach` from the outermost, as text. A `when` has none. */
type Path = readonly string[];

/** A shorter id, such as that of a `random_integer`, would be found in keys that have nothing to do with it. */
const SHORTEST_ID_INSIDE_A_KEY = 6;

/** The late counts of one stack that are held at the instances that they have in the state. */
export class Holds {
  private readonly held = new Map<Holdable, Map<string, Path>>();
  private readonly byBlock = new Map<string, StateInstance[]>();

  constructor(
    private readonly counts: readonly CountManifest[],
    state: readonly StateInstance[],
  ) {
    for (const instance of state) {
      const block = rootBlockOf(instance.address);
      this.byBlock.set(block, this.byBlock.get(block) ?? []);
      this.byBlock.get(block)?.push(instance);
    }
  }

  /** Holds these counts, and all that follow them: those would take a held table for the real one. */
  hold(paths: readonly string[]): boolean {
    const before = this.held.size;
    const all = new Set([...paths, ...this.followersOf(paths)]);
    for (const count of this.counts) {
      if (!isHoldable(count) || this.held.has(count) || !all.has(count.path)) continue;
      this.held.set(
        count,
        new Map(count.resources.flatMap((block) => this.pathsOf(block, count)).map((path) => [joinKeys(path), path])),
      );
    }
    return this.held.size > before;
  }

  /** For blocks that cannot be planned. One level at a time, since holding a count that is known hides its new keys. */
  holdAround(blocks: readonly string[]): boolean {
    const free = this.counts.filter((count) => isHoldable(count) && !this.held.has(count));
    return this.hold(
      blocks.flatMap((block) => free.findLast(({ resources }) => resources.includes(block))?.path ?? []),
    );
  }

  /** Lets go of one that the plan shows to be gone, so that it is deleted in its turn, unless a held table may be why. */
  drop(countPath: string, path: Path): boolean {
    if (this.misled().has(countPath)) return false;
    return [...this.held].some(([count, paths]) => count.path === countPath && paths.delete(joinKeys(path)));
  }

  /** The counts that are worked out from a held table, and cannot be held themselves. */
  unprotected(): CountManifest[] {
    const misled = this.misled();
    return this.counts.filter((count) => misled.has(count.path) && !isHoldable(count));
  }

  /**
   * An instance keyed by the id of a deleted object shows no change, and so would outlive it. Dropping a key destroys
   * its instance, so one that does not show the id stays held.
   */
  dropKeysMadeFrom(deleted: readonly string[]): boolean {
    let dropped = false;
    const doomed = new Set(deleted);
    for (const [count, paths] of this.held) {
      if (count.kind !== 'forEach') continue;
      const used = new Set(count.resources.flatMap((block) => this.instancesOf(block).flatMap((one) => one.dependsOn)));
      const deciding = this.deciding(count);
      const awaited = new Set(deciding.map(blockOfAttribute));
      const ids = [...new Set([...used, ...awaited])].flatMap((block) =>
        this.instancesOf(block).flatMap(({ address, values }) =>
          [values.id, values.arn]
            .filter((id) => typeof id === 'string')
            .filter((id) => awaited.has(block) || id.length >= SHORTEST_ID_INSIDE_A_KEY)
            .map((id) => ({ spellings: spellingsOf(id), isDoomed: doomed.has(address) })),
        ),
      );
      const mayBeCut = deciding.some((label) => label.endsWith('.id'));
      const [going, staying] = [true, false].map((isDoomed) =>
        ids.filter((id) => id.isDoomed === isDoomed).flatMap((id) => id.spellings),
      );
      for (const [id, path] of paths) {
        const key = (path.at(-1) ?? '').toLowerCase();
        const shown = (spellings: readonly string[] = []): string[] =>
          spellings.flatMap((spelling) => partShown(key, spelling, mayBeCut) ?? []);
        // A key that shows the id `server-10` only seems to show the id `server-1`.
        const isGone = shown(going).some((part) => !shown(staying).some((other) => other.includes(part)));
        if (isGone) dropped = paths.delete(id) || dropped;
      }
    }
    return dropped;
  }

  /** The text of an override file that puts the held tables in the place of the real ones. */
  override(): string {
    const locals = [...this.held].map(([count, paths]) => {
      const table = this.heldTable(count, [...paths.values()]);
      return [count.hold.table, `\${${count.guard ? `[${table}, ${count.guard}.id][0]` : table}}`];
    });
    return JSON.stringify({ locals: Object.fromEntries(locals) as object });
  }

  private misled(): Set<string> {
    return this.followersOf([...this.held.keys()].map(({ path }) => path));
  }

  private followersOf(paths: readonly string[]): Set<string> {
    const reached = new Set(paths);
    const followers = new Set<string>();
    for (const path of reached) {
      for (const count of this.counts.filter(({ follows }) => follows?.includes(path))) {
        followers.add(count.path);
        reached.add(count.path);
      }
    }
    return followers;
  }

  private instancesOf(block: string): StateInstance[] {
    const all = this.byBlock.get(rootBlockOf(block)) ?? [];
    return moduleOf(block) ? all.filter(({ address }) => isWithin(withoutKeys(address), block)) : all;
  }

  /** What it waits for, and what those wait for in turn: its keys may be theirs. */
  private deciding({ waitsFor }: CountManifest): string[] {
    const labels = new Set(waitsFor);
    for (const label of labels) {
      const around = this.counts.filter(({ resources }) => resources.includes(blockOfAttribute(label)));
      for (const outer of around)
        if (outer.known === 'apply') for (const earlier of outer.waitsFor) labels.add(earlier);
    }
    return [...labels];
  }

  /** The repeats from the outermost to this one. */
  private chainOf({ path }: Pick<CountManifest, 'path'>): CountManifest[] {
    return this.counts.filter((outer) => path === outer.path || path.startsWith(`${outer.path}/`));
  }

  private pathsOf(block: string, count: CountManifest): Path[] {
    const levels = this.counts.filter((level) => level.kind !== 'when' && level.resources.includes(block)).length;
    const own = this.chainOf(count).filter((level) => level.kind !== 'when').length;
    return this.instancesOf(block).flatMap((instance) => {
      const key = keyOf(instance);
      const path = levels === 0 ? [] : levels === 1 ? [String(key)] : splitKeys(String(key));
      // An instance left from when the block was repeated in another way belongs to no key, and is deleted.
      const fits =
        key !== undefined && path.length === levels && (count.kind !== 'count' || /^\d+$/.test(path[own - 1] ?? ''));
      return fits ? [path.slice(0, own)] : [];
    });
  }

  /** The enclosing levels come from the real table, so that an outer key that is gone takes its inner instances with it. */
  private heldTable(count: Holdable, paths: readonly Path[]): string {
    const outer = this.chainOf(count).slice(0, -1);
    const byParent = new Map<string, string[]>();
    for (const path of paths) {
      const parent = joinKeys(count.kind === 'when' ? path : path.slice(0, -1));
      byParent.set(parent, [...(byParent.get(parent) ?? []), path.at(-1) ?? '']);
    }
    const real = outer.length === 0 ? `local.${count.hold.wanted}` : `v${outer.length - 1}`;
    const extentOf = (keys: readonly string[]): string => {
      if (count.kind === 'forEach') return `[${keys.map(quote).join(', ')}]`;
      return String(
        count.kind === 'when'
          ? Math.min(keys.length, 1)
          : keys.reduce((most, key) => Math.max(most, Number(key) + 1), 0),
      );
    };
    const parentKeys = outer.flatMap((level, at) =>
      level.kind === 'when' ? [] : `replace(replace(k${at}, "%", "%25"), "/", "%2F")`,
    );
    const present = `{${[...byParent].map(([parent, keys]) => `${quote(parent)} = ${extentOf(keys)}`).join(', ')}}`;
    const extent = `lookup(${present}, join("/", [${parentKeys.join(', ')}]), ${extentOf([])})`;
    const value = this.itemsAreKeys(count, paths) ? 'key' : `lookup(${real}, key, null)`;
    const leaf = count.kind === 'forEach' ? `{for key in ${extent} : key => ${value}}` : extent;
    const table = outer.reduceRight((inner, level, at) => {
      const head = `for k${at}, v${at} in ${at === 0 ? `local.${count.hold.wanted}` : `v${at - 1}`} :`;
      return level.kind === 'forEach' ? `{${head} k${at} => ${inner}}` : `[${head} ${inner}]`;
    }, leaf);
    // The engine must still order the instances after what they wait for.
    return `[${table}, local.${count.hold.wanted}][0]`;
  }

  /** Then a held instance's value is known too, and an argument made from it does not replace the instance. */
  private itemsAreKeys(count: Holdable, paths: readonly Path[]): boolean {
    const { hold } = count;
    if (hold.items !== 'either') return hold.items === 'keys';
    const listed = new Set<unknown>();
    const fields = new Set<string>();
    const visit = (value: unknown): void => {
      if (typeof value !== 'object' || value === null) return;
      for (const [name, member] of Object.entries(value)) {
        if (Array.isArray(value)) listed.add(member);
        else fields.add(name);
        visit(member);
      }
    };
    for (const label of this.deciding(count))
      for (const { values } of this.instancesOf(blockOfAttribute(label)))
        visit(decoded(values[label.split('.').at(-1) ?? '']));
    return paths.every((path) => listed.has(path.at(-1)) && !fields.has(path.at(-1) ?? ''));
  }
}

const isHoldable = (count: CountManifest): count is Holdable => count.hold !== undefined;

function spellingsOf(id: string): string[] {
  return [id.toLowerCase(), ...['md5', 'sha1', 'sha256'].map((hash) => createHash(hash).update(id).digest('hex'))];
}

/** The whole id if the key holds it, or its start if the key is cut from it. */
function partShown(key: string, id: string, mayBeCut: boolean): string | undefined {
  if (id.length < SHORTEST_ID_INSIDE_A_KEY ? key === id : key.includes(id)) return id;
  return mayBeCut && key.length >= SHORTEST_ID_INSIDE_A_KEY && id.startsWith(key) ? key : undefined;
}

function keyOf({ address, key }: StateInstance): string | number | undefined {
  const call = address.startsWith('module.') && rootBlockOf(address);
  return keysIn(address).find(({ block }) => block === call)?.key ?? key;
}

function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
