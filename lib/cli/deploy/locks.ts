import type { Session } from '../../deploy/runner/session';
import { describeLocation } from '../../deploy/state/backend';
import { holderOfLock, type LockHolder } from '../../deploy/state/lock-holder';
import type { Unit } from '../../deploy/workspace/unit';
import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import type { EngineProblem } from '../../engine/report';

const WAIT = 'If that run is still going, wait for it, or pass --lock-timeout 10m.';
const UNITS = [['day', 86_400] as const, ['hour', 3600] as const, ['minute', 60] as const, ['second', 1] as const];
const POSTGRES_LOCKS =
  "select pid, usename, client_addr, backend_start from pg_locks join pg_stat_activity using (pid) where locktype = 'advisory'";

/** Who holds a state's lock and since when, and how to release it. */
export async function diagnoseLock(problem: EngineProblem, unit: Unit, session: Session): Promise<Diagnostic> {
  const { location } = session.connectionOf(unit);
  const holder = await holderOfLock(problem, location);
  const state = `the state lock of "${unit.name}", ${describeLocation(location)}`;
  if (!holder && location.type !== 'pg') {
    // With no holder named, the backend may as well have refused the request.
    const fix = `Check that you may write to that state. ${WAIT.replace('that run is still going', 'another run holds it')}`;
    return error(
      undefined,
      `The engine could not take ${state}.`,
      fix,
      problem.detail.split('\n\n', 1).join().split('\n'),
    );
  }
  const message = `Another run holds ${state}.${holder ? ` ${describe(holder)}` : ''}`;
  return error(undefined, message, `${WAIT} ${release(holder, unit, session)}`);
}

function describe({ who, since, operation }: LockHolder): string {
  const purpose = operation && operation !== 'invalid' ? `, for ${operation},` : '';
  if (!since || Number.isNaN(since.getTime())) return `It is locked by ${who}${purpose.replace(/,$/, '')}.`;
  const seconds = Math.max(0, (Date.now() - since.getTime()) / 1000);
  const [name, size] = UNITS.find(([, length]) => seconds >= length) ?? ['second', 1];
  const time = `${since.toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  return `It has been locked by ${who}${purpose} since ${time}, ${plural(Math.floor(seconds / size), name)} ago.`;
}

function release(holder: LockHolder | undefined, unit: Unit, session: Session): string {
  const { type, settings } = session.connectionOf(unit).location;
  const psql = (sql: string): string =>
    `\`psql ${settings.conn_str ? '<connection string>' : '"$PG_CONN_STR"'} -c "${sql}"\``;
  const ends = 'PostgreSQL releases the lock when that run loses its connection.';
  if (!holder)
    return `${ends} To see who holds it, run ${psql(POSTGRES_LOCKS)}. If that run is dead, end its connection with ${psql('select pg_terminate_backend(<pid>)')}.`;
  if (type === 'pg')
    return `${ends} If it is dead and still connected, run ${psql(`select pg_terminate_backend(${holder.id})`)}.`;
  if (type === 'local')
    return 'A local lock is held by a running process, and is released as soon as that process ends.';
  return `If it has ended, release the lock with \`${session.setup.commandLine(['engine', unit.name], ['force-unlock', '-force', holder.id])}\`.`;
}
