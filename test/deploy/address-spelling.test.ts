import { formatAddress, respell, respellTyped } from '../../lib/address/address';

test.each([
  [' a.b ', 'a.b'],
  ['a . b [ 01 ]', 'a.b[1]'],
  ['resource.a.b', 'a.b'],
  ['module.m[ "x" ].resource.a.b', 'module.m["x"].a.b'],
  [String.raw`a.b["\u0041"]`, 'a.b["A"]'],
  ['a.b["e\u0301"]', 'a.b["\u00e9"]'],
])('%j is %j', (typed, written) => expect(respellTyped(typed)).toBe(written));

test.each(['a.b c', 'a.b[" x . [ y"]', String.raw`a.b["\" . "]`, 'resource.b', 'module.resource.a.b', 'a.b[x]'])(
  '%j stays as it is, so that it cannot name another instance',
  (typed) => expect(respellTyped(typed)).toBe(typed),
);

test.each([
  ['मुंबई', 'मुंबई'],
  [String.raw`東京\u3000本社`, '東京\u3000本社'],
  [String.raw`a\u200db`, 'a\u200db'],
  [String.raw`\U000e0067`, '\u{e0067}'],
  [String.raw`a\\u0041`, String.raw`a\u0041`],
])('the key that the engine writes as "%s" is respelt as we write it', (engines, key) => {
  const ours = `${formatAddress({ resource: 'module.m', key })}.${formatAddress({ resource: 'a.b', key })}`;
  expect(respell(`module.m["${engines}"].a.b["${engines}"]`)).toBe(ours);
  expect(respell(ours)).toBe(ours);
});
