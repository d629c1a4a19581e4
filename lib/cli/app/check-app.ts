import fs from 'node:fs';
import path from 'node:path';
import { file as findUp } from 'empathic/find';
import { check, type Finding, toDiagnostic } from '../../check';
import { type Diagnostic, warning } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import { type Launch, SOURCE_FILE } from './launch';

const SHELL_WORD = /"([^"]*)"|'([^']*)'|([^\s"';&|<>()=]+)/g;
/** How synthesis reports a cut string. It names the line that used the string, and the check the line that cut it. */
const ALTERED_STRING = /cut or altered/;

export interface CheckResult {
  readonly checked: boolean;
  readonly findings: readonly Finding[];
  readonly warnings: readonly Diagnostic[];
}

export function checkApp(launch: Launch): CheckResult {
  const entries = entriesOf(launch);
  if (entries.length > 0) return { checked: true, findings: check(entries), warnings: [] };
  const message = `Nothing was checked: \`${launch.text}\` names no source file, and there is no tsconfig.json.`;
  const fix = "Give the app's source file as the app, add a tsconfig.json, or pass --no-check.";
  return { checked: false, findings: [], warnings: [warning(launch.source, message, fix)] };
}

/** The findings and what the app reported, with the more helpful of the two where both saw one mistake. */
export function mergeReports(findings: readonly Finding[], fromApp: readonly Diagnostic[]): Diagnostic[] {
  const errors = fromApp.filter(({ severity }) => severity === 'error');
  const placeOf = ({ file, line }: Finding): string => `${file}:${line}`;
  const isCompilers = ({ kind }: Finding): boolean => kind === 'syntax' || kind === 'type';
  const appSaysIt = (finding: Finding): boolean =>
    errors.some(
      ({ source, message }) =>
        source === placeOf(finding) ||
        (finding.kind === 'syntax' && message.startsWith('Syntax error') && source?.startsWith(`${finding.file}:`)),
    );
  const kept = findings.filter((finding) => !(isCompilers(finding) && appSaysIt(finding)));

  const misused = new Set(kept.map(placeOf));
  const cutsString = kept.some(({ kind }) => kind === 'string');
  const checkSaysIt = ({ severity, source = '', message }: Diagnostic): boolean =>
    severity === 'error' && (misused.has(source) || (cutsString && ALTERED_STRING.test(message)));
  return [...kept.map(toDiagnostic), ...fromApp.filter((diagnostic) => !checkSaysIt(diagnostic))];
}

export function entriesOf({ shell, text }: Pick<Launch, 'shell' | 'text'>): string[] {
  if (!shell) return [text];
  const named = [...text.matchAll(SHELL_WORD)]
    .map(([, doubleQuoted, singleQuoted, bare]) => doubleQuoted ?? singleQuoted ?? bare ?? '')
    .filter((word) => SOURCE_FILE.test(word) && !word.includes('node_modules'))
    .filter((word) => fs.existsSync(path.resolve(projectDirectory(), word)));
  if (named.length > 0) return named;
  const tsconfig = findUp('tsconfig.json', { cwd: projectDirectory() });
  return tsconfig ? [tsconfig] : [];
}
