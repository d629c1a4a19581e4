// An attachment per instance id in a computed string, which may be empty.
import { count, Fn, Output, Stack, TerraformData, Variable } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export class LoadBalancerStack extends Stack {
  /** Comma-joined. */
  readonly instanceIds: Token<string>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const members = new Variable(this, 'members', { type: 'string', default: 'i-01,i-02' });
    this.instanceIds = new TerraformData(this, 'fleet', { input: members.value }).output;

    // Splitting an empty string gives one empty item, which compact drops.
    const ids = Fn.compact(this.instanceIds.split(','));
    const attachments = count(this, 'target', ids.length, (scope, i) => {
      return new TerraformData(scope, 'attachment', { input: ids.at(i) });
    });

    new Output(this, 'attached', { value: attachments.map((attachment) => attachment.output) });
  }
}
