import { describeCalls, fails, fn, UNDECIDED } from '../support/scalar-calls';

describeCalls('regex and regexall', [
  [fn('regex', '\\d+', 'a12b3'), '12'],
  [fn('regex', '(a)|(b)', 'b'), [null, 'b']],
  [fn('regex', '(?P<key>\\w+)=(?<value>\\w*)', 'a='), { key: 'a', value: '' }],
  [fn('regex', '(?i)\\pL+', '1Éa'), 'Éa'],
  [fn('regex', 'x', 'a'), fails(/"x" matches no part of "a"/, 1)],
  [fn('regex', '(?P<a>a)(b)', 'ab'), fails(/named and unnamed/, 0)],
  [fn('regex', '(?<=a)b', 'ab'), fails(/pattern is not valid/, 0)],
  [fn('regex', '(?P<x>a)|(?P<x>b)', 'a'), UNDECIDED],
  [fn('regexall', 'a*', 'baaac'), ['', 'aaa', '']],
  [fn('regexall', '', '😀'), ['', '']],
  [fn('regexall', '(x)', 'a'), []],
  [fn('regexall', '(a+)+$', `${'a'.repeat(60)}!`), []],
]);

describeCalls('replace', [
  [fn('replace', 'a.b.c', '.', '$&'), 'a$&b$&c'],
  [fn('replace', 'a😀', '', '-'), '-a-😀-'],
  [fn('replace', 'a/b', '/', '-'), 'a-b'],
  [fn('replace', 'ab', '/(a)/', '$1x|${1}x|$$|$|$01|$2|$0'), '|ax|$|$|||ab'],
  [fn('replace', 'ab', '/(?P<first>a)(b)/', '$2$first$constructor'), 'ba'],
  [fn('replace', 'a', '/(/', ''), fails(/pattern is not valid/, 1)],
]);
