// Bundles lib/ for dist/. Node takes longer to find and open 200 files than a small app takes to synthesize.
const fs = require('node:fs');
const { isBuiltin } = require('node:module');
const path = require('node:path');
const { build } = require('esbuild');
const { rollup } = require('rollup');
const { dependencies } = require('../package.json');
const bundleTypes = require('./bundle-types');
const thirdPartyFiles = require('./third-party');

const PACKAGE_ENTRIES = ['index', 'testing/index', 'testing/jest'];
/** Each becomes one folder of dist/, so a path from `__dirname` means what it does in a folder of lib/. */
const FOLDERS = {
  library: PACKAGE_ENTRIES,
  cli: ['cli/start'],
};
/** Node loads these itself, before the code cache works. They share no file, or that file would miss the cache. */
const LAUNCHERS = ['cli/main', 'cli/app/preload', 'cli/app/preload-library', 'cli/app/preload-tsx'];
/** By entry, the file that imports all that every run needs. */
const HUBS = { index: 'index', 'cli/start': 'cli/program' };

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

/** Calls within one output file are the quickest, so these lines keep what every run needs in one, and out of closures. */
const inOnePiece = (entries) => ({
  name: 'in-one-piece',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      // esbuild takes a file with no export for CommonJS, and wraps all that it imports.
      const lines = [fs.readFileSync(file, 'utf8'), 'export {};'];
      // It puts files together only if the same entries reach them, and each file that is loaded on demand is an entry.
      for (const [entry, hub] of Object.entries(HUBS).map((names) => names.map(sourceOf)))
        if (entries.has(entry) && entries.has(file) && file !== hub) lines.push(`import ${JSON.stringify(hub)};`);
      return { contents: lines.join('\n'), loader: 'ts' };
    });
  },
});

/** esbuild shares code between files only as ES modules, which jest cannot load. So they are converted afterwards. */
async function bundleFolder(folder, entries, wrap) {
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
  if (entries.size > known) return bundleFolder(folder, entries, wrap);
  for (const { path: file, text } of outputFiles) write(file, wrap(await asCommonJs(text)));
  return metafile;
}

/** Rollup exports plain properties. esbuild would put two getters on every call from one file to another. */
async function asCommonJs(text) {
  const converted = await rollup({
    input: 'file',
    plugins: [
      { name: 'one-file', resolveId: (id, importer) => ({ id, external: Boolean(importer) }), load: () => text },
    ],
    treeshake: false,
    // esbuild leaves imports that its own tree shaking has made needless.
    onwarn: (warning, report) => warning.code === 'UNUSED_EXTERNAL_IMPORT' || report(warning),
  });
  const interop = (id) => (isBuiltin(id) ? 'default' : 'auto');
  const { output } = await converted.generate({ format: 'cjs', exports: 'named', esModule: true, interop });
  return output[0].code;
}

/** For library-loader.js. The brackets tell V8 to compile the function at once, and so parse it only once. */
const asFactory = (code) => `module.exports = (function (exports, require) {${code}});\n`;

const exportsOf = (entry, { outputs }) =>
  Object.values(outputs).find(({ entryPoint }) => entryPoint === `lib/${entry}.ts`).exports;

/** Plain assignments, which are what Node looks for when an ES module imports a name. */
function entryText(entry, metafile) {
  const up = '../'.repeat(entry.split('/').length - 1) || './';
  return [
    "'use strict';",
    "Object.defineProperty(exports, '__esModule', { value: true });",
    `const entry = require('${up}library/loader.js')('./${nameOf(sourceOf(entry))}.js');`,
    ...exportsOf(entry, metafile).map((name) => `exports.${name} = entry.${name};`),
    '',
  ].join('\n');
}

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

module.exports = async function bundle(outdir, declarations) {
  const bundles = [...Object.entries(FOLDERS), ...LAUNCHERS.map((entry) => ['cli', [entry]])];
  const metafiles = await Promise.all(
    bundles.map(([folder, entries]) =>
      bundleFolder(
        path.join(outdir, folder),
        new Set(entries.map(sourceOf)),
        folder === 'library' ? asFactory : String,
      ),
    ),
  );
  const [library] = metafiles;
  await bundleTypes(declarations, outdir, new Map(PACKAGE_ENTRIES.map((entry) => [entry, exportsOf(entry, library)])));
  fs.copyFileSync(require.resolve('./library-loader'), path.join(outdir, 'library/loader.js'));
  for (const entry of PACKAGE_ENTRIES) write(path.join(outdir, `${entry}.js`), entryText(entry, library));
  for (const [file, text] of Object.entries(thirdPartyFiles(metafiles))) write(path.join(outdir, file), text);
};
