import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { Fn, forEach, Output, TerraformData, token, Variable } from 'stagecraft';
import { deployByManifest } from '../support/apps';
import { mustRunEngine, onEachEngine } from '../support/engines';
import { APPLY, data, prepare, variable } from './emit-support';

const SEED = Number(process.env.STAGECRAFT_TEST_SEED ?? 1);
const SYNTAX = [...'$%{}~"\\\r\n$%{', '${', '%{', '$${', '%%{', '//', '/', '#', '__proto__', 'a', 'n', 'u', '=', ' '];
const UNUSUAL = [
  ...'\uFEFF\0\x01\b\t\x1B\x7F\x85\u2028\u0301\u0338\u0303\u200D\u0600\u0D4E\u{110BD}😀\u{10FFFF}\uFFFD',
];
const piece = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...SYNTAX) },
  { weight: 4, arbitrary: fc.constantFrom(...UNUSUAL) },
  // Not any astral character: the engines compose U+10070 with an accent as if it were U+0070.
  { weight: 1, arbitrary: fc.integer({ min: 0, max: 0xd7ff }).map((code) => String.fromCodePoint(code)) },
);

/** Distinct after normalisation, so that they can be keys. */
function sample(size: number) {
  const random = fc.sample(fc.string({ unit: piece, maxLength: 6 }), { seed: SEED, numRuns: size });
  return [...new Map(['', '//', '__proto__', ...random].map((text) => [text.normalize(), text])).values()];
}

const nfc = (texts: string[]) => texts.map((text) => text.normalize());
const byKey = (texts: string[]) => Object.fromEntries(texts.map((text, at) => [text, at]));
const keysInOrder = (map: Record<string, number>) => Object.keys(map).sort((a, b) => map[a]! - map[b]!);

