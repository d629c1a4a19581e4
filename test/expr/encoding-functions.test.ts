import { describeCalls, fails, fn, op, UNDECIDED } from '../support/scalar-calls';

describeCalls('JSON', [
  [
    fn('jsonencode', { b: [1e21, null], a: '<&\u2028' }),
    '{"a":"\\u003c\\u0026\\u2028","b":[1000000000000000000000,null]}',
  ],
  [fn('jsonencode', op('/', 1, 0)), fails(/infinite/, 0)],
  [fn('jsondecode', ' {"a": [true, null, "\\ud800"]} '), { a: [true, null, '\ufffd'] }],
  [fn('tostring', fn('jsondecode', '12345678901234567890123')), '12345678901234567890123'],
  [fn('keys', fn('jsondecode', '{"__proto__": 1}')), ['__proto__']],
  [fn('jsondecode', '[1,]'), fails(/not valid JSON: see character 4/, 0)],
  [fn('jsondecode', ''), fails(/ends too soon/, 0)],
  [fn('jsondecode', '{"a": 1, "a": 2}'), UNDECIDED],
]);

describeCalls('CSV', [
  [
    fn('csvdecode', 'a,b\n\n1,\r\n"x\r\ny",""""'),
    [
      { a: '1', b: '' },
      { a: 'x\ny', b: '"' },
    ],
  ],
  [fn('csvdecode', 'a,b'), []],
  [fn('csvdecode', ''), fails(/no header/, 0)],
  [fn('csvdecode', 'a,a'), fails(/same name/, 0)],
  [fn('csvdecode', 'a\n1,2'), fails(/row 2 does not have as many fields/, 0)],
  [fn('csvdecode', 'a\nx"y'), fails(/row 2 has a misplaced quote/, 0)],
]);

describeCalls('encodings and hashes', [
  [fn('base64encode', 'é'), 'w6k='],
  [fn('base64decode', 'w6\nk='), 'é'],
  [fn('base64decode', 'w6k'), fails(/padding/, 0)],
  [fn('base64decode', '/w=='), fails(/not UTF-8/, 0)],
  [fn('urlencode', 'a b~*é'), 'a+b~%2A%C3%A9'],
  [fn('md5', 'a'), '0cc175b9c0f1b6a831c399e269772661'],
  [fn('sha1', 'a'), '86f7e437faa5a7fce15d1ddcb9eaeaea377667b8'],
  [fn('base64sha256', 'a'), 'ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs='],
  [fn('uuidv5', 'dns', 'a'), '4f3f2898-69e3-5a0d-820a-c4e87987dbce'],
  [fn('uuidv5', '{6ba7b810-9dad-11d1-80b4-00c04fd430c8}', 'a'), '4f3f2898-69e3-5a0d-820a-c4e87987dbce'],
  [fn('uuidv5', 'DNS', 'a'), fails(/namespace must be/, 0)],
]);
