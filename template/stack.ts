import { count, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct } from 'stagecraft';

// TerraformData needs no provider. For real resources, list providers in cdk.json and run `npx synth get`.
export class SiteStack extends Stack {
  readonly pool = new TerraformData(this, 'pool', { input: 'red,green,blue' });

  constructor(scope: Construct, id: string) {
    super(scope, id);

    // This count is not known until the pool exists, so the servers are deployed in a second stage.
    const names = this.pool.output.split(',');
    const servers = count(this, 'server', names.length, (scope, i) => {
      return new TerraformData(scope, 'host', { input: `${names.at(i)}.example.com` });
    });

    new Output(this, 'hosts', { value: servers.map((server) => server.output) });
  }
}
