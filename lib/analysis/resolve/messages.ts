import { error, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { isFileSite } from '../../diagnostics/site';
import type { BlockRecord, RepeatRecord } from '../../program/program';
import type { Cause } from '../waits/causes';

const LOOKS_LIKE_AN_ID = /[._](id|arn)s?$/;

export function secretKeys(repeat: RepeatRecord, secret: string): Diagnostic {
  return error(
    repeat.site,
    `The keys of the forEach "${repeat.path}" are made from the sensitive value ${secret}. Keys become addresses, which every plan shows.`,
    'Key it by names that are not secret, with the secrets as values: { admin: password }. If the keys may be shown, use Fn.nonsensitive().',
  );
}

export function secretImportId(block: BlockRecord, secret: string): Diagnostic {
  const message = `The importId of "${block.path}" is made from the secret ${secret}, and the engine shows it in every plan.`;
  return error(block.site, message, 'If it may be shown, wrap it in Fn.nonsensitive().');
}

/** Only a warning if the call is in a module, of which the engine may install another version. */
export function neverKnown(
  subject: string,
  owner: RepeatRecord | BlockRecord,
  cause: Cause & { kind: 'never' },
): Diagnostic {
  const call = cause.site?.source;
  const diagnostic = error(
    owner.site,
    `${subject} can never be known: it depends on ${cause.label}, which has a new, unknown value at every plan.`,
    `Use ${isFileSite(cause.site) ? 'plantimestamp() or a variable' : 'Fn.plantimestamp() or a Variable'}, or keep the value in a resource that does not change, such as random_id or time_static.`,
    call && call !== owner.site.source ? [`${call}  calls ${cause.label}`] : undefined,
  );
  return isFileSite(cause.site) ? { ...diagnostic, severity: 'warning' } : diagnostic;
}

/** For a count inside a `Module`, of which the manifest can say no more than that it is not proved. */
export function troubleInModule(repeat: RepeatRecord, causes: readonly Cause[]): Diagnostic[] {
  return causes.flatMap((cause) => {
    if (cause.kind === 'never')
      return { ...neverKnown(`The count of ${repeat.owner?.address ?? ''}`, repeat, cause), severity: 'warning' };
    const fix = `Run \`npx synth explain ${repeat.path}\` to see what it is made from, and change that input or the module.`;
    return cause.kind === 'refused' && (cause.label === repeat.path || !cause.note.startsWith('The engine'))
      ? warning(repeat.site, cause.note, fix)
      : [];
  });
}

export function keysFromIds(repeat: RepeatRecord, causes: readonly Cause[]): Diagnostic[] {
  const id = causes.find((cause) => cause.kind === 'apply' && LOOKS_LIKE_AN_ID.test(cause.label));
  if (!id) return [];
  const message = `The keys of the forEach "${repeat.path}" are made from ${id.label}. That costs a stage, and whenever the id changes, the instance is destroyed and another is created at a new address.`;
  const fix =
    "Key it by names that you choose, with the ids as values: forEach(scope, id, { web: web.id, db: db.id }, ...), or pass { key: (item) => item.get('name') }.";
  return [warning(repeat.site, message, fix)];
}
