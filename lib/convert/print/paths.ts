import { posix } from 'node:path';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import * as build from '../../expr/syntax/build';
import { textIn, type Expr } from '../../expr/syntax/node';
import { isRooted } from '../../frontend/constructs/tokens/project-path';
import { environmentIn } from '../source/reads';
import { quoted, tokenCode, type Code } from './code';
import type { Context } from './context';

/** From the project's folder to that of `path.module` or `path.root`. */
function folderIn({ source }: Context, expr: Expr | undefined): string | undefined {
  const { name, directory = source.directory } = environmentIn(expr) ?? {};
  if (name === 'path.root') return source.rootPath;
  return name === 'path.module' ? portablePath(projectDirectory(), directory) : undefined;
}

/** A path such as `"${path.module}/a"` as text that starts at the project's folder. */
export function fromProject(context: Context, path: Expr): Expr | undefined {
  const [start, second, ...rest] = path.kind === 'template' ? path.parts : [path];
  const [folder, next] = [folderIn(context, start), second ? textIn(second) : ''];
  if (folder === undefined || (second && !next?.startsWith('/'))) return undefined;
  return withStart(folder + (next ?? ''), rest);
}

const withStart = (text: string, rest: readonly Expr[]): Expr =>
  rest.length > 0 ? build.template([build.literal(text), ...rest]) : build.literal(text);

/** A path that started in the root if it was relative. A function such as `Fn.file` starts it at the project by itself. */
export function printPath(context: Context, path: Expr, place: 'function' | 'argument'): Code {
  const { rootPath } = context.source;
  const [start, ...rest] = path.kind === 'template' ? path.parts : [path];
  const text = textIn(start);
  if (text !== undefined && isRooted(text)) return context.print(path);
  const written =
    text === undefined
      ? fromProject(context, path)
      : withStart(rest.length > 0 ? `${rootPath}/${text}` : posix.join(rootPath, text), rest);
  const code = context.print(written ?? path, { kind: 'string' });
  if (written && place === 'function') return code;
  return tokenCode(`${context.use('projectPath')}(${code.text}${written ? '' : `, { from: ${quoted(rootPath)} }`})`);
}
