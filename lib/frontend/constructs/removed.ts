import { Construct } from 'constructs';
import { keysIn, parseReference } from '../../address/address';
import { CallSite } from '../../diagnostics/call-site';
import { addExtra } from './extras';
import { checkedScope, enclosingStack } from './placement';
import { checkOptions, fixedText, reporterFor } from './problems';

export interface RemovedProps {
  /** The address that the resource or the module had, with no key, such as `aws_s3_bucket.logs`. */
  readonly from: string;
  /** With false, its objects leave the state and go on existing. */
  readonly destroy: boolean;
}

/** The engine's `removed` block: says what becomes of the objects of a resource that is no longer declared. */
export class Removed extends Construct {
  constructor(scope: Construct, id: string, props: RemovedProps) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    if (!checkOptions(props, ['from', 'destroy'], 'the props of Removed', report)) return;
    const address = fixedText(props.from, '"from"', report) ?? '';
    const isResource =
      parseReference(address)?.steps.length === 0 && !/(^|\.)(data|ephemeral|action)\.[^.]+\.[^.]+$/.test(address);
    if (!isResource || keysIn(address).length > 0) {
      const fix =
        "Write it as 'aws_s3_bucket.logs' or 'module.network'. The engine removes all instances of a block together.";
      report(`${JSON.stringify(address)} is not the address of a resource or a module, without a key.`, fix);
    }
    const { destroy } = props as Partial<RemovedProps>;
    // The engines have opposite defaults.
    if (typeof destroy !== 'boolean')
      report('Removed must say whether to destroy the objects.', 'Add destroy: false to keep them, or destroy: true.');
    addExtra(enclosingStack(this), 'removed', this, { address, destroy: destroy === true, site });
  }
}
