// A route per table that another construct made. The routes are known as early as the tables, and add no stage.
import { Construct, count, Output, Stack, TerraformData, token, Variable } from 'stagecraft';
import type { Input, Token } from 'stagecraft';

export class RouteTables extends Construct {
  readonly ids: Token<string[]>;

  constructor(scope: Construct, id: string, props: { readonly size: Input<number> }) {
    super(scope, id);
    const tables = count(
      this,
      'zone',
      props.size,
      (scope, i) => new TerraformData(scope, 'table', { input: `rtb-${i}` }),
    );
    this.ids = tables.map((table) => table.output);
  }
}

export interface RoutingProps {
  /** Where the number of tables comes from. @default 'constant' */
  readonly sizeFrom?: 'constant' | 'variable' | 'resource';
}

export class RoutingStack extends Stack {
  readonly size: Token<number>;

  constructor(scope: Construct, id: string, { sizeFrom = 'constant' }: RoutingProps = {}) {
    super(scope, id);

    if (sizeFrom === 'variable') this.size = new Variable(this, 'tables', { type: 'number', default: 2 }).value;
    else if (sizeFrom === 'resource') this.size = new TerraformData(this, 'vpc', { input: 2 }).output;
    else this.size = token(2);

    const tables = new RouteTables(this, 'private', { size: this.size });
    const routes = count(this, 'egress', tables.ids.length, (scope, i) => {
      return new TerraformData(scope, 'route', { input: { table: tables.ids.at(i), destination: '0.0.0.0/0' } });
    });

    new Output(this, 'routed', { value: routes.map((route) => route.output.get('table')) });
  }
}
