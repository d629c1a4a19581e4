import { EventLog } from '../../lib/engine/events';
import { hasSelection, withoutSelection } from '../../lib/engine/flags';
import { isUnknownImportId, type Progress } from '../../lib/engine/report';

test('a selection is taken out of the arguments, in every form', () => {
  const args = ['-target', 'a.b', '--exclude=c.d', '-target-file=t', '-exclude-file', 'e', '-refresh=false'];
  expect(withoutSelection({ args, env: {} })).toEqual({ args: ['-refresh=false'], env: {} });
  expect([args, ['-refresh=false']].map((some) => hasSelection({ args: some, env: {} }))).toEqual([true, false]);
});

test.each([
  ['-target=a.b', ''],
  [`-var 'x=a -target=b' -target 'a.b["c d"]' -lock=false`, `-var 'x=a -target=b' -lock=false`],
  [`"-exclude=a.b" '-target' a.b '-var=x=a b'`, `-var='x=a b'`],
  ['-lock=false', undefined],
])('and out of TF_CLI_ARGS_plan=%s', (given, left) => {
  expect(withoutSelection({ args: [], env: { TF_CLI_ARGS_plan: given } }).env.TF_CLI_ARGS_plan).toBe(left);
});

test("an action's output is progress, and its failure is one of the apply", () => {
  const seen: Progress[] = [];
  const log = new EventLog((progress) => seen.push(progress));
  const hook = { action: { addr: 'action.local_command.hi' } };
  for (const type of ['action_progress', 'action_errored'])
    log.read(JSON.stringify({ '@message': 'answer\n\n', type, hook }));
  expect(seen[0]).toEqual({ kind: 'output', address: 'action.local_command.hi', message: 'answer' });
  expect(log).toMatchObject({ completed: [], failed: ['action.local_command.hi'] });
});

test.each(['id', 'identity'])('an import with a late %s waits', (argument) => {
  const detail = 'It cannot be determined\nuntil apply.';
  expect(
    isUnknownImportId({ severity: 'error', summary: `Invalid import ${argument} argument`, detail, text: '' }),
  ).toBe(true);
});
