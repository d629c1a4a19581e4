// Bundles lib/ for dist/. Node takes longer to find and open 200 files than a small app takes to synthesize.
const fs = require('node:fs');
const path = require('node:path');
const { build, transform } = require('esbuild');
const { dependencies } = require('../package.json');
const thirdPartyFiles = require('./third-party');

const PACKAGE_ENTRIES = ['index', 'testing/index', 'testing/jest'];
/** Each becomes one folder of dist/, so a path from `__dirname` means what it does in a folder of lib/. */
const FOLDERS = {
  library: PACKAGE_ENTRIES,
  cli: ['cli/main', 'cli/app/preload', 'cli/app/preload-library'],
};

const sourceOf = (entry) => path.resolve('lib', `${entry}.ts`);
const nameOf = (file) =>
  path
    .relative('lib', file)
    .replace(/^cli.(app.)?|\.ts$/g, '')
    .replaceAll(path.sep, '-');

/** A file that the source loads on demand, with `require`, stays a file of its own. */
const onDemand = (entries) => ({
  name: 'on-demand',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, resolveDir, path: wanted }) => {
      const file = path.resolve(resolveDir, `${wanted}.ts`);
      if (kind !== 'require-call' || !file.startsWith(path.resolve('lib')) || !fs.existsSync(file)) return undefined;
      entries.add(file);
      return { path: `./${nameOf(file)}.js`, external: true };
    });
  },
});

/** Calls within one output file are the quickest, so these lines keep the library in one, and out of closures. */
const inOnePiece = (entries) => ({
  name: 'in-one-piece',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      // esbuild takes a file with no export for CommonJS, and wraps all that it imports.
      const lines = [fs.readFileSync(file, 'utf8'), 'export {};'];
      // It puts files together only if the same entries reach them, and each file that is loaded on demand is an entry.
      const index = sourceOf('index');
      if (entries.has(index) && entries.has(file) && file !== index) lines.push(`import ${JSON.stringify(index)};`);
      return { contents: lines.join('\n'), loader: 'ts' };
    });
  },
});

/** esbuild shares code between files only as ES modules, which jest cannot load. So they are converted afterwards. */
async function bundleFolder(folder, entries) {
  const known = entries.size;
  const { outputFiles, metafile } = await build({
    entryPoints: [...entries].map((file) => ({ in: file, out: nameOf(file) })),
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // The small libraries that every run needs, and those that come only as ES modules, are devDependencies, and so are bundled.
    external: [...Object.keys(dependencies), '@jest/globals'],
    mainFields: ['module', 'main'],
    plugins: [onDemand(entries), inOnePiece(entries)],
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  if (entries.size > known) return bundleFolder(folder, entries);
  for (const { path: file, text } of outputFiles) {
    const { code } = await transform(text, { format: 'cjs', target: 'node20', banner: '"use strict";' });
    write(file, code);
  }
  return metafile;
}

/** Plain assignments, which are what Node looks for when an ES module imports a name. */
function entryText(entry, metafile) {
  const { exports } = Object.values(metafile.outputs).find(({ entryPoint }) => entryPoint === `lib/${entry}.ts`);
  const up = '../'.repeat(entry.split('/').length - 1) || './';
  return [
    "'use strict';",
    "Object.defineProperty(exports, '__esModule', { value: true });",
    `const entry = require('${up}library/${nameOf(sourceOf(entry))}.js');`,
    ...exports.map((name) => `exports.${name} = entry.${name};`),
    '',
  ].join('\n');
}

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

module.exports = async function bundle(outdir) {
  const [library, cli] = await Promise.all(
    Object.entries(FOLDERS).map(([folder, entries]) =>
      bundleFolder(path.join(outdir, folder), new Set(entries.map(sourceOf))),
    ),
  );
  for (const entry of PACKAGE_ENTRIES) write(path.join(outdir, `${entry}.js`), entryText(entry, library));
  for (const [file, text] of Object.entries(thirdPartyFiles([library, cli]))) write(path.join(outdir, file), text);
};
