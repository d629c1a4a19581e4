import { initialise } from '../../codegen/init';
import { projectDirectory } from '../../diagnostics/project';
import { printJson, printResult } from '../terminal';

export async function init(options: { readonly json?: boolean }): Promise<void> {
  const result = await initialise(projectDirectory());
  const { created, kept, next } = result;
  const lines = [...created.map((name) => `Created ${name}`), ...kept.map((name) => `Kept the existing ${name}`)];
  if (options.json) printJson(result);
  else printResult([...lines, '', 'Next:', ...next.map((command) => `  ${command}`)].join('\n'));
}
