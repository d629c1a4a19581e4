import { describeCalls, fails, fn, UNDECIDED } from '../support/scalar-calls';

describeCalls('letter case', [
  [fn('upper', 'straße ᾳ ﬁ'), 'STRAßE ᾼ ﬁ'],
  [fn('lower', 'İSTANBUL ΟΔΟΣ'), 'istanbul οδοσ'],
  [fn('title', 'a_b c-d 1a é’a ǆa აა'), 'A_b C-D 1a É’a ǅa აა'],
  [fn('upper', 12), '12'],
  [fn('upper', 'ɤ'), UNDECIDED],
]);

describeCalls('cutting and searching', [
  [fn('chomp', 'a\n b\r\n\r\n'), 'a\n b'],
  [fn('trimspace', '\u0085 a\ufeff\n'), 'a\ufeff'],
  [fn('trim', '😀a😁😀', '😀'), 'a😁'],
  [fn('trimprefix', 'aab', 'a'), 'ab'],
  [fn('trimsuffix', 'abb', ''), 'abb'],
  [fn('startswith', 'e\u0301', 'e'), false],
  [fn('endswith', 'abc', 'bc'), true],
  [fn('strcontains', 'abc', ''), true],
  [fn('substr', 'a👨‍👩‍👧\r\nb', 1, 2), '👨‍👩‍👧\r\n'],
  [fn('substr', 'hello', -9, 2), 'he'],
  [fn('substr', 'hello', 1, 0), ''],
  [fn('substr', 'hello', -2, 0), 'lo'],
  [fn('substr', 'hello', 1.5, 1), fails(/offset must be a whole number, but it is 1.5/, 1)],
  [fn('strrev', 'क्षि🇩🇪🇫🇷'), '🇫🇷🇩🇪षिक्'],
  [fn('substr', '\ufffd\u0301', 0, 1), '\ufffd'],
  [fn('strrev', '😀\u0903\u200d😀'), UNDECIDED],
  [fn('indent', 2, 'a\nb\n'), 'a\n  b\n  '],
  [fn('indent', -1, 'a'), fails(/must not be negative/, 0)],
]);

describeCalls('split and join', [
  [fn('split', ',', ''), ['']],
  [fn('split', '', ''), []],
  [fn('split', '', '😀\r\n'), ['😀', '\r', '\n']],
  [fn('split', 'aa', 'aaa'), ['', 'a']],
  [fn('join', '-', ['a', 1], [], [true]), 'a-1-true'],
  [fn('join', '-', []), ''],
  [fn('join', '', ['e', '\u0301']), 'é'],
  [fn('join', '-', ['a'], ['b', null]), fails(/must hold no null/, 2)],
]);
