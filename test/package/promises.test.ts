// What users build on. A snapshot here may gain lines (`npx jest promises -u`); one that loses or changes a line is a break,
// unless that only renames a parameter or a type that is not exported. A new required member is a break too.
import schema from '../../lib/manifest/manifest.schema.json';
import { EXAMPLES } from '../examples/catalogue';
import { synthesizeExample, titled } from '../examples/support';
import { REPOSITORY, synth } from '../support/project';
import { builtSurface } from '../support/surface';

describe('the API', () => {
  const { exports, declarations } = builtSurface();

  test.each(Object.entries(exports))('the exports of %s', (entry, names) => {
    const values = jest.requireActual<object>(entry);
    expect(names.map((name) => (name in values ? name : `type ${name}`))).toMatchSnapshot();
  });

  test('every declaration that they reach', () => {
    expect(declarations).toMatchSnapshot();
  });
});

test('the commands and their flags', () => {
  const help = (...command: string[]) => synth(REPOSITORY, [...command, '--help']).stdout;
  const flagsIn = (text: string) => [...text.matchAll(/^ {2}((?:-\w, )?--[\w-]+)/gm)].map(([, flag]) => flag).join(' ');
  const commands = [...help().matchAll(/^ {2}(?!synth |help )([a-z]+) /gm)].map(([, name]) => name!);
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
