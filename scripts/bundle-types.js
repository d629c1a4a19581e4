// Joins the declarations that tsc wrote into a few files, without the internal ones. Every check of an app reads them.
const path = require('node:path');
const { rollup } = require('rollup');
const { dts } = require('rollup-plugin-dts');

module.exports = async function bundleTypes(from, to, entries) {
  const bundle = await rollup({
    input: Object.fromEntries(entries.map((entry) => [entry, path.resolve(from, `${entry}.d.ts`)])),
    external: (id) => !id.startsWith('.') && !path.isAbsolute(id),
    plugins: [dts()],
  });
  await bundle.write({
    dir: to,
    entryFileNames: '[name].d.ts',
    chunkFileNames: 'types/[name].ts',
    minifyInternalExports: false,
    // Importing the package adds these functions to the global `Reflect`.
    banner: ({ name }) => (name === 'index' ? "import 'reflect-metadata';" : ''),
  });
};
