import { satisfies } from '../program/constraints';
import { NoSuchRelease, type ProviderRelease } from './fetch';
import type { ProviderJson } from './schema';
import type { ProviderSetting } from './settings';

/** One spelling for all the ways to write a provider's source. */
export function canonicalSource(source: string): string {
  const short = source.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\//, '');
  return short.includes('/') ? short : `hashicorp/${short}`;
}

/** The schemas of one run. A provider is fetched again only for a module that rules out the release at hand. */
export class Schemas {
  private readonly fetches = new Map<string, Map<string | undefined, Promise<ProviderRelease>>>();

  constructor(
    private readonly listed: readonly ProviderSetting[],
    private readonly fetch: (setting: ProviderSetting) => Promise<ProviderRelease>,
  ) {}

  /** The entries of `cdk.json` for a provider. A stack that has their classes runs its modules with that release. */
  listedFor(source: string): ProviderSetting[] {
    return this.listed.filter((setting) => canonicalSource(setting.source) === canonicalSource(source));
  }

  async ofListed(setting: ProviderSetting): Promise<ProviderJson> {
    return (await this.release(setting)).schema;
  }

  /** Throws a `StagecraftError` if the schema cannot be had. */
  async ofRequired(source: string, version: string | undefined, place: string): Promise<ProviderJson> {
    const earlier = [...this.fetchesOf(source).values()].map((release) => () => release);
    for (const candidate of [...this.listedFor(source).map((setting) => () => this.release(setting)), ...earlier]) {
      const release = await candidate().catch((thrown: unknown) => {
        // Only another constraint could do better than a fetch that has failed.
        if (thrown instanceof NoSuchRelease) return undefined;
        throw thrown;
      });
      if (release && (!version || !release.version || satisfies(release.version, version))) return release.schema;
    }
    const name = source.slice(source.lastIndexOf('/') + 1).toLowerCase();
    return (await this.release({ name, source, version, types: undefined, place })).schema;
  }

  private release(setting: ProviderSetting): Promise<ProviderRelease> {
    const fetches = this.fetchesOf(setting.source);
    const release = fetches.get(setting.version) ?? this.fetch(setting);
    fetches.set(setting.version, release);
    return release;
  }

  private fetchesOf(source: string): Map<string | undefined, Promise<ProviderRelease>> {
    const key = canonicalSource(source);
    const fetches = this.fetches.get(key) ?? new Map<string | undefined, Promise<ProviderRelease>>();
    this.fetches.set(key, fetches);
    return fetches;
  }
}
