// What node_modules takes on disk after each install.
const fs = require('node:fs');
const path = require('node:path');
const { ownInstall, peer } = require('./installs');
const { atMost, bytesIn, spread } = require('./measure');

const megabytesAt = (folder) => bytesIn(folder, ({ blocks }) => blocks * 512) / 2 ** 20;
const megabytesIn = (project) => [megabytesAt(path.join(project, 'node_modules'))];

module.exports = function size() {
  const ours = megabytesIn(ownInstall());
  // The start-up benchmark has filled the caches, if it ran.
  const caches = path.join(ownInstall(), 'node_modules/.cache');
  const fresh = [ours[0] - (fs.existsSync(caches) ? megabytesAt(caches) : 0)];
  return [
    { install: 'cdktf-cli, cdktf and ts-node', size: spread(megabytesIn(peer('cdktf')), ' MB'), target: '' },
    { install: 'stagecraft', size: spread(fresh, ' MB'), target: atMost(fresh, 60) },
    { install: 'the same with its caches', size: spread(ours, ' MB'), target: atMost(ours, 60) },
  ];
};
