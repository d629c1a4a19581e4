// A Lambda function from the folder `handler`. It is updated when a file there changes, and only then.
import path from 'node:path';
import { Asset, Fn, Output, Provider, RawResource, Stack } from 'stagecraft';
import type { Construct } from 'stagecraft';

export class GreeterStack extends Stack {
  readonly code: Asset;
  readonly role: RawResource;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    new Provider(this, 'aws', { source: 'hashicorp/aws', version: '~> 6.0' });

    // From this file, so that a test finds it from any folder. A plain 'handler' would start at cdk.json.
    this.code = new Asset(this, 'code', {
      path: path.join(__dirname, 'handler'),
      zip: true,
      ignore: ['sample-*.json'],
    });

    this.role = new RawResource(this, 'role', 'aws_iam_role', {
      name_prefix: 'greeter-',
      assume_role_policy: Fn.jsonencode({
        Version: '2012-10-17',
        Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service: 'lambda.amazonaws.com' } }],
      }),
    });

    const greeter = new RawResource(this, 'function', 'aws_lambda_function', {
      function_name: 'greeter',
      role: this.role.attr('arn'),
      runtime: 'nodejs22.x',
      handler: 'index.handler',
      filename: this.code.path,
      source_code_hash: this.code.hash,
    });

    new Output(this, 'function_arn', { value: greeter.attr('arn') });
  }
}
