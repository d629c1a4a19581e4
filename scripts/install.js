// Installs the locked dependencies unless they are there, so that `npm start` and `npm test` work in a fresh clone.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

process.chdir(path.dirname(__dirname));

const packagesIn = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {});
const installed = packagesIn('node_modules/.package-lock.json');
const isMissing = ([folder, { version, optional }]) => folder && !optional && installed[folder]?.version !== version;

if (Object.entries(packagesIn('package-lock.json')).some(isMissing)) {
  const command = 'npm install --no-save --include=dev --no-audit --no-fund --loglevel=error';
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
