// A data source and a command for each host of another construct. Both are known as early as the hosts are.
import { Construct, count, Fn, Output, RemoteState, Stack, TerraformData, token, Variable } from 'stagecraft';
import type { Input, Token } from 'stagecraft';

export class Fleet extends Construct {
  readonly hostnames: Token<string[]>;

  constructor(scope: Construct, id: string, props: { readonly size: Input<number> }) {
    super(scope, id);
    const hosts = count(this, 'web', props.size, (scope, i) => new TerraformData(scope, 'host', { input: `web-${i}` }));
    this.hostnames = hosts.map((host) => host.output);
  }
}

export interface HostsProps {
  /** Where the number of hosts comes from. @default 'constant' */
  readonly sizeFrom?: 'constant' | 'variable' | 'resource';
}

export class HostsStack extends Stack {
  readonly size: Token<number>;

  constructor(scope: Construct, id: string, { sizeFrom = 'constant' }: HostsProps = {}) {
    super(scope, id);

    if (sizeFrom === 'variable') this.size = new Variable(this, 'hosts', { type: 'number', default: 2 }).value;
    else if (sizeFrom === 'resource') this.size = new TerraformData(this, 'quota', { input: 2 }).output;
    else this.size = token(2);

    const { hostnames } = new Fleet(this, 'fleet', { size: this.size });

    // Stands in for a data source that renders a template for each host.
    const templates = count(this, 'motd', hostnames.length, (scope, i) => {
      return new RemoteState<{ greeting: string; hostname: string }>(scope, 'template', {
        backend: { type: 'local', config: { path: 'template.state.json' } },
        defaults: { hostname: hostnames.at(i) },
      });
    });
    const messages = templates.map((template) => `${template.get('greeting')} ${template.get('hostname')}`);

    const setups = count(this, 'setup', messages.length, (scope, i) => {
      // In the environment, where the shell cannot read a value as code.
      const environment = { MESSAGE: messages.at(i), FILE: `${Fn.abspath('.')}/${hostnames.at(i)}.motd` };
      const provisioners = [{ type: 'local-exec', command: 'echo "$MESSAGE" > "$FILE"', environment }];
      return new TerraformData(scope, 'command', { input: messages.at(i) }, { provisioners });
    });

    new Output(this, 'messages', { value: setups.map((setup) => setup.output) });
  }
}
