import { count, Fn, forEach, Output, when } from 'stagecraft';
import { deployByManifest } from '../support/apps';
import { onEachEngine } from '../support/engines';
import { data } from '../synth/emit-support';

onEachEngine('a when that is false before any plan', (engine) => {
  test.each([
    ['a constant', () => false],
    ['a missing file', () => Fn.fileexists('missing.txt')],
  ])('deploys nothing of the repeats in it, given %s', (_title, condition) => {
    const { inputs, outputs } = deployByManifest(engine, (stack) => {
      const off = when(stack, 'off', condition(), (scope) => {
        const each = forEach(scope, 'each', { a: 'x' }, (inner, value) => data(inner, 'value', value));
        count(scope, 'copies', 2, (inner) => data(inner, 'size', each.length));
        data(scope, 'size', each.length);
      });
      new Output(stack, 'made', { value: off.length });
    });
    expect({ inputs, outputs }).toEqual({ inputs: {}, outputs: { made: 0 } });
  });
});
