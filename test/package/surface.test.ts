// The pin of the API is only as good as its printer.
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';
import { builtSurface, surfaceOf } from '../support/surface';

const surface = (files: Record<string, string>) =>
  surfaceOf(writeFiles(scratchDirectory(), files), { main: 'index.d.ts' });

const ONE_FILE = `
interface Hidden { readonly size?: number; kind: 'a' | 'b' }
declare const BRAND: unique symbol;
interface Unreached { x: string }
export declare function make<T extends object>(input: T, options?: Hidden): Box<T>;
export declare class Box<T> {
  private constructor();
  readonly [BRAND]: T;
  get(key: string): T;
  get(key: number): T[];
  clear({ all }: { all: boolean }): void;
}
export {};`;

const original = () => surface({ 'index.d.ts': ONE_FILE });

test('comments, files, the order of members and private members change nothing', () => {
  const rearranged = surface({
    'index.d.ts': `export { make } from './make'; export * from './deep/box';`,
    'hidden.d.ts': `export interface Hidden {\n/** Which. */\nkind: "a" | "b";\nreadonly size?: number }`,
    'make.d.ts': `import type { Hidden as Options } from './hidden';
      // Makes one.
      export declare function make<T extends object>(input: T, options?: Options): import('./deep/box').Box<T>;`,
    'deep/box.d.ts': `declare const BRAND: unique symbol;
      export declare class Box<T> {
        clear({ all: everything }: { all: boolean }): void;
        private cache;
        private constructor();
        get(key: string): T;
        get(key: number): T[];
        readonly [BRAND]: T;
      }
      export {};`,
  });
  expect(rearranged).toEqual(original());
  expect(rearranged.exports).toEqual({ main: ['Box', 'make'] });
});

test.each([
  ['a parameter that becomes required', 'options?', 'options'],
  ["a parameter's type", 'key: string', 'key: symbol'],
  ['a return type', 'T[]', 'Set<T>'],
  ["a type parameter's constraint", 'extends object', 'extends string'],
  ['a member of a type that is not exported', 'size?', 'size'],
  ['a member of a union', ` | 'b'`, ''],
  ['a member that becomes private', 'clear(', 'private clear('],
  ["a constructor's access", 'private constructor', 'constructor'],
  ['the order of overloads', /(get\(key: string.*)\n(.*)/, '$2\n$1'],
  ['an export that goes', 'export declare class', 'declare class'],
])('it shows %s', (_title, before, after) => {
  expect(surface({ 'index.d.ts': ONE_FILE.replace(before, after) })).not.toEqual(original());
});

describe('types that are not exported', () => {
  test('are found at any depth of a signature, but not among the steps of a conditional type', () => {
    const { unexported } = surface({
      'index.d.ts': `
        interface Options { inner: Inner[] }
        interface Inner {}
        declare class Base {}
        interface Result {}
        type Step<T> = T[];
        type Computed<T> = T extends string ? Step<T> : never;
        declare function helper(): Result;
        export declare class Thing extends Base { constructor(options: Options); get<T>(): Computed<T> }
        export declare const helpers: { helper: typeof helper };
        export {};`,
    });
    expect(unexported).toEqual(['Base', 'Computed', 'Inner', 'Options', 'Result']);
  });

  test('are in no signature of the package: add each to a supporting-types.ts', () => {
    expect(builtSurface().unexported).toEqual([]);
  });
});
