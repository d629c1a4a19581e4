// Starts `synth --watch` here and saves main.ts five times. Prints the seconds from each save to the end of its run.
const { spawn } = require('node:child_process');
const { on } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { setTimeout: sleep } = require('node:timers/promises');

const SAVES = 5;
const PAUSE_MS = 400;

async function main() {
  const watcher = spawn(process.execPath, [process.argv[2], '--watch'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const seconds = [];
  let savedAt;
  try {
    for await (const [line] of on(createInterface(watcher.stderr), 'line', { close: ['close'] })) {
      if (line === '' || line === 'main.ts changed.') continue;
      if (!line.startsWith('Watching for changes')) throw new Error(`synth --watch printed: ${line}`);
      if (savedAt && seconds.push((performance.now() - savedAt) / 1000) === SAVES) break;
      await sleep(PAUSE_MS);
      savedAt = performance.now();
      fs.appendFileSync('main.ts', `void ${Math.random()};\n`);
    }
  } finally {
    watcher.kill();
  }
  if (seconds.length < SAVES) throw new Error('synth --watch ended early.');
  console.log(JSON.stringify(seconds));
}

void main();
