// Keeps V8's compiled code between runs, since compiling takes longer than synthesizing a small app. Node 20 has no
// such cache, and the libraries that add one save the code before it has run, when V8 has compiled almost none of it.
import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import Module, { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { dir as findFolderUp } from 'empathic/find';

const OWN_FOLDER = path.dirname(__dirname) + path.sep;
/** CommonJS that never calls `import()`, as a cached script must be. The packages installed inside these may be neither. */
const CACHED_PACKAGES = /[/\\]node_modules[/\\](?:@?ts-morph|constructs|reflect-metadata)[/\\](?!.*node_modules)/;
const CHECKSUM_BYTES = 4;

interface Compiled {
  readonly script: Script;
  readonly sourceChecksum: number;
}

type Wrapper = (exports: unknown, load: unknown, module: Module, file: string, folder: string) => void;

const { cache: loadedModules } = createRequire(__filename);
/** Beside the package and never in a shared folder, since whoever can write the cache can run code. */
const modulesFolder = findFolderUp('node_modules', { cwd: __dirname });
const compiled = new Map<string, Compiled>();
let isStale = false;

/** Like `require` of an absolute path. What the file requires of this package, now or later, is cached too. */
export function requireCached(file: string): unknown {
  const known = loadedModules[file];
  if (known) return known.exports;

  const script = compile(file);
  if (!script) return createRequire(file)(file);

  const module = Object.assign(new Module(file), { filename: file });
  const wrapper = script.runInThisContext() as Wrapper;
  loadedModules[file] = module;
  try {
    wrapper.call(module.exports, module.exports, requireFrom(file), module, file, path.dirname(file));
  } catch (thrown) {
    Reflect.deleteProperty(loadedModules, file);
    throw thrown;
  }
  module.loaded = true;
  return module.exports;
}

function requireFrom(parent: string): (id: string) => unknown {
  const plain = createRequire(parent);
  const load = (id: string): unknown => {
    if (isBuiltin(id)) return plain(id);
    // The bundles name each other in full, so Node's search is not needed.
    const file = parent.startsWith(OWN_FOLDER) && id.startsWith('.') ? path.join(parent, '..', id) : plain.resolve(id);
    const isCached = file.endsWith('.js') && (file.startsWith(OWN_FOLDER) || CACHED_PACKAGES.test(file));
    return isCached ? requireCached(file) : plain(id);
  };
  return Object.assign(load, plain);
}

/** Undefined if the file is no script: a later release of a dependency may be an ES module. */
function compile(file: string): Script | undefined {
  const source = fs.readFileSync(file);
  const sourceChecksum = crc32(source);
  const cachedData = readCode(file, sourceChecksum);
  // The compiler is 9 MB of ASCII, which is read several times faster as Latin-1.
  const text = source.toString(isAscii(source) ? 'latin1' : 'utf8');
  let script: Script;
  try {
    script = new Script(Module.wrap(text), { filename: file, cachedData });
  } catch {
    return undefined;
  }
  compiled.set(file, { script, sourceChecksum });
  if (!isStale && (!cachedData || script.cachedDataRejected)) {
    isStale = true;
    process.once('exit', saveAll);
  }
  return script;
}

/** V8 compares neither the source nor a checksum, and would run damaged code. */
function readCode(file: string, sourceChecksum: number): Buffer | undefined {
  try {
    const saved = fs.readFileSync(cacheFileOf(file));
    const code = saved.subarray(CHECKSUM_BYTES);
    return saved.readUInt32LE() === crc32(code, sourceChecksum) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** A file with no cache means new work, which has also compiled more of the files that had one. */
function saveAll(): void {
  try {
    for (const [file, { script, sourceChecksum }] of compiled) {
      const target = cacheFileOf(file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.accessSync(path.dirname(target), fs.constants.W_OK);
      const code = script.createCachedData();
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUInt32LE(crc32(code, sourceChecksum));
      fs.writeFileSync(target, Buffer.concat([checksum, code]));
    }
  } catch {
    // With no cache, the next run is only slower.
  }
}

/** The saved code holds the file's path, and suits one version of Node. */
function cacheFileOf(file: string): string {
  if (!modulesFolder) throw new Error('The package is not in a node_modules folder.');
  const key = crc32(`${file} ${process.version} ${process.arch}`).toString(16);
  return path.join(modulesFolder, '.cache/stagecraft/code', `${path.basename(file, '.js')}-${key}`);
}
