import mapValues from 'lodash/mapValues';
import type { Result } from '../../deploy/runner/commands';
import { HIDDEN } from '../../diagnostics/hidden';
import type { Unit } from '../../deploy/workspace/unit';
import { printableLines } from '../../diagnostics/printable';
import { stringifyExact } from '../../manifest/exact-json';
import type { Report } from './run';

export function reportOf(result: Result, units: readonly Unit[], showSensitive = false): Report {
  const stacks = units.flatMap(({ name }) => {
    const outputs = Object.entries(result.outputs.get(name) ?? {}).map(([output, { sensitive, value }]) => ({
      output,
      value,
      isWithheld: sensitive && !showSensitive,
    }));
    return result.outputs.has(name) ? [[name, outputs] as const] : [];
  });
  const lines = stacks.flatMap(([stack, outputs]) =>
    outputs.map(
      ({ output, value, isWithheld }) => `${stack}.${output} = ${isWithheld ? HIDDEN : stringifyExact(value, 2)}`,
    ),
  );
  const outputs = mapValues(Object.fromEntries(stacks), (own) =>
    Object.fromEntries(own.map(({ output, value, isWithheld }) => [output, isWithheld ? HIDDEN : value])),
  );
  const withheld = stacks
    .map(([stack, own]) => [stack, own.filter((one) => one.isWithheld).map((one) => one.output)] as const)
    .filter(([, names]) => names.length > 0);
  return {
    outcome: result,
    document: { applies: result.rounds.length, rounds: result.rounds },
    outputs: { outputs, ...(withheld.length > 0 && { withheld: Object.fromEntries(withheld) }) },
    text: printableLines(lines.join('\n')),
  };
}
