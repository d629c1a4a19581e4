import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY, SYNTH, writeFiles } from '../../support/project';
import type { Start } from '../judge/compare';
import type { Step } from '../model/series';
import { printProgram, stateFileOf } from '../print/print';
import { shellWord } from '../run/process';
import type { Comparison } from '../run/steps';
import { describeComparison } from './describe';

interface Kept {
  engine: string;
  step: Step;
  start: Start;
}

/** Leaves a comparison as a folder: both configurations with the state before, both logs, and a script for the deploy. */
export function keep(folder: string, comparison: Comparison, engine: string) {
  const { step, program, start, twin, staged } = comparison;
  const stateAs = (name: string) => (start.state ? { [name]: start.state } : {});
  fs.rmSync(folder, { recursive: true, force: true });
  writeFiles(path.join(folder, 'project'), { ...printProgram(program), ...stateAs(stateFileOf(program)) });
  writeFiles(path.join(folder, 'twin'), { ...twin.files, ...stateAs('terraform.tfstate') });

  const script = [
    '#!/bin/sh',
    '# Deploys a copy of project/. For the whole comparison, with any stop: npm run test:twins -- --replay <this folder>',
    'copy=$(mktemp -d) && cp -R "$(dirname "$0")/project/." "$copy" && cd "$copy" && pwd || exit 2',
    `mkdir node_modules && ln -s ${shellWord(REPOSITORY)} node_modules/stagecraft`,
    ...(staged?.commands ?? []).map((args) => ['node', SYNTH, ...args, '--engine', engine].map(shellWord).join(' ')),
  ];
  writeFiles(folder, {
    'case.json': JSON.stringify({ engine, step, start } satisfies Kept),
    'report.txt': `${describeComparison(comparison)}\n`,
    'staged.log': `${staged?.log ?? ''}${staged?.pending ? `@@ still pending\n${staged.pending}` : ''}`,
    'twin.log': twin.log,
    'run.sh': `${script.join('\n')}\n`,
  });
  fs.chmodSync(path.join(folder, 'run.sh'), 0o755);
}

export function readKept(folder: string): Kept {
  return JSON.parse(fs.readFileSync(path.join(folder, 'case.json'), 'utf8'));
}
