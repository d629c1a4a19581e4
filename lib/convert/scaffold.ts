import fs from 'node:fs';
import path from 'node:path';
import * as babel from 'prettier/plugins/babel';
import * as estree from 'prettier/plugins/estree';
import { format } from 'prettier/standalone';
import { initialise } from '../codegen/init';
import { PACKAGE_FOLDER } from '../diagnostics/project';
import type { MovedRecord } from '../program/program';
import type { Destination } from './destination';
import { quoted } from './print/code';
import { MOVES_FILE, STACK_FILE } from './print/stack';
import { moveText } from './print/stack-settings';
import { LOCK_FILE, type Catalogue } from './source/catalogue';

const STYLE = { printWidth: 120, singleQuote: true };

export interface Names {
  readonly stackName: string;
  readonly className: string;
}

/** Writes the files of the project, in the standard format. */
export class Scaffold {
  constructor(
    private readonly destination: Destination,
    readonly names: Names,
  ) {}

  /** Writes what `synth init` does, and packs this package while `work` goes on. */
  async whileInitialising<Result>(work: () => Promise<Result>): Promise<Result> {
    const { draft, directory } = this.destination;
    const initialising = initialise(draft, path.basename(directory));
    const working = work();
    await Promise.allSettled([initialising, working]);
    await initialising;
    return working;
  }

  /** The root's providers, modules and lock file, and the app. */
  async start(root: string, { providers, modules }: Catalogue): Promise<void> {
    const { destination } = this;
    const { stackName, className } = this.names;
    // Until `npm install` replaces it, so that the project works at once.
    fs.mkdirSync(path.join(destination.draft, 'node_modules/.bin'), { recursive: true });
    fs.symlinkSync(PACKAGE_FOLDER, path.join(destination.draft, 'node_modules/stagecraft'), 'junction');
    fs.symlinkSync('../stagecraft/dist/cli/main.js', path.join(destination.draft, 'node_modules/.bin/synth'));
    const listed = (entries: Iterable<object>): object[] | undefined => {
      const all = [...entries].map((entry) => ({ ...entry, place: undefined }));
      return all.length > 0 ? all : undefined;
    };
    const config = { app: 'main.ts', providers: listed(providers.values()), modules: listed(modules.values()) };
    await this.write('cdk.json', JSON.stringify(config, undefined, 2));
    await this.write('.prettierrc.json', JSON.stringify(STYLE));
    await this.write(
      'main.ts',
      `import { App } from 'stagecraft';
      import { ${className} } from './${STACK_FILE}';

      const app = new App();
      new ${className}(app, ${quoted(stackName)});
      app.synth();`,
    );
    // A copy, since a deploy may add to it.
    const lockFile = path.join(root, LOCK_FILE);
    if (fs.existsSync(lockFile)) destination.write(`terraform.${stackName}.lock.hcl`, fs.readFileSync(lockFile));
  }

  async writeMoves(moves: readonly MovedRecord[]): Promise<void> {
    await this.write(
      `${MOVES_FILE}.ts`,
      `import type { MovedProps } from 'stagecraft';

      /** Where the objects were while the constructs were modules. Remove these once every environment has been deployed. */
      export const movesFromModules: MovedProps[] = [${moves.map(moveText).join(', ')}];`,
    );
  }

  async writeTest(addresses: unknown): Promise<void> {
    const { stackName, className } = this.names;
    await this.write('addresses.json', JSON.stringify(addresses, undefined, 2));
    await this.write(
      `${STACK_FILE}.test.ts`,
      `import { App } from 'stagecraft';
      import 'stagecraft/testing/jest';
      import addresses from './addresses.json';
      import { ${className} } from './${STACK_FILE}';

      // The engine destroys an object whose address changes. addresses.json has the addresses as they were converted.
      test('every resource keeps its address', () => {
        const app = new App();
        new ${className}(app, ${quoted(stackName)});

        expect(app).toKeepAddresses(addresses);
      });`,
    );
  }

  async write(name: string, text: string): Promise<void> {
    const parser = name.endsWith('.json') ? 'json' : 'babel-ts';
    this.destination.write(name, await format(text, { ...STYLE, parser, plugins: [babel, estree] }));
  }
}
