import fs from 'node:fs';
import path from 'node:path';
import { withoutKeys } from '../../lib/address/address';
import { mustRunEngine, scratchDirectory, type Engine } from '../support/engines';
import { synth, writeFiles, type Files } from '../support/project';

export const CASES = path.join(__dirname, 'cases');

/** Someone's own root, in the folder `infra` of a project with no cdk.json. */
export class Root {
  readonly parent = scratchDirectory();
  readonly directory = path.join(this.parent, 'infra');
  env: NodeJS.ProcessEnv = {};

  constructor(
    readonly engine: Engine,
    source: string | Files,
  ) {
    if (typeof source === 'string') this.copy(source);
    else this.write(source);
    const script = `#!/bin/sh\ncase "$1" in -chdir=*) echo "$2";; *) echo "$1";; esac >> '${this.parent}/calls'\nexec '${engine.path}' "$@"\n`;
    fs.writeFileSync(path.join(this.parent, 'engine'), script, { mode: 0o755 });
  }

  copy = (name: string) => fs.cpSync(path.join(CASES, name), this.directory, { recursive: true });
  write = (files: Files) => writeFiles(this.directory, files);

  run(command: string, ...args: string[]) {
    const approval =
      (command === 'deploy' && !args.includes('--plan')) || command === 'destroy' ? ['--auto-approve'] : [];
    return synth(
      this.parent,
      [command, '--dir', 'infra', '--engine', './engine', '--json', ...approval, ...args],
      this.env,
    );
  }

  /** Its document, and the engine's operations in the order in which they ended. */
  succeed(command: string, ...args: string[]) {
    const { status, stdout, stderr } = this.run(command, ...args);
    if (status !== 0) throw new Error(`synth ${command} failed.\n${stderr}`);
    const ended = [...stderr.matchAll(/: terraform_data\.(.+): (Creation|Modifications|Destruction) complete/g)];
    const operations = ended.map(([, name, action]) => ({ C: '+', M: '~', D: '-' })[action![0]!] + name!);
    return { ...JSON.parse(stdout), operations, stderr };
  }

  takeCalls() {
    const file = path.join(this.parent, 'calls');
    const calls = fs.readFileSync(file, 'utf8').trim().split('\n');
    fs.rmSync(file);
    return calls.filter((call) => call !== '-version');
  }

  observe() {
    const { values } = JSON.parse(mustRunEngine(this.engine, this.directory, ['show', '-json']));
    const resourcesIn = (module: any): any[] => [
      ...(module?.resources ?? []),
      ...(module?.child_modules ?? []).flatMap(resourcesIn),
    ];
    const instances: Record<string, number> = {};
    for (const { address, mode } of resourcesIn(values?.root_module)) {
      if (mode === 'managed') instances[withoutKeys(address)] = (instances[withoutKeys(address)] ?? 0) + 1;
    }
    return {
      instances,
      outputs: Object.fromEntries(Object.entries<any>(values?.outputs ?? {}).map(([name, { value }]) => [name, value])),
    };
  }
}
