// A validation record for each domain of a new certificate, then one step that needs the names of all of them.
import { Fn, forEach, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export interface Challenge {
  readonly domain: string;
  readonly name: string;
  readonly value: string;
}

export class CertificateStack extends Stack {
  readonly challenges: Token<Set<Challenge>>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const certificate = new TerraformData(this, 'request', {
      input: Fn.toset([
        { domain: 'example.com', name: '_a1.example.com', value: 'a1.validation.example.net' },
        { domain: 'www.example.com', name: '_b2.www.example.com', value: 'b2.validation.example.net' },
      ]),
    });
    this.challenges = certificate.output;

    // Keyed by domain, so that a renewed certificate updates its records in place.
    const byDomain = this.challenges.keyBy((challenge) => challenge.get('domain'));
    const records = forEach(this, 'challenge', byDomain, (scope, challenge) => {
      const input = { name: challenge.get('name'), content: challenge.get('value') };
      return new TerraformData(scope, 'record', { input });
    });

    const names = records.map((record) => record.output.get('name')).values();
    const validation = new TerraformData(this, 'validation', { input: names });

    new Output(this, 'validated', { value: validation.output });
  }
}
