// What node_modules takes on disk after each install.
const path = require('node:path');
const { ownInstall, peer } = require('./installs');
const { atMost, bytesIn, spread } = require('./measure');

const megabytesIn = (project) => [bytesIn(path.join(project, 'node_modules'), ({ blocks }) => blocks * 512) / 2 ** 20];

module.exports = function size() {
  const ours = megabytesIn(ownInstall());
  return [
    { install: 'cdktf-cli, cdktf and ts-node', size: spread(megabytesIn(peer('cdktf')), ' MB'), target: '' },
    { install: 'stagecraft', size: spread(ours, ' MB'), target: atMost(ours, 60) },
  ];
};
