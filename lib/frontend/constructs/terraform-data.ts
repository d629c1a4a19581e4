import type { Construct } from 'constructs';
import { call } from '../../expr/syntax/build';
import { has, Trait } from '../../expr/syntax/node';
import { namingOf } from './arguments';
import { blockRecordOf } from './block-record';
import { defineSpec } from './class-metadata';
import type { ResourceOptions } from './options';
import { reporterFor } from './problems';
import { Resource } from './resource';
import { exprOf, tokenOf } from './tokens/token';
import type { Input, Resolved, Token } from './tokens/types';

export interface TerraformDataArgs<Value> {
  readonly input?: Value | NoInfer<Input<Value>>;
  /** A change to this replaces the resource, where a change to `input` only updates it. */
  readonly triggersReplace?: unknown;
}

const ID = { type: 'string' };

/** The engine's built-in resource. It needs no provider, so examples and tests run anywhere. */
export class TerraformData<
  /** @ts-ignore The compiler cannot see that `Resolved` is covariant. */
  out Value = unknown,
> extends Resource<object> {
  constructor(scope: Construct, id: string, args?: TerraformDataArgs<Value>, options?: ResourceOptions) {
    super(scope, id, args, options);
    const block = blockRecordOf(this);
    for (const name of block?.args.keys() ?? []) {
      if (!block || name === 'input' || name === 'triggers_replace') continue;
      reporterFor(this, block.site)(`TerraformData has no argument "${name}".`, 'Use input or triggersReplace.');
    }
  }

  get id(): Token<string> {
    return this.attr('id', ID);
  }

  /** The `input`, once the resource exists. Until then it is as late as any attribute. */
  get output(): Token<Resolved<Value>> {
    const output = this.attr<Resolved<Value>>('output');
    const input = blockRecordOf(this)?.args.get('input');
    // The engine drops the mark on the way from `input` to `output`.
    return input && has(input, Trait.sensitive) ? tokenOf(call('sensitive', [exprOf(output)])) : output;
  }
}

defineSpec(TerraformData, { kind: 'resource', type: 'terraform_data', naming: namingOf(true) });
