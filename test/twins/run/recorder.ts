import fs from 'node:fs';
import path from 'node:path';
import { readOrEmpty, shellWord } from './process';
import type { Apply } from './recording';

const CALL = '@@ engine ';
const ROUND = '@@ round ';

/**
 * A script to give as `--engine`. It passes every call on to the real engine, and keeps the events of each apply and the
 * state after it. It notes the calls in the log that `synth` prints to, which shows what was said before each round.
 */
export class Recorder {
  readonly script: string;
  readonly log: string;
  private readonly records: string;

  constructor(directory: string, engine: string, stateFile: string) {
    this.script = path.join(directory, 'engine');
    this.records = path.join(directory, 'records');
    this.log = path.join(this.records, 'log');
    const text = `#!/bin/sh
records=${shellWord(this.records)}
printf '%s\\n' "${CALL}$*" >> "$records/log"
stop() { echo 'The test has stopped the engine.' >&2; : > "$records/stopped"; exit 1; }
[ -e "$records/stopped" ] && stop
for word; do case $word in -*) ;; *) break ;; esac; done
[ "$word" = apply ] || exec ${shellWord(engine)} "$@"

round=0
while [ -e "$records/$round.events" ]; do round=$((round + 1)); done
[ -e "$records/stop-$round" ] && stop
echo "${ROUND}$round" >> "$records/log"
{ ${shellWord(engine)} "$@"; echo $? > "$records/status"; } | tee "$records/$round.events"
cp ${shellWord(stateFile)} "$records/$round.tfstate" 2> /dev/null
read -r status < "$records/status"
exit "$status"
`;
    fs.writeFileSync(this.script, text, { mode: 0o755 });
  }

  reset() {
    fs.rmSync(this.records, { recursive: true, force: true });
    fs.mkdirSync(this.records);
  }

  /** After so many applies, the next fails before it starts, and so does every call after that. */
  stopAfter(rounds: number) {
    fs.writeFileSync(path.join(this.records, `stop-${rounds}`), '');
  }

  /** Lets the engine run again. Returns whether it had been stopped. */
  resume() {
    const marks = fs.readdirSync(this.records).filter((name) => name.startsWith('stop'));
    for (const name of marks) fs.rmSync(path.join(this.records, name));
    return marks.includes('stopped');
  }

  read() {
    const log = readOrEmpty(this.log);
    const applies = [...log.matchAll(new RegExp(`${ROUND}(\\d+)`, 'g'))].map(({ 1: round, index }): Apply => ({
      events: readOrEmpty(path.join(this.records, `${round}.events`)),
      state: readOrEmpty(path.join(this.records, `${round}.tfstate`)),
      saidBefore: log.slice(0, index),
    }));
    return { log, applies, calls: log.split(CALL).length - 1 };
  }
}
