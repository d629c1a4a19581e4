import { Construct, type IConstruct, type IDependable } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import type { OutputRecord } from '../../program/program';
import type { Condition } from './options';
import { checkedScope, nameIn, placeOnce } from './placement';
import { checkOptions, fixedFlag, fixedText, reporterFor } from './problems';
import { readDependencies } from './read-dependencies';
import { readConditions } from './read-options';
import { toExpr } from './tokens/input';

export interface OutputProps {
  readonly value: unknown;
  readonly description?: string;
  /** @default true if the value holds something declared sensitive */
  readonly sensitive?: boolean;
  /** On OpenTofu, marks it as one that should no longer be used. */
  readonly deprecated?: string;
  readonly preconditions?: readonly Condition[];
  readonly dependsOn?: readonly IDependable[];
  /** Its name in the configuration and in state. @default its construct path, joined with `_` */
  readonly logicalId?: string;
}

const PROPS = ['value', 'description', 'sensitive', 'deprecated', 'preconditions', 'dependsOn', 'logicalId'];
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
    if ((given as { ephemeral?: unknown } | undefined)?.ephemeral) {
      const how =
        'Pass the token itself to the construct that needs it. The ephemeral outputs of a Module can be read as usual.';
      report('Both engines refuse an ephemeral output in a root module, which a stack is.', how);
      return;
    }
    const props = checkOptions(given, PROPS, 'the props of an Output', report) ? given : { value: null };
    const name = nameIn(stack, this, props.logicalId, report);
    this.node.addDependency(...readDependencies(props.dependsOn, 'dependsOn', report));
    outputs.set(this, {
      kind: 'output',
      path: this.node.path,
      repeat: undefined,
      stack,
      name,
      address: `output.${name}`,
      value: toExpr(props.value, site, 'value'),
      description: fixedText(props.description, 'A description', report),
      sensitive: fixedFlag(props.sensitive, 'sensitive', report),
      deprecated: fixedText(props.deprecated, 'deprecated', report),
      preconditions: readConditions(props.preconditions, 'preconditions', site, report),
      site,
    });
  }
}
