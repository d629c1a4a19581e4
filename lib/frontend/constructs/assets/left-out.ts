import path from 'node:path';
import ignore from 'ignore';
import { portablePath, projectDirectory, realPathSoFar } from '../../../diagnostics/project';

/** What a deploy writes beside `cdk.json`. It would change the hash with each deploy, and the states hold secrets. */
const WORKING_FILE = /^(?:\.stagecraft|cdk\.states\.json|terraform\..+\.lock\.hcl)$|\.tfstate\b/;

/** Whether an absolute path below the folder `root` is no part of the asset. It looks at that path's own name only. */
export function leftOutOf(root: string, patterns: readonly string[]): (file: string, isFolder: boolean) => boolean {
  // The library's default ignores case, and it takes a name such as "..." for a way out of the folder.
  const rules = ignore({ ignoreCase: false, allowRelativePaths: true }).add(patterns.join('\n'));
  const project = realPathSoFar(projectDirectory());
  return (file, isFolder) =>
    (path.dirname(file) === project && WORKING_FILE.test(path.basename(file))) ||
    (file !== root && rules.ignores(portablePath(root, file) + (isFolder ? '/' : '')));
}
