import { Construct, type IConstruct } from 'constructs';
import { CallSite } from '../../diagnostics/call-site';
import { refuse } from '../../diagnostics/diagnostic';
import { defaultStateFile } from '../../manifest/manifest';
import { isConstraint } from '../../program/constraints';
import { readOverride } from './arguments';
import { readBackend, type Backend } from './backend';
import { addExtra } from './extras';
import { checkedScope, enclosingStack, isInCallback, placementBelow, registerStack } from './placement';
import { checkOptions, fixedList, fixedText, reporterFor } from './problems';

export interface StackProps {
  /** @default `terraform.<stack>.tfstate` beside `cdk.json` */
  readonly backend?: Backend;
  /** The versions of the engine that may deploy it, such as `>= 1.10`. */
  readonly requiredVersion?: string;
  /** `.tfvars` files that every command reads for this stack, from the folder of `cdk.json`. A later one beats an earlier one. */
  readonly varFiles?: readonly string[];
}

/** It names a folder and a state file, and is typed on the command line. */
const STACK_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,199}$/u;

/** One root of the engine, with one state. */
export class Stack extends Construct {
  /** The stack that holds a construct. */
  static of(construct: IConstruct): Stack {
    const stack = enclosingStack(construct);
    return construct.node.scopes.find((scope) => placementBelow(scope)?.stack === stack) as Stack;
  }

  /** Its construct path, joined with `_`. */
  readonly stackName: string;

  constructor(scope: Construct, id: string, props: StackProps = {}) {
    super(checkedScope(scope, id), id);
    const site = new CallSite(new.target);
    const report = reporterFor(this, site);
    if (scope.node.scopes.some((outer) => outer instanceof Stack)) {
      refuse(`The stack "${id}" is inside another stack.`, 'Create it on the app: new Stack(app, ...).');
    }
    if (isInCallback()) {
      report(
        `The stack "${id}" is created in the callback of a repeat, which runs only once.`,
        'Stacks are known at synthesis: create them in an ordinary loop.',
      );
    }
    const name = this.node.path.replaceAll('/', '_').normalize();
    if (!STACK_NAME.test(name)) {
      report(`"${name}" cannot name a stack's folder and state.`, 'Use up to 200 letters, digits, "_", "-" and ".".');
    }
    // A subclass usually passes on its own props as well.
    if (new.target === Stack)
      checkOptions(props, ['backend', 'requiredVersion', 'varFiles'], 'the props of a Stack', report);
    const given = props.backend;
    const stateFile = { path: defaultStateFile(name), workspace_dir: `${defaultStateFile(name)}.d` };
    // The engine's own default would put the state inside cdk.out, which must stay safe to delete.
    const hasNoPath = given === undefined || (given.type === 'local' && given.config?.path === undefined);
    const backend = hasNoPath ? { ...given, type: 'local', config: { ...given?.config, ...stateFile } } : given;
    this.stackName = name;
    const requiredVersion = fixedText(props.requiredVersion, 'requiredVersion', report);
    if (requiredVersion !== undefined && !isConstraint(requiredVersion))
      report(
        `${JSON.stringify(requiredVersion)} is not a version constraint.`,
        "Write it as '>= 1.10' or '~> 1.11.0'.",
      );
    registerStack(this, {
      name,
      path: this.node.path,
      backend: readBackend(backend, site, report),
      requiredVersion,
      varFiles: fixedList(props.varFiles, 'varFiles', report).flatMap(
        (file) => fixedText(file, 'Each of varFiles', report) ?? [],
      ),
      site,
    });
  }

  /** Deploys this stack after another, though it reads nothing from it. A reference does this by itself. */
  addDependency(other: Stack): void {
    this.node.addDependency(other);
  }

  /**
   * The escape hatch for what has no construct: writes `value` at a path of the stack's JSON, names exactly as given,
   * after all else. `undefined` removes what is there.
   */
  override(path: string | readonly (string | number)[], value: unknown): void {
    const site = new CallSite();
    addExtra(enclosingStack(this), 'overrides', this, {
      ...readOverride(path, value, site, "'variable.region.const', true"),
      site,
    });
  }
}
