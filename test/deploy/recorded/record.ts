// `npx tsx test/deploy/recorded/record.ts` records what OpenTofu answers to the policy in each scenario.
import fs from 'node:fs';
import path from 'node:path';
import { Loop } from '../../../lib/deploy/runner/loop';
import { configurationOf } from '../../../lib/deploy/workspace/configuration';
import { findEngine } from '../../../lib/engine/engine';
import { EngineRoot } from '../../../lib/engine/root';
import { scratchDirectory } from '../../support/engines';
import { writeFiles } from '../../support/project';
import { SCENARIOS, unitIn } from './scenarios';

async function deploy(directory: string, version: number) {
  const scratch = scratchDirectory();
  const root = new EngineRoot({
    engine: await findEngine('tofu', directory),
    directory,
    scratch,
    planArgs: [`-var=v=${version}`],
  });
  await root.init();
  const rounds: { exchanges: object[]; report?: object }[] = [];
  const loop = new Loop(root, {
    configuration: () => configurationOf(unitIn(directory), { vars: {}, varFiles: [] }, ['-var']),
    onAnswer: (question, answer) => {
      if (question.kind !== 'configuration')
        rounds.at(-1)!.exchanges.push({
          kind: question.kind,
          request: 'request' in question ? question.request : undefined,
          answer,
        });
    },
  });
  for (let kind; kind !== 'full';) {
    rounds.push({ exchanges: [] });
    const round = (await loop.next())!;
    rounds.at(-1)!.report = { completed: (await loop.apply(round)).completed };
    kind = round.kind;
  }
  // Text for people, and the paths of this machine, are not kept.
  const scrubbed: Record<string, string> = { text: '', prefix: '/shadow' };
  return JSON.stringify(rounds, (name, value) =>
    name === 'file' && value?.startsWith(scratch) ? path.basename(value) : (scrubbed[name] ?? value),
  );
}

async function record() {
  for (const [name, files] of Object.entries(SCENARIOS)) {
    const directory = writeFiles(scratchDirectory(), files);
    await deploy(directory, 1);
    fs.writeFileSync(path.join(__dirname, `${name}.json`), `${await deploy(directory, 2)}\n`);
  }
}

void record();
