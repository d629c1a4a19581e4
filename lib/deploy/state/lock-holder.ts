import type { EngineProblem } from '../../engine/report';
import type { StateLocation } from './backend';

export interface LockHolder {
  /** What `force-unlock` takes. Of PostgreSQL, the id of the server's process for the holder's connection. */
  readonly id: string;
  readonly who: string;
  readonly since: Date | undefined;
  /** Such as `apply`. */
  readonly operation?: string | undefined;
}

const CONNECT_TIMEOUT_MS = 5000;

/** Undefined if the backend does not say. */
export async function holderOfLock(problem: EngineProblem, location: StateLocation): Promise<LockHolder | undefined> {
  // PostgreSQL stores nothing with a lock, and the engine then reports its own name and time as the holder's.
  if (location.type === 'pg') return holderInPostgres(location).catch(() => undefined);
  const field = (name: string): string | undefined => new RegExp(`^ +${name}: +(\\S.*)$`, 'm').exec(problem.text)?.[1];
  const [id, who = 'an unnamed run'] = [field('ID'), field('Who')];
  const [, day, time, zone] = /^(\S+) ([\d:]+)\S* ([+-]\d{4})/.exec(field('Created') ?? '') ?? [];
  const since = day === undefined ? undefined : new Date(`${day}T${time ?? ''}${zone ?? ''}`);
  const operation = field('Operation')?.replace('OperationType', '').toLowerCase();
  return id === undefined ? undefined : { id, who, since, operation };
}

/** A state is locked by the id of its row, and one that is being created by a negative number. */
async function holderInPostgres({ settings, workspace }: StateLocation): Promise<LockHolder | undefined> {
  const setting = (name: string): string | undefined =>
    typeof settings[name] === 'string' ? settings[name] : process.env[`PG_${name.toUpperCase()}`];
  const connectionString = setting('conn_str');
  // The client reads only URLs, and would take any other text for the name of a database on this machine.
  if (connectionString && !/^postgres(ql)?:\/\//.test(connectionString)) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It is slow to load, and seldom needed.
  const { Client } = require('pg') as typeof import('pg');
  const client = new Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  await client.connect();
  try {
    const table = [setting('schema_name') ?? 'terraform_remote_state', setting('table_name') ?? 'states']
      .map((name) => client.escapeIdentifier(name))
      .join('.');
    const { rows } = await client.query<{ id: string; who: string; since: Date | null; is_own: boolean }>(
      `select pid::text as id, backend_start as since, key in (select id from ${table} where name = $1) as is_own,
              concat(usename, '@', coalesce(host(client_addr), 'an address that the server does not show')) as who
         from (select pid, classid::bigint << 32 | objid::bigint as key
                 from pg_locks where locktype = 'advisory' and granted) locks
         join pg_stat_activity using (pid)
        where datname = current_database() and (key < 0 or key in (select id from ${table} where name = $1))`,
      [workspace],
    );
    const holder = rows.find((row) => row.is_own) ?? (rows.length === 1 ? rows[0] : undefined);
    return holder && { id: holder.id, who: holder.who, since: holder.since ?? undefined };
  } finally {
    await client.end();
  }
}
