import { asEngineWritesIt } from '../../lib/address/address';

test.each([
  [' a.b ', 'a.b'],
  ['a . b [ 01 ]', 'a.b[1]'],
  ['resource.a.b', 'a.b'],
  ['module.m[ "x" ].resource.a.b', 'module.m["x"].a.b'],
  [String.raw`a.b["\u0041"]`, 'a.b["A"]'],
  ['a.b["e\u0301"]', 'a.b["\u00e9"]'],
])('%j is %j', (typed, written) => expect(asEngineWritesIt(typed)).toBe(written));

test.each(['a.b c', 'a.b[" x . [ y"]', String.raw`a.b["\" . "]`, 'resource.b', 'module.resource.a.b', 'a.b[x]'])(
  '%j stays as it is, so that it cannot name another instance',
  (typed) => expect(asEngineWritesIt(typed)).toBe(typed),
);
