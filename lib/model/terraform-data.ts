import type { Construct } from 'constructs';
import { namingOf } from './arguments';
import { defineSpec } from './class-metadata';
import type { ResourceOptions } from './options';
import { Resource } from './resource';
import type { Input, Resolved, Token } from './tokens/types';

export interface TerraformDataArgs<Value> {
  readonly input?: Value | NoInfer<Input<Value>>;
  /** A change to this replaces the resource, where a change to `input` only updates it. */
  readonly triggersReplace?: unknown;
}

const ID = { type: 'string' };

/** The engine's built-in resource. It needs no provider, so examples and tests run anywhere. */
export class TerraformData<Value = unknown> extends Resource<object> {
  // eslint-disable-next-line @typescript-eslint/no-useless-constructor -- it infers `Value`
  constructor(scope: Construct, id: string, args?: TerraformDataArgs<Value>, options?: ResourceOptions) {
    super(scope, id, args, options);
  }

  get id(): Token<string> {
    return this.attr('id', ID);
  }

  /** The `input`, once the resource exists. Until then it is as late as any attribute. */
  get output(): Token<Resolved<Value>> {
    return this.attr('output');
  }
}

defineSpec(TerraformData, { kind: 'resource', type: 'terraform_data', naming: namingOf(true) });
