import { transformSync as swc } from '@swc/core';
import { transformSync as esbuild } from 'esbuild';
import ts from 'typescript';
import * as stagecraft from 'stagecraft';
import { errorsOf, synthesize } from '../support/apps';

const SOURCE = `
import { attribute, Output, Resource, resource } from 'stagecraft';
import type { Token } from 'stagecraft';

@resource('aws_route53_zone')
export class Zone extends Resource<{}> {
  static readonly kind = 'zone';
  @attribute() readonly nameServers!: Token<string[]>;
}

export class SignedZone extends Zone {
  @attribute() readonly keyId!: Token<string>;
}

export function build(stack) {
  const zone = new Zone(stack, 'zone');
  new Output(stack, 'servers', { value: zone.nameServers });
  new Output(stack, 'key', { value: new SignedZone(stack, 'signed').keyId });
  new Output(stack, 'class', { value: [Zone.name, Zone.kind, zone instanceof Zone] });
}
`;

type Mode = { experimentalDecorators: boolean; useDefineForClassFields: boolean };

const COMPILERS: Record<string, (mode: Mode) => string> = {
  tsc: (mode) =>
    ts.transpileModule(SOURCE, {
      compilerOptions: { ...mode, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS },
    }).outputText,
  esbuild: (mode) =>
    esbuild(SOURCE, {
      loader: 'ts',
      format: 'cjs',
      target: 'node20',
      keepNames: true,
      tsconfigRaw: { compilerOptions: mode },
    }).code,
  swc: ({ experimentalDecorators, useDefineForClassFields }) =>
    swc(SOURCE, {
      module: { type: 'commonjs' },
      jsc: {
        target: 'es2022',
        parser: { syntax: 'typescript', decorators: true },
        transform: experimentalDecorators
          ? { legacyDecorator: true, useDefineForClassFields }
          : { decoratorVersion: '2022-03', useDefineForClassFields },
      },
    }).code,
};

function load(code: string) {
  const module = { exports: {} as { build: (stack: stagecraft.Stack) => void } };
  new Function('module', 'exports', 'require', code)(module, module.exports, () => stagecraft);
  return module.exports.build;
}

describe.each(Object.keys(COMPILERS))('decorators under %s', (compiler) => {
  test.each([
    { experimentalDecorators: false, useDefineForClassFields: true },
    { experimentalDecorators: false, useDefineForClassFields: false },
    { experimentalDecorators: true, useDefineForClassFields: false },
  ])('work with %j', (mode) => {
    const { output } = synthesize(load(COMPILERS[compiler]!(mode))).json();
    expect(output.servers.value).toBe('${aws_route53_zone.zone.name_servers}');
    expect(output.key.value).toBe('${aws_route53_zone.signed.key_id}');
    expect(output.class.value).toEqual(['Zone', 'zone', true]);
  });

  test('give the fix where a field would hide the attribute', () => {
    const build = load(COMPILERS[compiler]!({ experimentalDecorators: true, useDefineForClassFields: true }));
    expect(errorsOf(build)).toMatchObject([
      {
        message: expect.stringContaining('"nameServers" of Zone'),
        fix: expect.stringContaining('useDefineForClassFields'),
      },
    ]);
  });
});
