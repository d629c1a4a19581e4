import { expectTypeOf } from 'expect-type';
import { DataSource, Fn, token, Variable, type Input, type Stack, type Token } from 'stagecraft';

declare function accept<T>(input: NoInfer<Input<T>>): void;
declare const stack: Stack;
declare const arns: Token<string[]>;
declare const names: Token<Set<string>>;
declare const byName: Token<Record<string, string>>;
declare const flag: Token<boolean>;

interface Statement {
  readonly notActions: Set<string>;
  readonly principals?: Set<{ readonly identifiers: Set<string> }> | null;
  readonly ordered?: string[];
}
class Policy extends DataSource<{ statement?: Input<Statement[] | null> }> {}

const mapped = arns.map((arn) => ({ notActions: ['s3:*'], principals: [{ identifiers: [arn] }] }));
new Policy(stack, 'mapped', { statement: mapped });
accept<Statement[]>(mapped);
accept<Set<Statement>>(mapped);
accept<Statement>(mapped.at(0));
accept<Statement[]>(arns.map(() => ({ notActions: arns })));
accept<Statement[]>(arns.map(() => ({ notActions: flag.ifElse(names, []) })));
accept<Statement[]>(Fn.concat(mapped, [{ notActions: names }]));
accept<{ inner: Statement[] }[]>([{ inner: mapped }]);
accept<Record<string, Set<string>>>(byName.mapValues((value) => [value]));
accept<Set<Set<string>>>(arns.chunk(2));
accept<readonly Set<string>[]>(arns.chunk(2));
accept<[string, Set<string>]>(token(['a', arns] as const));
new Variable(stack, 'v', { type: 'map(object({ ids = set(string) }))', default: { a: { ids: ['x'] } } });

// @ts-expect-error the items keep their type
accept<Statement[]>(arns.map(() => ({ notActions: [1] })));
// @ts-expect-error a string is no set
accept<Statement[]>(arns.map((arn) => ({ notActions: arn })));
// @ts-expect-error a required field stays required
accept<Statement[]>(arns.map(() => ({ ordered: arns })));
// @ts-expect-error a set has no order, at any depth
accept<Statement[]>(arns.map(() => ({ notActions: names, ordered: names })));

// An input that holds no set is read as the type that it declares.
declare const rows: Input<{ cells: string[][] }[]>;
expectTypeOf(token(rows)).toExtend<Token<{ cells: string[][] }[]>>();

type Json = string | Json[] | { [key: string]: Json };
interface Tree {
  tags: Set<string>;
  children: Tree[];
}
accept<Json>(arns.map((arn) => ({ list: [arn] })));
accept<Tree>(token({ tags: ['a'], children: [{ tags: arns, children: [] }] }));
