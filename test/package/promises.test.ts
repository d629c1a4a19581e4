// What users build on. A snapshot here may gain lines (`npx jest promises -u`); one that loses or changes a line is a break.
import path from 'node:path';
import { Project, type Symbol as TypeSymbol } from 'ts-morph';
import schema from '../../lib/manifest/manifest.schema.json';
import { EXAMPLES } from '../examples/catalogue';
import { synthesizeExample, titled } from '../examples/support';
import { REPOSITORY, synth } from '../support/project';

test.each(['index', 'testing/index'])('the exports of %s, and their members', (entry) => {
  const project = new Project({ compilerOptions: { strict: true }, skipAddingFilesFromTsConfig: true });
  const file = project.addSourceFileAtPath(path.join(REPOSITORY, `dist/${entry}.d.ts`));
  const isOurs = (member: TypeSymbol) =>
    member.getDeclarations().some((one) => !one.getSourceFile().isInNodeModules() && !/^private /.test(one.getText()));
  const lines = [...file.getExportedDeclarations()].map(([name, declarations]) => {
    const members = declarations.flatMap((one) => one.getType().getProperties().filter(isOurs));
    const names = members.map((member) => member.getName()).filter((member) => !/^(__@|#)/.test(member));
    return [name, ...[...new Set(names)].sort().map((member) => `${name}.${member}`)];
  });
  expect(lines.flat().sort().join('\n')).toMatchSnapshot();
});

test('the commands and their flags', () => {
  const help = (...command: string[]) => synth(REPOSITORY, [...command, '--help']).stdout;
  const flagsIn = (text: string) => [...text.matchAll(/^ {2}((?:-\w, )?--[\w-]+)/gm)].map(([, flag]) => flag).join(' ');
  const commands = [...help().matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name!).filter((name) => name !== 'help');
  expect(
    Object.fromEntries([['', flagsIn(help())], ...commands.map((name) => [name, flagsIn(help(name))])]),
  ).toMatchSnapshot();
});

test("the manifest's schema", () => {
  expect(JSON.stringify(schema, null, 1)).toMatchSnapshot();
});

test("the examples' addresses", () => {
  const addresses = titled(EXAMPLES).flatMap(([title, example]) =>
    synthesizeExample(example).manifest.stacks.flatMap(({ name, stages }) =>
      stages.flatMap(({ resources }) => resources.map((address) => `${title} ${name} ${address}`)),
    ),
  );
  expect(addresses.sort().join('\n')).toMatchSnapshot();
});
