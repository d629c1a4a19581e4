// The peers, each in a folder of its own under peers/, and this package as a user installs it.
const fs = require('node:fs');
const path = require('node:path');
const once = require('lodash/once');
const { REPOSITORY, run, scratch } = require('./measure');

/** With the user's own environment, whose certificates a registry may need. */
const npm = (cwd, ...args) => run(['npm', ...args], { cwd, env: process.env }).stdout.trim();
const INSTALL = ['install', '--no-audit', '--no-fund', '--no-save'];

function peer(name) {
  const folder = path.join(__dirname, 'peers', name);
  if (!fs.existsSync(path.join(folder, 'node_modules/.package-lock.json'))) {
    console.error(`Installing the peers of bench/peers/${name}.`);
    npm(folder, ...INSTALL);
  }
  return folder;
}

const ownInstall = once(() => {
  const folder = scratch({ 'package.json': '{ "private": true }' });
  const tarball = npm(folder, 'pack', '--silent', REPOSITORY);
  npm(folder, ...INSTALL, path.join(folder, tarball));
  return folder;
});

module.exports = { ownInstall, peer };
