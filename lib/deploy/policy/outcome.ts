import { errorsOf, type ApplyReport, type EngineProblem } from '../../engine/report';
import { isPause } from './overlay';
import { isLast, type Round } from './round';

/** The errors of an apply, less those with which this round is meant to end. */
export function faultsIn({ kind, pause }: Round, report: ApplyReport): EngineProblem[] {
  const errors = errorsOf(report);
  const isExpected = (problem: EngineProblem): boolean => {
    if (isLast({ kind })) return false;
    // In any partial apply, OpenTofu may evaluate an output that reads a skipped resource. The next plan evaluates it again.
    if (/^output\b/.test(problem.context ?? '')) return true;
    if (kind !== 'held') return false;
    // A held round that the first release saved ends at an instance that is gone, or at anything that reads one.
    return pause ? isPause(problem) : problem.file !== undefined;
  };
  if (report.succeeded || (report.failed.length === 0 && errors.every(isExpected))) return [];
  const others = errors.filter((problem) => !isPause(problem));
  return others.length > 0 ? others : errors;
}

/** After a round that failed or was interrupted, only those whose cause did change. */
export function taintsAfter(round: Round, report: ApplyReport): string[] {
  const isWhole = report.failed.length === 0 && faultsIn(round, report).length === 0;
  const done = new Set(report.completed.map(({ address }) => address));
  return (round.taints ?? []).flatMap(({ addresses, causes }) =>
    isWhole || causes.some((cause) => done.has(cause)) ? addresses : [],
  );
}
