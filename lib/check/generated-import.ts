const GENERATED = /(?:^|\/)\.gen\/(?:[^/]+\/(actions|ephemeral)\/)?/;
const RUN_GET =
  'Run `npx synth get`. If the file is still missing, check the spelling of the import, or list its provider, type or module in cdk.json.';
/** An engine leaves out of a schema what it cannot run itself. */
const ENGINES: Readonly<Record<string, string>> = {
  actions: 'Only Terraform 1.14 or later reports actions: `npx synth get --force --engine terraform`.',
  ephemeral: 'After an upgrade to OpenTofu 1.11 or Terraform 1.10, which report ephemeral resources, add `--force`.',
};

/** What to do about an import that is not found, if it is of generated code. */
export function fixForGeneratedImport(specifier: string): string | undefined {
  const match = GENERATED.exec(specifier);
  return match ? [RUN_GET, ENGINES[match[1] ?? '']].filter(Boolean).join('\n') : undefined;
}
