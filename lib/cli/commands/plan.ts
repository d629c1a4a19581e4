import { stripVTControlCharacters } from 'node:util';
import { preview, previewDrift, type Planned } from '../../deploy/preview/preview';
import { prepare } from '../../deploy/runner/preflight';
import { saveRounds, type Saving } from '../../deploy/runner/saved-rounds';
import { clearSavedRounds } from '../../deploy/runner/saved-rounds-file';
import { printable } from '../../diagnostics/printable';
import type { SynthesisOptions } from '../app/synthesize';
import { formatMarkdown, inlineCode, markdownWarnings } from '../deploy/markdown';
import type { EngineOptions } from '../deploy/options';
import { formatPlans } from '../deploy/plan-view';
import { runWithEngine, type Context, type Report } from '../deploy/run';
import { chosenStacks } from '../deploy/stacks';
import { ReportedFailure } from '../reported-failure';
import { colorsOf } from '../terminal';

export interface PlanOptions extends EngineOptions {
  readonly out?: string;
  readonly markdown?: boolean;
  readonly detailedExitcode?: boolean;
}

const EXIT_WITH_WORK = 2;

export async function plan(stacks: readonly string[], options: PlanOptions): Promise<void> {
  const { out, markdown, json, refreshOnly } = options;
  const found = { pending: false };

  async function work({ session, console, assembly }: Context): Promise<Report> {
    const chosen = chosenStacks(session.setup.units, stacks, options);
    if (out !== undefined) clearSavedRounds(out);
    await prepare(session, chosen, 'plans');
    const saving = out === undefined ? undefined : await saveRounds(session, chosen, out, refreshOnly);
    const planned =
      saving ?? (await (refreshOnly ? previewDrift(session, chosen) : preview(session, chosen, assembly?.previews)));
    const warnings = session.warnings.map((one) => session.setup.secrets.hideInDiagnostic(one));
    console.warn(planned.problems);
    found.pending = planned.plans.some(({ pending }) => pending);
    const ending =
      saving && out !== undefined ? [describeSaving(saving, markdown ? inlineCode(out) : printable(out))] : [];
    return {
      outcome: planned,
      document: {
        pending: found.pending,
        ...(saving && { saved: saving.saved, more: saving.more }),
        stacks: planned.plans.map((one) => ({ ...one, text: stripVTControlCharacters(one.text) })),
      },
      text: session.setup.secrets.hideIn(
        [markdown && markdownWarnings(warnings), format(planned, markdown), ...ending].filter(Boolean).join('\n\n'),
      ),
    };
  }

  const withPreviews: PlanOptions & SynthesisOptions = {
    ...options,
    preview: out === undefined && !refreshOnly,
    listsChanges: json,
  };
  await runWithEngine(withPreviews, work, !markdown && !json);
  if (options.detailedExitcode && found.pending) throw new ReportedFailure(EXIT_WITH_WORK);
}

function format({ plans, failures, skipped }: Planned, asMarkdown = false): string {
  const unplanned = [...failures.map(({ unit }) => unit), ...skipped].map(({ name }) => name);
  return asMarkdown ? formatMarkdown(plans, unplanned) : formatPlans(plans, colorsOf(process.stdout));
}

function describeSaving({ saved, more, failures }: Saving, file: string): string {
  if (failures.length > 0) return 'Nothing was saved, because a stack could not be planned.';
  if (!saved) return 'Nothing to save: everything is deployed, and no rounds remain.';
  return `Saved to ${file}, which may hold secrets. ${more ? 'More rounds follow this one.' : 'This is the last round.'}`;
}
