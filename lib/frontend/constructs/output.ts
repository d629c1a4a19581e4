import { Construct, type IConstruct, type IDependable } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import type { Expr } from '../../expr/syntax/node';
import type { Condition } from './options';
import { checkedScope, nameIn, placeOnce } from './placement';
import { checkOptions, fixedFlag, fixedText, reporterFor } from './problems';
import { readConditions, readDependencies, type ConditionRecord } from './read-options';
import type { StackRecord } from './stack';
import { toExpr } from './tokens/input';

export interface OutputProps {
  readonly value: unknown;
  readonly description?: string;
  /** @default true if the value holds something declared sensitive */
  readonly sensitive?: boolean;
  readonly preconditions?: readonly Condition[];
  readonly dependsOn?: readonly IDependable[];
  /** Its name in the configuration and in state. @default its construct path, joined with `_` */
  readonly logicalId?: string;
}

export interface OutputRecord {
  readonly kind: 'output';
  readonly construct: IConstruct;
  readonly stack: StackRecord;
  readonly name: string;
  readonly address: string;
  readonly value: Expr;
  readonly description: string | undefined;
  readonly sensitive: boolean | undefined;
  readonly preconditions: readonly ConditionRecord[];
  readonly site: CallSite;
}

const PROPS = ['value', 'description', 'sensitive', 'preconditions', 'dependsOn', 'logicalId'];
const outputs = new WeakMap<IConstruct, OutputRecord>();

export function outputRecordOf(construct: IConstruct): OutputRecord | undefined {
  return outputs.get(construct);
}

/** A value that the stack shows after it is deployed. */
export class Output extends Construct {
  constructor(scope: Construct, id: string, given: OutputProps) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    const fix =
      "Create it after the repeat, from all instances: new Output(stack, 'ids', { value: items.map((item) => item.id) }).";
    const stack = placeOnce(this, 'The Output', fix, report);
    const props = checkOptions(given, PROPS, 'the props of an Output', report) ? given : { value: null };
    const name = nameIn(stack, this, props.logicalId, report);
    this.node.addDependency(...readDependencies(props.dependsOn, 'dependsOn', report));
    outputs.set(this, {
      kind: 'output',
      construct: this,
      stack,
      name,
      address: `output.${name}`,
      value: toExpr(props.value, site, 'value'),
      description: fixedText(props.description, 'A description', report),
      sensitive: fixedFlag(props.sensitive, 'sensitive', report),
      preconditions: readConditions(props.preconditions, 'preconditions', site, report),
      site,
    });
  }
}
