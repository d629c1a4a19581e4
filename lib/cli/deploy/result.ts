import type { Result } from '../../deploy/runner/commands';
import { HIDDEN } from '../../deploy/workspace/secrets';
import type { Unit } from '../../deploy/workspace/unit';
import { printableLines } from '../../diagnostics/printable';
import type { Report } from './run';

export function reportOf(result: Result, units: readonly Unit[]): Report {
  const outputs = units.flatMap(({ name }) => {
    const values = result.outputs.get(name);
    return values ? [[name, values] as const] : [];
  });
  const lines = outputs.flatMap(([stack, values]) =>
    Object.entries(values).map(
      ([name, value]) => `${stack}.${name} = ${value === HIDDEN ? HIDDEN : JSON.stringify(value, null, 2)}`,
    ),
  );
  const document = { applies: result.rounds.length, rounds: result.rounds, outputs: Object.fromEntries(outputs) };
  return { outcome: result, document, text: printableLines(lines.join('\n')) };
}
