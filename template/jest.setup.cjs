// Brings .gen up to date before the tests. It starts an engine only if there is something to fetch.
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { bin } = require('stagecraft/package.json');

const synth = path.join(path.dirname(require.resolve('stagecraft/package.json')), bin.synth);

module.exports = () => {
  const { status } = spawnSync(process.execPath, [synth, 'get'], {
    cwd: __dirname,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (status !== 0)
    throw new Error('The tests need generated code, and `npx synth get` failed. See its message above.');
};
