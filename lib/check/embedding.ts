import { ts } from '@ts-morph/common';
import { Flow, type Source } from './flow';
import { isOperation, methodCall, returnedBy, unwrap } from './syntax';
import type { TokenTypes } from './token-types';

/** String methods whose result still holds the tokens of the receiver and of the arguments. */
const CARRYING = /^(?:concat|toString|valueOf|trim(?:Start|End)?|replace(?:All)?)$/;
/** Ends recursion, and bounds the work on helpers that call each other many times. */
const DEEPEST_CALL = 4;

/** One call that is being followed, so that its result depends on its own arguments and not on another call's. */
interface Frame {
  readonly call: ts.CallExpression;
  readonly caller: Embedding;
  readonly depth: number;
}

type Question = (strings: Embedding, node: ts.Expression) => boolean;

/** Follows strings back to where they were made, since their type does not say that they embed a token. */
export class Embedding {
  private readonly embedding = new Map<ts.Node, boolean>();
  private readonly asking = new Set<ts.Node>();

  constructor(
    private readonly types: TokenTypes,
    private readonly flow = new Flow(types),
    private readonly frame?: Frame,
  ) {}

  /** Whether the expression is a string that embeds a token. */
  embeds(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    if (!this.embedding.has(node)) {
      // Ends the walk where a definition leads back to itself.
      this.embedding.set(node, false);
      this.embedding.set(node, this.trace(node));
    }
    return this.embedding.get(node) === true;
  }

  /** Whether the expression is a token, or a string that embeds one. */
  isLate(expression: ts.Expression): boolean {
    const facts = this.types.factsOf(expression);
    if (!facts) return this.embeds(expression);
    return facts.certain || !this.frame || this.isGivenLate(unwrap(expression));
  }

  /** The same, at any depth of an array or object. */
  contains(expression: ts.Expression): boolean {
    const node = unwrap(expression);
    const items = this.types.itemsOf(node);
    if (this.isLate(node) || (items && this.types.factsOfType(items))) return true;
    const question: Question = (strings, member) => strings.contains(member);
    if (ts.isObjectLiteralExpression(node)) return this.ask(node, this.flow.valuesOf(node), question);
    return this.ask(node, this.flow.itemsOf(node), question) || this.follow(node, question);
  }

  /** Whether every value that the string may have was written in a form that passes the test. */
  isAlways(expression: ts.Expression, test: (made: ts.Expression) => boolean, seen = new Set<ts.Node>()): boolean {
    const node = unwrap(expression);
    if (seen.has(node)) return true;
    seen.add(node);
    const sources = this.flow.sourcesOf(node);
    if (sources.length === 0) return test(node);
    return sources.every((source) => !ts.isParameter(source) && this.isAlways(source, test, seen));
  }

  private trace(node: ts.Expression): boolean {
    if (!this.types.is(node, ts.TypeFlags.StringLike | ts.TypeFlags.Any) && !this.isWidenedToInput(node)) return false;
    if (ts.isTemplateExpression(node)) return node.templateSpans.some(({ expression }) => this.isLate(expression));
    if (ts.isTaggedTemplateExpression(node)) {
      const spans = ts.isTemplateExpression(node.template) ? node.template.templateSpans : [];
      return node.tag.getText() === 'String.raw' && spans.some(({ expression }) => this.isLate(expression));
    }
    if (isOperation(node, '+', '+=', '??', '||')) return this.embeds(node.left) || this.embeds(node.right);
    if (ts.isConditionalExpression(node)) return this.embeds(node.whenTrue) || this.embeds(node.whenFalse);
    if (ts.isCallExpression(node)) {
      const given = (): boolean => node.arguments.some((argument) => this.isLate(argument));
      if (node.expression.getText() === 'String') return given();
      const call = methodCall(node);
      if (call?.method === 'join' && this.types.itemsOf(call.receiver)) return this.contains(call.receiver) || given();
      if (call && CARRYING.test(call.method)) return this.isLate(call.receiver) || given();
    }
    return this.follow(node, (strings, source) => strings.embeds(source));
  }

  private isWidenedToInput(node: ts.Expression): boolean {
    return this.types.factsOfType(this.types.checker.getTypeAtLocation(node))?.certain === false;
  }

  /** An `Input` may be a token, unless the call being followed shows that this one is plain. */
  private isGivenLate(node: ts.Expression): boolean {
    const option = this.flow.optionOf(node);
    const [options] =
      option && this.binds(option.parameter) && this.frame ? argumentOf(this.frame.call, option.parameter) : [];
    const members = options ? this.flow.memberOf(options, option?.key) : [];
    if (members.length > 0) return members.some((member) => this.frame?.caller.isLate(member));

    const sources = this.flow.sourcesOf(node);
    const isUnknown = sources.length === 0 || sources.some((source) => ts.isParameter(source) && !this.binds(source));
    return isUnknown || this.ask(node, sources, (strings, source) => strings.isLate(source));
  }

  /** Puts the question to whatever the name, or the call of the user's own function, has its value from. */
  private follow(node: ts.Expression, question: Question): boolean {
    if (!ts.isCallExpression(node)) return this.ask(node, this.flow.sourcesOf(node), question);
    const depth = (this.frame?.depth ?? 0) + 1;
    const callee = depth > DEEPEST_CALL ? undefined : this.flow.calleeOf(node);
    if (!callee) return false;
    const inside = new Embedding(this.types, this.flow, { call: node, caller: this, depth });
    return returnedBy(callee).some((returned) => question(inside, returned));
  }

  private ask(node: ts.Node, sources: readonly Source[], question: Question): boolean {
    if (this.asking.has(node)) return false;
    this.asking.add(node);
    const answer = sources.some((source) =>
      ts.isParameter(source) ? this.askCallers(source, question) : question(this, source),
    );
    this.asking.delete(node);
    return answer;
  }

  private askCallers(parameter: ts.ParameterDeclaration, question: Question): boolean {
    const { frame } = this;
    if (frame && !this.binds(parameter)) return frame.caller.askCallers(parameter, question);
    const calls = frame ? [frame.call] : this.flow.callsOf(parameter.parent);
    return calls.some((call) => argumentOf(call, parameter).some((given) => question(frame?.caller ?? this, given)));
  }

  private binds(parameter: ts.ParameterDeclaration): boolean {
    return this.frame !== undefined && this.flow.calleeOf(this.frame.call) === parameter.parent;
  }
}

function argumentOf(call: ts.CallExpression | ts.NewExpression, parameter: ts.ParameterDeclaration): ts.Expression[] {
  const position = parameter.parent.parameters.filter(({ name }) => name.getText() !== 'this').indexOf(parameter);
  const given = call.arguments?.slice(position, parameter.dotDotDotToken ? undefined : position + 1) ?? [];
  return given.length === 0 && parameter.initializer ? [parameter.initializer] : given;
}
