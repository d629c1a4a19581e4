import { Construct } from 'constructs';
import { parseReference } from '../../address/address';
import { CallSite } from '../../diagnostics/call-site';
import { addExtra } from './extras';
import { checkedScope, enclosingStack } from './placement';
import { checkOptions, fixedText, reporterFor } from './problems';

export interface MovedProps {
  /** An address in the stack's state, such as `module.network.aws_subnet.private[0]`. */
  readonly from: string;
  readonly to: string;
}

/** The engine's `moved` block, or several. Unlike `movedFrom`, it can lead to any address, such as one inside a module. */
export class Moved extends Construct {
  constructor(scope: Construct, id: string, moves: MovedProps | readonly MovedProps[]) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const addressIn = (given: unknown, what: string): string => {
      const address = fixedText(given, what, report) ?? '';
      if (parseReference(address)?.steps.length !== 0)
        report(
          `${JSON.stringify(address)} is not the address of a resource or a module.`,
          `Write ${what} as 'aws_s3_bucket.logs' or 'module.network.aws_subnet.private[0]'.`,
        );
      return address;
    };
    for (const move of [moves].flat())
      if (checkOptions(move, ['from', 'to'], 'the props of Moved', report))
        addExtra(enclosingStack(this), 'moved', this, {
          from: addressIn(move.from, '"from"'),
          to: addressIn(move.to, '"to"'),
        });
  }
}
