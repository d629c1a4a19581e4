/** In the output folder, beside the manifest. It is there only while the app has assets. */
export const ASSET_LIST_FILE = 'assets.json';
export const ASSET_FOLDER = 'assets';
/** From any stack's folder to the output folder, whatever that is called and wherever it is. */
export const OUTDIR_FROM_STACK = '../../';
/** Set by the command line when it applies a saved round. It names a private file with that round's asset records. */
export const PLANNED_ASSETS_VARIABLE = 'STAGECRAFT_PLANNED_ASSETS';

export interface AssetFile {
  /** From the output folder, with forward slashes. */
  readonly path: string;
  /** Of its bytes, in hex. */
  readonly sha256: string;
  readonly size: number;
  readonly executable: boolean;
}

/** What the output folder and a saved round say of one `Asset`. */
export interface AssetRecord {
  readonly construct: string;
  /** From the project's folder. */
  readonly source: string;
  readonly ignore: readonly string[];
  /** Of the names, run bits and bytes of its source. Its path holds this, so one path never has two contents. */
  readonly id: string;
  /** Of the file or the folder, from the output folder. */
  readonly path: string;
  /** In hex: of the bytes of a zip or a single file. A folder's is its id. */
  readonly sha256: string;
  readonly files: readonly AssetFile[];
}

export interface SourceFile extends Omit<AssetFile, 'path'> {
  /** Inside the asset, with forward slashes. */
  readonly name: string;
  /** Absolute. */
  readonly file: string;
}

/** An asset with what it takes to write it. Plain data, since the command line writes what the app has read. */
export interface AssetRecipe {
  readonly record: AssetRecord;
  /** The user's line. */
  readonly site: string | undefined;
  readonly zip: boolean;
  /** One for each file of the record, or all that its zip holds. Absent if a saved round brings the bytes. */
  readonly sources?: readonly SourceFile[];
}
