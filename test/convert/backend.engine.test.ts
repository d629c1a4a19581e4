import { Root } from '../hcl/support';
import { startPg, type Backend } from '../state/backends';
import { onEngine } from '../support/engines';
import { findPostgres } from '../support/toolchain';
import { Converted } from './support';

const bin = findPostgres();

(bin ? describe : describe.skip)('with PostgreSQL', () => {
  let backend: Backend;
  beforeAll(async () => (backend = await startPg(bin as string)));
  afterAll(() => backend?.stop());

  onEngine('tofu', '--constructs', (engine) => {
    test("writes a move for the objects of every workspace of the root's backend", () => {
      const root = new Root(engine, {
        'main.tf': `terraform {\n backend "pg" { schema_name = "converted" }\n}
module "m" {\n source = "./m"\n for_each = toset([terraform.workspace])\n}`,
        'm/main.tf': 'resource "terraform_data" "a" {}',
      });
      for (const TF_WORKSPACE of ['prod', 'default']) {
        root.env = { ...backend.env, TF_WORKSPACE };
        root.succeed('deploy');
      }
      const converted = new Converted(root, '--constructs');
      expect(converted.report.moves).toBe(2);
      root.env.TF_WORKSPACE = 'prod';
      expect(converted.run('plan', '--no-check').output).toMatch(
        /has moved to terraform_data\.m_instance_a\["prod"\][^]*0 to add, 0 to change, 0 to destroy/,
      );
    });

    test('reads the state that --backend-config names', () => {
      const root = new Root(engine, {
        'main.tf':
          'terraform {\n backend "pg" {}\n}\nmodule "m" {\n source = "./m"\n for_each = toset([terraform.workspace])\n}',
        'm/main.tf': 'resource "terraform_data" "a" {}',
      });
      const flags = ['--backend-config', 'schema_name=named_by_flag'];
      root.env = { ...backend.env, TF_WORKSPACE: 'only_here' };
      root.succeed('deploy', ...flags);
      root.env = { ...backend.env };
      const converted = new Converted(root, '--constructs', ...flags);
      expect(converted.report.moves).toBe(1);
      expect(converted.read('moves.ts')).toContain('only_here');
    });
  });
});
