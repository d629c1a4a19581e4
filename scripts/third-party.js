// Describes the packages that are bundled into dist/. npm does not install them for a user, so it knows nothing of them.
const fs = require('node:fs');
const path = require('node:path');
const { name, version } = require('../package.json');
const { packages: locked } = require('../package-lock.json');

/** Prettier lists the libraries that it has bundled in a file of notices. */
const LEGAL_FILE = /^(licen[cs]e|notice|third-party-notices)/i;

const nameOf = (folder) => folder.split('node_modules/').at(-1);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

function licencesOf(folder) {
  const files = fs.readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (files.length === 0) throw new Error(`${folder} is bundled, but has no licence file.`);
  const heading = `${nameOf(folder)} ${locked[folder].version} (${locked[folder].license})`;
  return [heading, ...files.map((file) => fs.readFileSync(path.join(folder, file), 'utf8'))].join('\n\n');
}

/** A project that depends on just these packages. `npm audit` and `npm sbom` read it with nothing installed. */
function projectOf(folders) {
  const names = new Set(folders.map(nameOf));
  const direct = folders.filter((folder) => folder === `node_modules/${nameOf(folder)}`);
  const root = {
    name: `${name}-bundled`,
    version,
    dependencies: Object.fromEntries(direct.map((folder) => [nameOf(folder), locked[folder].version])),
  };
  const entries = folders.map((folder) => {
    const { version, integrity, license, dependencies = {} } = locked[folder];
    const bundled = Object.entries(dependencies).filter(([dependency]) => names.has(dependency));
    return [folder, { version, integrity, license, dependencies: Object.fromEntries(bundled) }];
  });
  const packages = { '': root, ...Object.fromEntries(entries) };
  return { root, lock: { name: root.name, version, lockfileVersion: 3, requires: true, packages } };
}

/** The text of each file, by its path in dist/. `metafiles` are esbuild's. */
module.exports = function thirdPartyFiles(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const found = inputs.flatMap((file) => /node_modules\/(.*\/node_modules\/)?(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const folders = [...new Set(found)].sort();
  const { root, lock } = projectOf(folders);
  return {
    'THIRD-PARTY-LICENSES': folders.map(licencesOf).join('\n\n'),
    'bundled/package.json': json({ ...root, private: true }),
    'bundled/package-lock.json': json(lock),
  };
};
