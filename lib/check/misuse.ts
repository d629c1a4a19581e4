import type { ts } from '@ts-morph/common';
import { Embedding } from './embedding';
import type { Problem } from './problem';
import { comparison, switchOnToken } from './rules/comparisons';
import { condition, fallback, predicate } from './rules/conditions';
import { arithmetic, indexing, keys, search } from './rules/lookups';
import type { Rule } from './rules/rule';
import { stringArgument, stringMember, stringTakenApart } from './rules/strings';
import { TokenTypes } from './token-types';

const RULES: readonly Rule[] = [
  condition,
  fallback,
  predicate,
  comparison,
  switchOnToken,
  arithmetic,
  indexing,
  keys,
  stringMember,
  stringTakenApart,
  search,
  stringArgument,
];

/** The places where the file treats a token as the value that it stands for. */
export function findMisuse(file: ts.SourceFile, checker: ts.TypeChecker): Problem[] {
  const types = new TokenTypes(checker);
  const context = { types, strings: new Embedding(types) };
  const problems: Problem[] = [];
  const visit = (node: ts.Node): void => {
    for (const rule of RULES) {
      const problem = rule(node, context);
      if (!problem) continue;
      problems.push(problem);
      break;
    }
    node.forEachChild(visit);
  };
  visit(file);
  return problems;
}
