import { describeCalls, fails, fn } from '../support/scalar-calls';

describeCalls('format', [
  [fn('format', '%s is 100%%', 'it'), 'it is 100%'],
  [fn('format', '%[2]s %[1]s %s', 'a', 'b'), 'b a b'],
  [fn('format', '%3s|%-3s|%03s|%.1s|%.0s', '🇩🇪', 'a', 'a', 'abc', 'abc'), '  🇩🇪|a  |00a|a|abc'],
  [fn('format', '%q %t', '<\n', 'true'), '"\\u003c\\n" true'],
  [fn('format', '%v %v %v %#v', null, 1234567, { a: [1] }, 'a'), 'null 1.234567e+06 {"a":[1]} "a"'],
  [fn('format', '%+d|%04d|%-4d|%.3d|%#x|%#X|%o|%b', 1, -1, 1, 1, 255, 255, 8, 5), '+1|-001|1   |001|0xff|0XFF|10|101'],
  [fn('format', '%f|%.0f|%08.2f|%e|%.3G', 1.5, 2.5, -1.5, 1500, 1e-7), '1.500000|2|-0001.50|1.500000e+03|1E-07'],
  [fn('format', '%d', 1.5), fails(/%d needs a whole number, but it is given 1.5/, 1)],
  [fn('format', '%s %s', 'a', null), fails(/%s needs a value that is not null/, 2)],
  [fn('format', '%s', ['a']), fails(/%s needs a string/, 1)],
  [fn('format', '100%'), fails(/character 4 of "100%" starts no verb/, 0)],
  [fn('format', '%s %s', 'a'), fails(/takes 2 values, but it is given 1/, 0)],
  [fn('format', '%s', 'a', 'b'), fails(/takes 1 value, but it is given 2/, 2)],
]);

describeCalls('formatlist', [
  [fn('formatlist', '%s-%s%d', 'x', ['a', 'b'], [1, 2]), ['x-a1', 'x-b2']],
  [fn('formatlist', '%s', fn('toset', ['b', 'a'])), ['a', 'b']],
  [fn('formatlist', '%s', 'a'), ['a']],
  [fn('formatlist', '%v', fn('tolist', null)), ['null']],
  [fn('formatlist', '%', []), []],
  [fn('formatlist', '%s%s', ['a'], []), fails(/same length/, 2)],
]);
