import { call, conditional, literal, operation, or, reference, spelledOut, template } from '../../../expr/syntax/build';
import type { Expr, Referent } from '../../../expr/syntax/node';
import { STRING } from '../../../expr/values/type';

/** The folder of `cdk.json`. The engine runs in the stack's folder, so only the emitter knows the way there. */
export const PROJECT: Referent = { kind: 'project', repeat: undefined };

const PROJECT_FOLDER = reference(PROJECT, '', { type: STRING });
/** From the root, the home folder or a drive, or the path of an asset. Valid in JavaScript and in RE2. */
const ROOTED = /^(?:[/\\~]|[A-Za-z]:[/\\]|\.\.\/\.\.\/assets\/[0-9a-f]{64})/;

/** Whether the first argument of one of the engine's functions is a path. */
export const takesPath = (name: string): boolean =>
  name.startsWith('file') || name === 'templatefile' || name === 'abspath';

export const isRooted = (path: string): boolean => ROOTED.test(path);

/** The path, with a relative one starting at the folder of `cdk.json`, or at `from`, which starts there. */
export function projectPath(path: Expr, from = ''): Expr {
  const start = path.kind === 'template' ? path.parts[0] : path;
  if (start === PROJECT_FOLDER) return path;
  const inProject = template([PROJECT_FOLDER, literal(from ? `/${from}/` : '/'), path], path.site);
  if (start?.kind === 'literal') return ROOTED.test(String(start.value)) ? path : inProject;
  const roots = call('length', [call('regexall', [literal(ROOTED.source), path], path.site)]);
  // An attribute such as an archive's `output_path` gives back a path that was resolved already.
  const isResolved = or(
    operation('>', [roots, literal(0)]),
    call('startswith', [path, template([PROJECT_FOLDER, literal('/')])]),
  );
  return spelledOut(conditional(isResolved, path, inProject, path.site), 'project path', [path, literal(from)]);
}
