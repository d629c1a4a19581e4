import { error, warning, type Diagnostic } from '../diagnostics/diagnostic';
import { HIDDEN } from '../diagnostics/hidden';
import { isFileSite, type Site } from '../diagnostics/site';
import { has, Trait, type Expr } from '../expr/syntax/node';
import { EvaluationError, inHclWords } from '../expr/values/evaluation-error';

/** What one run finds wrong. Each step that fails is reported once, and no message shows a secret of a state. */
export class Problems {
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  /** A false `assume` or an exceeded `max`: the program says that these values cannot occur. */
  breaksClaim = false;
  /** One of the limits on size was passed, so that going on could take very long. */
  isPastLimit = false;
  private readonly reported = new Set<string>();

  /** `secrets` are in the order of their lengths, from the longest. */
  constructor(private readonly secrets: readonly string[]) {}

  fail(subject: string, site: Site, expr: Expr | undefined, failure: unknown): void {
    if (!(failure instanceof EvaluationError)) throw failure;
    this.breaksClaim ||= failure.node?.kind === 'assume';
    this.isPastLimit ||= failure.limit;
    const place = failure.node?.site ?? site;
    const cause = expr && has(expr, Trait.sensitive) ? failure.redacted : failure.message;
    // All that read one failing step fail with it.
    if (!this.isNew(place, failure.redacted)) return;
    const worded = isFileSite(place) ? inHclWords : (text: string): string => text;
    this.refuse(place, `${subject} cannot be computed. ${worded(cause)}`, worded(failure.fix));
  }

  refuse(site: Site, message: string, fix: string, details?: readonly string[]): void {
    this.errors.push(this.withoutSecrets(error(site, message, fix, details)));
  }

  warn(site: Site, message: string, fix: string): void {
    this.warnings.push(this.withoutSecrets(warning(site, message, fix)));
  }

  /** False from the second time that the same is said of one line, as for each instance of a block. */
  isNew(site: Site, what: string): boolean {
    const key = `${site.source ?? ''} ${what}`;
    return !this.reported.has(key) && Boolean(this.reported.add(key));
  }

  withoutSecrets(diagnostic: Diagnostic): Diagnostic {
    const hide = (text: string): string => this.secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
    return { ...diagnostic, message: hide(diagnostic.message), fix: hide(diagnostic.fix) };
  }
}
