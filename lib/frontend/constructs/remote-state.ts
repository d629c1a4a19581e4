import type { Construct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { index, literal } from '../../expr/syntax/build';
import { configOf } from '../../program/records';
import { namingOf } from './arguments';
import { readBackend, type Backend } from './backend';
import { blockOf } from './block';
import { blockRecordOf } from './block-record';
import { defineSpec } from './class-metadata';
import type { DataSourceOptions } from './options';
import { checkOptions, reporterFor } from './problems';
import { DataSource } from './resource';
import { exprOf, tokenOf } from './tokens/token';
import type { Input, Token } from './tokens/types';

export interface RemoteStateProps<Outputs> {
  /** As for a stack, except that its `config` may hold tokens. */
  readonly backend: Backend;
  readonly workspace?: Input<string>;
  /** Values for outputs that the state does not have yet. */
  readonly defaults?: NoInfer<Input<Partial<Outputs>>>;
}

/**
 * The outputs of a state that this app does not manage. A stack of the same app needs none: use its tokens directly.
 * The engine does not mark what it reads here, so wrap a secret in `Fn.sensitive`.
 */
export class RemoteState<Outputs extends object = Record<string, unknown>> extends DataSource<object> {
  constructor(scope: Construct, id: string, props: RemoteStateProps<Outputs>, options?: DataSourceOptions) {
    super(scope, id, {}, options);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    if (!checkOptions(props, ['backend', 'workspace', 'defaults'], 'the props of a RemoteState', report)) return;
    const backend = readBackend(props.backend, site, report);
    if (backend.type === 'cloud')
      report(
        'The engine reads a hosted state through the backend "remote".',
        "Write { type: 'remote', config: { organization, workspaces: { name } } }.",
      );
    blockRecordOf(this)?.args.set('backend', literal(backend.type)).set('config', configOf(backend));
    const block = blockOf(this);
    block?.set('workspace', props.workspace);
    block?.set('defaults', props.defaults);
  }

  get outputs(): Token<Outputs> {
    return this.attr('outputs');
  }

  /** One output. Its type comes from the class's type argument, or from this method's. */
  get<Name extends keyof Outputs & string>(name: Name): Token<Outputs[Name]>;
  get<T>(name: keyof Outputs & string): Token<T>;
  get(name: string): Token<unknown> {
    return tokenOf(index(exprOf(this.attr('outputs')), literal(name), new CallSite()));
  }
}

defineSpec(RemoteState, { kind: 'data', type: 'terraform_remote_state', naming: namingOf(true) });
