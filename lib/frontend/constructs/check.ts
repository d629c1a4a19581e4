import { Construct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { has, Trait } from '../../expr/syntax/node';
import { blockRecordOf } from './block-record';
import { addExtra } from './extras';
import type { Condition } from './options';
import { checkedScope, nameIn, place } from './placement';
import { checkOptions, reporterFor } from './problems';
import { readConditions } from './read-options';

/** One assertion, or several. */
export type CheckProps = (Condition | { readonly asserts: readonly Condition[] }) & {
  /** Its name in the configuration. @default its construct path, joined with `_` */
  readonly logicalId?: string;
};

/** The engine's `check` block: a condition that warns when it is false, and stops nothing. */
export class Check extends Construct {
  /** A function may create one data source on the scope that it is given. A failure to read that is only a warning too. */
  constructor(scope: Construct, id: string, given: CheckProps | ((scope: Construct) => CheckProps)) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const { stack, repeat } = place(this, report);
    const props = typeof given === 'function' ? given(this) : given;
    if (!checkOptions(props, ['condition', 'message', 'asserts', 'logicalId'], 'the props of a Check', report)) return;
    const { logicalId, asserts: several, ...one } = props as CheckProps & { asserts?: readonly Condition[] };
    const asserts = [
      ...(several && Object.keys(one).length === 0 ? [] : readConditions([one as Condition], 'Check', site, report)),
      ...readConditions(several, 'asserts', site, report),
    ];
    if (asserts.length === 0 || asserts.some(({ condition }) => !has(condition, Trait.refers | Trait.invalid)))
      report(
        'The engine needs each condition of a Check to read a variable or a block.',
        'Make it from a token. Test a plain value in TypeScript.',
      );

    const [data, ...others] = this.node.findAll().flatMap((inner) => blockRecordOf(inner) ?? []);
    if (data && (others.length > 0 || data.kind !== 'data' || data.mode || data.repeat))
      report(
        'A Check can hold only one data source, and it cannot be inside a count, forEach or when.',
        'Create the other blocks beside the Check.',
      );
    addExtra(stack, 'checks', this, {
      name: nameIn(stack, this, logicalId, report),
      path: this.node.path,
      site,
      repeat,
      data,
      asserts,
    });
  }
}
