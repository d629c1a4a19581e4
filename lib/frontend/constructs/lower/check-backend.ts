import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { toPlain } from '../../../expr/eval/plain';
import { has, Trait } from '../../../expr/syntax/node';
import { constantOf } from '../../../program/constants';
import type { StackRecord } from '../../../program/program';

const INTERPOLATION = /[$%]\{/;

/** The engine reads a backend before anything else, and only OpenTofu reads its strings as templates. */
export function checkBackend({ backend, site, name }: StackRecord): Diagnostic[] {
  return [...backend.config].flatMap(([setting, expr]) => {
    if (has(expr, Trait.invalid)) return [];
    const value = constantOf(expr, '.');
    const subject = `The backend setting "${setting}" of the stack "${name}"`;
    if (!value)
      return error(
        site,
        `${subject} holds a token, but the engine reads the backend settings before any token has a value.`,
        'Write it out, or read it from the context.',
      );
    if (!INTERPOLATION.test(JSON.stringify(toPlain(value)))) return [];
    const fix = "Give this setting through the backend's environment variable.";
    return error(site, `${subject} contains "\${" or "%{", which OpenTofu and Terraform read differently.`, fix);
  });
}