onEachEngine('any string', (engine) => {
  test('arrives as written in values, keys, templates, expressions, defaults and descriptions', () => {
    const texts = sample(400);
    const described = texts.slice(0, 60);
    const { root } = prepare(engine, (stack) => {
      const x = variable(stack, 'x', 'X');
      const lists = {
        plain: texts,
        before: texts.map((text) => `${text}${x}`),
        after: texts.map((text) => `${x}${text}`),
        between: texts.map((text) => `${x}${text}${x}`),
      };
      const keys = { plain: byKey(texts), template: byKey(lists.between) };
      const map = variable(stack, 'map', keys.plain);
      const all = {
        json: { lists, keys },
        expression: Fn.merge({ lists }, { keys }),
        defaults: variable(stack, 'defaults', { texts, keys: keys.plain }),
        read: texts.map((text) => map.get(text)),
      };
      new Output(stack, 'all', { value: all, sensitive: true });
      data(stack, 'holder', all);
      described.forEach((description, at) => new Variable(stack, `d${at}`, { type: 'any', default: 1, description }));
      described.forEach((description, at) => new Output(stack, `o${at}`, { value: description, description }));
    });
    mustRunEngine(engine, root, ['plan', '-json', '-out=saved']);
    const plan = JSON.parse(mustRunEngine(engine, root, ['show', '-json', 'saved']));
    const [module, { outputs }] = [plan.configuration.root_module, plan.planned_values];

    for (const { json, expression, defaults, read } of [
      outputs.all.value,
      plan.resource_changes[0].change.after.input,
    ]) {
      for (const { lists, keys } of [json, expression]) {
        expect(lists.plain).toEqual(nfc(texts));
        expect(lists.before).toEqual(nfc(texts.map((text) => `${text}X`)));
        expect(lists.after).toEqual(nfc(texts.map((text) => `X${text}`)));
        expect(lists.between).toEqual(nfc(texts.map((text) => `X${text}X`)));
        expect(keysInOrder(keys.plain)).toEqual(nfc(texts));
        expect(keysInOrder(keys.template)).toEqual(lists.between);
      }
      expect(defaults.texts).toEqual(nfc(texts));
      expect(keysInOrder(defaults.keys)).toEqual(nfc(texts));
      expect(read).toEqual(texts.map((_, at) => at));
    }
    expect(described.map((_, at) => outputs[`o${at}`].value)).toEqual(nfc(described));
    expect(described.map((_, at) => module.variables[`d${at}`].description ?? '')).toEqual(nfc(described));
    expect(described.map((_, at) => module.outputs[`o${at}`].description ?? '')).toEqual(nfc(described));
  });

  test('is a key of a forEach, with one address whenever it is known', () => {
    const texts = sample(24);
    const { root, outputs } = deployByManifest(engine, (stack) => {
      const sources = {
        proved: token(texts),
        plan: variable(stack, 'v', texts),
        late: data(stack, 'l', Fn.tolist(texts)).output,
      };
      for (const [name, source] of Object.entries(sources)) {
        const all = forEach(stack, name, source as typeof sources.proved, (scope, text) => {
          const own = data(scope, 'x', text);
          return forEach(scope, 'inner', [text], (scope, _, key) => data(scope, 'x', [own.output, key]));
        });
        new Output(stack, `of_${name}`, { value: all.map((inner) => inner.map((x) => x.output).values()).values() });
      }
    });
    const { resources } = JSON.parse(mustRunEngine(engine, root, ['show', '-json'])).values.root_module;
    const keysOf = (name: string) => resources.flatMap((one: any) => (one.name === name ? [one.index] : [])).sort();
    const escaped = nfc(texts).map((text) => text.replaceAll('%', '%25').replaceAll('/', '%2F'));
    for (const name of ['proved', 'plan', 'late']) {
      expect(keysOf(`${name}_x`)).toEqual(nfc(texts).sort());
      expect(keysOf(`${name}_inner_x`)).toEqual(nfc(escaped.map((text) => `${text}/${text}`)).sort());
      expect(outputs[`of_${name}`].flat(2).sort()).toEqual(nfc([...texts, ...texts]).sort());
    }
  });

  test('reaches the environment of a provisioner', () => {
    const texts = sample(200).filter((text) => !text.includes('\0'));
    const environment = Object.fromEntries(texts.map((text, at) => [`TEXT_${at}`, text]));
    const command = `printf '%s\\0' ${texts.map((_, at) => `"$TEXT_${at}"`).join(' ')} > seen`;
    const { root } = prepare(engine, (stack) => {
      new TerraformData(stack, 'x', {}, { provisioners: [{ type: 'local-exec', command, environment }] });
    });
    mustRunEngine(engine, root, APPLY);
    expect(fs.readFileSync(path.join(root, 'seen'), 'utf8').split('\0').slice(0, -1)).toEqual(nfc(texts));
  });

  test('is an id that gives a valid name', () => {
    const letters = fc.sample(fc.integer({ min: 0xa0, max: 0x52f }), { seed: SEED, numRuns: 300 });
    const ids = [...sample(60), ...letters.map((code) => String.fromCodePoint(code)), '1', '-', 'é', '名前', 'a.b'];
    const { root } = prepare(engine, (stack) => {
      ids.forEach((id, at) => data(stack, `${id}x${at}`, variable(stack, `${id}v${at}`, 1)));
    });
    expect(mustRunEngine(engine, root, ['validate'])).toContain('Success');
  });
});

onEachEngine('any number', (engine) => {
  test('keeps its digits and its type', () => {
    const numbers = [0, -1, 0.1, -2.5e-7, 1e21, -1e30, 2 ** 53, 123456789012345678901234567890n, -(2n ** 70n)];
    const written = ['0', '-1', '0.1', '-0.00000025', `1${'0'.repeat(21)}`, `-1${'0'.repeat(30)}`];
    const { outputs } = deployByManifest(engine, (stack) => {
      const zero = variable(stack, 'zero', 0);
      const forms = {
        argument: data(stack, 'x', numbers).output,
        operand: numbers.map((n) => zero.minus(n).negate().plus(0)),
        default: variable(stack, 'numbers', numbers),
      };
      for (const [name, form] of Object.entries(forms)) new Output(stack, `of_${name}`, { value: Fn.jsonencode(form) });
      new Output(stack, 'extremes', { value: [5e-324, Number.MAX_VALUE] });
    });
    const expected = `[${[...written, ...numbers.slice(written.length)].join(',')}]`;
    expect(outputs).toEqual({
      of_argument: expected,
      of_operand: expected,
      of_default: expected,
      extremes: [5e-324, Number.MAX_VALUE],
    });
  });
});
