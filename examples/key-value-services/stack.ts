// Services described by the entries of a key-value store, with a listener for each of their ports.
import { Fn, forEach, Output, RemoteState, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export class ServicesStack extends Stack {
  readonly keys: Token<string[]>;
  readonly values: Token<string[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    // Stands in for a data source such as aws_ssm_parameters_by_path.
    const store = new RemoteState<{ keys: string[]; values: string[] }>(this, 'store', {
      backend: { type: 'local', config: { path: 'store.state.json' } },
    });
    this.keys = store.get('keys');
    this.values = store.get('values');

    const settings = Fn.zipmap(this.keys, this.values);
    const services = forEach(this, 'app', Fn.lookup(settings, 'services').split(','), (scope, name) => {
      const service = new TerraformData(scope, 'service', { input: name });
      const ports = Fn.lookup(settings, `${name}/ports`, '80').split(',');
      return forEach(scope, 'port', ports, (scope, port) => {
        return new TerraformData(scope, 'listener', { input: `${service.output}:${port}` });
      });
    });

    new Output(this, 'listeners', { value: services.map((listeners) => listeners.length) });
  }
}
