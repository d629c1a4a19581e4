// Joins the declarations that tsc wrote into a few files, without the internal ones. Every check of an app reads them.
const path = require('node:path');
const { rollup } = require('rollup');
const { dts } = require('rollup-plugin-dts');

/** The plugin exports a class as a value even where the source exports only its type. */
const markingTypes = (valuesByEntry) => ({
  name: 'marking-types',
  renderChunk(code, { name, isEntry }) {
    if (!isEntry) return null;
    const values = valuesByEntry.get(name);
    const marked = (item) => (values.includes(item.split(' ').at(-1)) ? item : `type ${item}`);
    return code.replace(/(?<=^export \{ ).+?(?= \})/gm, (items) => items.split(', ').map(marked).join(', '));
  },
});

/** `valuesByEntry` has the names that each entry exports at run time. */
module.exports = async function bundleTypes(from, to, valuesByEntry) {
  const entries = [...valuesByEntry.keys()];
  const bundle = await rollup({
    input: Object.fromEntries(entries.map((entry) => [entry, path.resolve(from, `${entry}.d.ts`)])),
    external: (id) => !id.startsWith('.') && !path.isAbsolute(id),
    plugins: [dts(), markingTypes(valuesByEntry)],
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
