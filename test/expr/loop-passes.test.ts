import { outcomeOf, testRows } from './hcl-support';

/** 300 × 300 × 300 passes are past the limit. Any one item of the outer loop makes enough of them for a look ahead. */
const inner = (over: string) => `length([for b in ${over} : length([for c in range(300) : a + b + c])])`;
const TOO_MANY = /more than 10,000,000 times/;

testRows('a look ahead lets through', [
  [`sum([for a in range(300) : ${inner('range(a == 0 ? 300 : 0)')}])`, '300'],
  [`sum([for a in range(300) : ${inner('range(300)')} if a < 1])`, '300'],
  [`sum([for a in range(300) : ${inner('range(300)')} if length([for x in [a] : x if x < 1]) > 0])`, '300'],
  [`sum([for a in range(300) : try(a > 0 ? 0 : tonumber("x"), ${inner('range(300)')})])`, '300'],
  // A collection that fails to evaluate for the later items is no error while it is only looked at.
  [`sum([for a in range(300) : try(${inner('[range(300)][a]')}, 0)])`, '300'],
]);

test.each([
  `[for a in range(1000) : ${inner('range(a)')}]`,
  `[for a in range(1000) : ${inner('range(1000 - a)')} if a % 2 == 0]`,
  `[for a in range(1000) : ${inner('range(300)')} if length([for x in [a] : x if x % 2 == 0]) > 0]`,
  `{for a in range(1000) : a => ${inner('{for k in range(a) : k => k}')}}`,
  `[for a in range(1000) : try(${inner('range(a)')}, 0)]`,
])('%s is refused', (hcl) => {
  expect(() => outcomeOf(hcl)).toThrow(TOO_MANY);
});
