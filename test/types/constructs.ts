import { expectTypeOf } from 'expect-type';
import {
  attribute,
  count,
  forEach,
  isToken,
  token,
  RemoteState,
  Resource,
  resource,
  TerraformData,
  Variable,
  when,
} from 'stagecraft';
import type { Input, Stack, Token } from 'stagecraft';

declare const stack: Stack;

@resource('aws_route53_zone')
class Zone extends Resource<{ name: Input<string>; ttl?: Input<number> }> {
  @attribute() readonly nameServers!: Token<string[]>;
  @attribute() readonly id!: Token<string>;
  @attribute() readonly records!: Token<Set<{ name: string; ttl: number }>>;
}

const zone = new Zone(stack, 'zone', { name: 'example.com' });
expectTypeOf(zone.attr<number>('serial')).toEqualTypeOf<Token<number>>();
// @ts-expect-error a required argument is missing
new Zone(stack, 'zone', {});
// @ts-expect-error so are all of them
new Zone(stack, 'zone');
// @ts-expect-error a list is not a string
new Zone(stack, 'zone', { name: zone.nameServers });
// @ts-expect-error there is one way to repeat
new Zone(stack, 'zone', { name: 'a', count: 2 });
// @ts-expect-error the engine needs this before any token has a value
new Zone(stack, 'zone', { name: 'a' }, { lifecycle: { preventDestroy: zone.id.equals('a') } });

class Untyped extends Resource {}
new Untyped(stack, 'bare');
new Untyped(stack, 'any', { anything: 1 });

export class Wrong extends Resource {
  // @ts-expect-error an attribute is a token
  @attribute() readonly id!: string;
}

const counted = count(stack, 'c', zone.nameServers.length, (scope, index) => {
  expectTypeOf(index).toEqualTypeOf<Token<number>>();
  return new Zone(scope, 'zone', { name: zone.nameServers.at(index) });
});
expectTypeOf(counted.length).toEqualTypeOf<Token<number>>();
expectTypeOf(counted.map((one) => ({ id: one.id }))).toEqualTypeOf<Token<{ id: string }[]>>();
// @ts-expect-error a count is a number
count(stack, 'c', zone.nameServers, () => 1);
// @ts-expect-error the instances are not one resource
void counted.id;

const keyed = forEach(
  stack,
  'f',
  zone.records,
  (scope, record, key) => {
    expectTypeOf(record).toEqualTypeOf<Token<{ name: string; ttl: number }>>();
    return new Zone(scope, 'zone', { name: key, ttl: record.get('ttl') });
  },
  { key: (record) => record.get('name') },
);
expectTypeOf(keyed.map((one) => one.id)).toEqualTypeOf<Token<Record<string, string>>>();
expectTypeOf(keyed.map((one) => one.id).values()).toEqualTypeOf<Token<string[]>>();
forEach(stack, 'f', { a: zone.id, b: 'x' }, (_, value) => expectTypeOf(value).toEqualTypeOf<Token<string>>());
forEach(stack, 'f', [80, 443], (_, port) => expectTypeOf(port).toEqualTypeOf<Token<number>>());
forEach(
  stack,
  'f',
  keyed.map((one) => one.nameServers),
  (_, servers) => expectTypeOf(servers).toEqualTypeOf<Token<string[]>>(),
);
// @ts-expect-error a string is not a collection
forEach(stack, 'f', zone.id, () => 1);
// @ts-expect-error a key is a string or a number
forEach(stack, 'f', zone.records, () => 1, { key: (record) => record });

const optional = when(stack, 'w', zone.id.equals('a'), (scope) => new Zone(scope, 'zone', { name: 'a' }));
expectTypeOf(optional.map((one) => one.id).orElse('none')).toEqualTypeOf<Token<string>>();
// @ts-expect-error it may be absent
new Zone(stack, 'zone', { name: optional.map((one) => one.id) });
// @ts-expect-error a condition is a boolean
when(stack, 'w', zone.id, () => 1);

expectTypeOf(new TerraformData(stack, 'd', { input: { ids: [zone.id], n: 1 } }).output).toEqualTypeOf<
  Token<{ ids: string[]; n: number }>
>();
expectTypeOf(new TerraformData(stack, 'd', { input: 'text' }).output).toEqualTypeOf<Token<string>>();
expectTypeOf(new TerraformData(stack, 'd', { input: zone.nameServers }).output).toEqualTypeOf<Token<string[]>>();
expectTypeOf(new TerraformData<string[]>(stack, 'd', { input: zone.nameServers }).output).toEqualTypeOf<
  Token<string[]>
>();

expectTypeOf(new Variable(stack, 'v', { type: 'list(number)', default: [1] }).value).toEqualTypeOf<Token<number[]>>();
expectTypeOf(new Variable<'a' | 'b'>(stack, 'v', { type: 'string' }).value).toEqualTypeOf<Token<'a' | 'b'>>();
new Variable(stack, 'v', { type: 'number', validations: (n) => [{ condition: n.atLeast(1), message: 'Too few.' }] });
// @ts-expect-error the default does not fit the type
new Variable(stack, 'v', { type: 'number', default: 'one' });

const state = new RemoteState<{ tables: string[] }>(stack, 's', { backend: { type: 'local' } });
expectTypeOf(state.get('tables')).toEqualTypeOf<Token<string[]>>();
// @ts-expect-error it has no such output
state.get('table');

declare const size: Input<number>;
if (isToken(size)) expectTypeOf(token(size)).toEqualTypeOf<Token<number>>();
else expectTypeOf(size).toEqualTypeOf<number>();

// A resource that holds something particular can stand where one that holds anything is wanted.
let previous = new TerraformData(stack, 'first');
previous = new TerraformData(stack, 'second', { input: previous.id });
const named = new TerraformData(stack, 'named', { input: { name: previous.id } });
export const holders: TerraformData[] = [previous, named];
// @ts-expect-error It holds an object.
export const mistyped: TerraformData<string> = named;
export const variables: Variable[] = [new Variable(stack, 'size', { type: 'number' })];
