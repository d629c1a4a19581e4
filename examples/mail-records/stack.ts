// The DNS records that a mail service asks for. Two late lists of objects share one extra stage.
import { count, Fn, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export interface MailRecord {
  readonly type: string;
  readonly name: string;
  readonly value: string;
}

export class MailStack extends Stack {
  readonly receiving: Token<MailRecord[]>;
  readonly sending: Token<MailRecord[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const domain = new TerraformData(this, 'domain', {
      input: {
        receiving: Fn.tolist([
          { type: 'MX', name: '@', value: 'mxa.example.net' },
          { type: 'MX', name: '@', value: 'mxb.example.net' },
        ]),
        sending: Fn.tolist([
          { type: 'TXT', name: '@', value: 'v=spf1 include:example.net ~all' },
          { type: 'TXT', name: 'mail._domainkey', value: 'k=rsa; p=MIGf' },
          { type: 'CNAME', name: 'email', value: 'example.net' },
        ]),
      },
    });
    this.receiving = domain.output.get('receiving');
    this.sending = domain.output.get('sending');

    const publish = (id: string, records: Token<MailRecord[]>) =>
      count(this, id, records.length, (scope, i) => new TerraformData(scope, 'record', { input: records.at(i) }));
    const receiving = publish('receiving', this.receiving);
    const sending = publish('sending', this.sending);

    new Output(this, 'records', { value: receiving.length.plus(sending.length) });
  }
}
