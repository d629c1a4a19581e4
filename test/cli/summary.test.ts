import { createColors } from 'picocolors';
import { formatSummary } from '../../lib/cli/summary';
import type { StackManifest } from '../../lib/manifest/manifest';
import { countOf, stackOf } from '../manifest/samples';

const summaryOf = (...stacks: StackManifest[]) => formatSummary({ version: 1, stacks }, 'cdk.out', createColors(false));

test('shows stages, counts and gates', () => {
  const dns = stackOf('dns', {
    dependsOn: ['empty'],
    stages: [{ resources: ['zone.main'] }, { resources: ['record.ns_item', 'record.mx_item'] }],
    counts: [
      countOf('dns/mx', { value: 2, pass: 2 }),
      countOf('dns/ns', { known: 'apply', max: 4, waitsFor: ['zone.main.name_servers'], source: 'main.ts:17' }),
      countOf('dns/extra', { known: 'plan', waitsFor: ['var.extra'] }),
    ],
    gates: [{ path: 'dns/api', kind: 'provider', resources: ['a.b'], waitsFor: ['zone.main.id'], source: 'main.ts:4' }],
  });
  expect(summaryOf(stackOf('empty'), dns)).toBe(`Stack empty: 1 stage
  Stage 1  no resources

Stack dns: 2 stages, after empty
  Stage 1  zone.main
  Stage 2  record.ns_item
           record.mx_item

  Count      Known at  Instances  Pass  Source
  dns/mx     synth     2          2     main.ts:9
  dns/ns     apply     0 to 4     1     main.ts:17
    waits for zone.main.name_servers
  dns/extra  plan      ?          1     main.ts:9
    waits for var.extra

  Gate     Kind      Holds back  Source
  dns/api  provider  1 block     main.ts:4
    waits for zone.main.id

Wrote 2 stacks to cdk.out`);
});

test('folds a large stack, and keeps its late count in view', () => {
  const indexes = Array.from({ length: 1000 }, (_, index) => index);
  const summary = summaryOf(
    stackOf('big', {
      stages: [{ resources: ['data.ami.base', ...indexes.map((index) => `server.web${index}`)] }],
      counts: [
        ...indexes.map((index) => countOf(`big/n${index}`, { value: 1 })),
        countOf('big/late', { known: 'apply' }),
      ],
    }),
  );
  expect(summary).toMatch(/server\.\* \(1000 blocks\)\n +data\.ami\.base\n[^]*big\/late[^]*and 971 more/);
  expect(summary.split('\n').length).toBeLessThan(50);
});

test("a user's names stay text", () => {
  const summary = summaryOf(stackOf('a', { counts: [countOf('a/\x1b[2J\r\n\u202eb')] }));
  expect(summary).toContain('a/\\u001b[2J\\u000d\\u000a\\u202eb');
});
