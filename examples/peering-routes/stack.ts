// Peering routes for the tables of two states that other teams own. One lists several tables, the other a single one.
import { Fn, forEach, Output, RemoteState, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export class PeeringStack extends Stack {
  /** Comma-joined. */
  readonly appTableIds: Token<string>;
  readonly toolsTableId: Token<string>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const app = new RemoteState<{ route_table_ids: string }>(this, 'app', {
      backend: { type: 'local', config: { path: 'app.state.json' } },
    });
    const tools = new RemoteState<{ route_table_id: string }>(this, 'tools', {
      backend: { type: 'local', config: { path: 'tools.state.json' } },
    });
    this.appTableIds = app.get('route_table_ids');
    this.toolsTableId = tools.get('route_table_id');

    const connection = new TerraformData(this, 'connection', { input: 'pcx-01' });
    const tables = Fn.format('%s,%s', this.appTableIds, this.toolsTableId).split(',');
    const routes = forEach(this, 'table', tables, (scope, table) => {
      return new TerraformData(scope, 'route', { input: { table, via: connection.output } });
    });

    new Output(this, 'routes', { value: routes.length });
  }
}
