import { Stack } from '../../frontend/constructs/stack';
import { PlainRoot } from '../simulation';
import { differences, fieldOf, show } from './difference';
import { simulationOf } from './subject';
import { indented, verdict, type Verdict } from './verdict';

export function toHaveOutputs(subject: unknown, expected: Readonly<Record<string, unknown>>): Verdict {
  const { outputs, scope } = simulationOf(subject);
  const wrong =
    scope instanceof Stack || scope instanceof PlainRoot
      ? compareNamed(outputs, expected, '')
      : Object.entries(expected).flatMap(([stack, named]) => {
          const actual = fieldOf(outputs, stack);
          if (actual === undefined) return [`${stack}: no such stack. An app's outputs are by stack first.`];
          const isListed = typeof named === 'object' && named !== null && !('asymmetricMatch' in named);
          return isListed ? compareNamed(actual, named, `${stack}.`) : differences(actual, named, 'whole', stack);
        });
  return verdict(wrong.length === 0, `have the outputs ${show(expected)}`, () => [
    `They are ${show(outputs)}`,
    ...indented(wrong),
  ]);
}

function compareNamed(outputs: unknown, expected: object, prefix: string): string[] {
  return Object.entries(expected).flatMap(([name, value]) =>
    differences(fieldOf(outputs, name), value, 'whole', prefix + name),
  );
}
