import { Construct, forEach, type Input, type Token } from 'stagecraft';
import { AcmCertificate } from '../.gen/aws/acm-certificate';
import { AcmCertificateValidation } from '../.gen/aws/acm-certificate-validation';
import { Route53Record } from '../.gen/aws/route53-record';

export interface ValidatedCertificateProps {
  readonly domainName: Input<string>;
  readonly alternativeNames?: Input<string[]>;
  readonly zoneId: Input<string>;
}

/** A certificate, a DNS record for each of its challenges, and the wait until it is issued. */
export class ValidatedCertificate extends Construct {
  readonly request: AcmCertificate;
  /** Whatever uses it waits until the certificate is issued. */
  readonly arn: Token<string>;

  constructor(scope: Construct, id: string, { domainName, alternativeNames, zoneId }: ValidatedCertificateProps) {
    super(scope, id);

    this.request = new AcmCertificate(
      this,
      'request',
      { domainName, subjectAlternativeNames: alternativeNames, validationMethod: 'DNS' },
      { lifecycle: { createBeforeDestroy: true } },
    );

    const challenges = this.request.domainValidationOptions.keyBy((challenge) => challenge.get('domainName'));
    const records = forEach(this, 'challenge', challenges, (scope, challenge) => {
      return new Route53Record(scope, 'record', {
        zoneId,
        name: challenge.get('resourceRecordName'),
        type: challenge.get('resourceRecordType'),
        records: [challenge.get('resourceRecordValue')],
        ttl: 60,
        // A wildcard and its base name share one challenge.
        allowOverwrite: true,
      });
    });

    this.arn = new AcmCertificateValidation(this, 'validation', {
      certificateArn: this.request.arn,
      validationRecordFqdns: records.map((record) => record.fqdn).values(),
    }).certificateArn;
  }
}
