// What a fragment in the manual may use without declaring it. A sample's own declaration of a name wins.
// A sample that imports from the package must import all that it uses from there.
import type { App, Construct, Input, Stack, TerraformData, Token, Variable } from 'stagecraft';
import { Module, Resource } from 'stagecraft';
import type {} from 'stagecraft/testing/jest';
import type { Subnet } from './.gen/aws/subnet';
import type { Vpc } from './.gen/aws/vpc';

export { default as fc } from 'fast-check';
export * as fs from 'node:fs';

// The classes that `synth get` made for examples/aws.
export { NatGateway } from './.gen/aws/nat-gateway';
export { Subnet } from './.gen/aws/subnet';

export declare class Zone extends Resource<{ name: Input<string> }> {
  readonly nameServers: Token<string[]>;
}
export declare class DnsRecord extends Resource<{ type: Input<string>; content: Input<string> }> {}
export declare class DnsStack extends Stack {
  readonly zone: Zone;
}
export declare class SiteStack extends Stack {
  readonly pool: TerraformData<string>;
}
export declare class Network extends Module {
  constructor(scope: Construct, id: string, inputs: { cidrBlock: Input<string> });
  readonly subnetIds: Token<string[]>;
}

type With<Name extends string> = Resource & Readonly<Record<Name, Token<string>>>;

export declare const app: App, previousApp: App;
export declare const stack: Stack;

export declare const a: With<'id'>, b: With<'id'>;
export declare const bucket: With<'arn'>, role: With<'arn'>;
export declare const cluster: With<'endpoint'>;
export declare const secret: With<'value'>;
export declare const environment: Variable<string>;
export declare const pool: TerraformData<string>;
export declare const subnet: Subnet;
export declare const vpc: Vpc;
export declare const zone: Zone;

export declare const cidr: Token<string>;
export declare const index: Token<number>;
export declare const isProduction: Token<boolean>;
export declare const zones: Token<string[]>;
