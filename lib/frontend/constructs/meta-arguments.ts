import type { Report } from './problems';

const AS_OPTION: Readonly<Record<string, string>> = {
  depends_on: '{ dependsOn: [other] }',
  provider: '{ provider }',
  lifecycle: '{ lifecycle: { preventDestroy: true } }',
  provisioner: "{ provisioners: [{ type: 'local-exec', command }] }",
  provisioners: "{ provisioners: [{ type: 'local-exec', command }] }",
};

export interface Call {
  /** `new Zone(`, and what follows the id, such as the type of a raw resource. */
  readonly className: string;
  readonly id: string;
  readonly type?: string;
}

export function isRepeatArgument(name: string): boolean {
  return name === 'count' || name === 'for_each' || name === 'forEach';
}

export function isMetaArgument(name: string): boolean {
  return isRepeatArgument(name) || Object.hasOwn(AS_OPTION, name);
}

/** Explains an argument that was written as in HCL, by showing the same code as it is written here. */
export function reportMetaArgument(name: string, value: unknown, call: Call, report: Report): void {
  if (!isRepeatArgument(name)) {
    report(
      `"${name}" is an option, not an argument of the provider.`,
      `Pass it in the options, after the arguments: ${AS_OPTION[name] ?? ''}`,
    );
    return;
  }
  const id = `'${call.id}'`;
  const head =
    name === 'count'
      ? `count(scope, ${id}, ${typeof value === 'number' ? value : 'n'}, (scope, index) =>`
      : `forEach(scope, ${id}, collection, (scope, value, key) =>`;
  report(
    `"${name}" cannot be given to a resource: it is repeated from outside, with ${name === 'count' ? 'count' : 'forEach'}().`,
    `Write it as\n  ${head}\n    new ${call.className}(scope, 'this', ${call.type ? `'${call.type}', ` : ''}{ ... }));`,
  );
}
