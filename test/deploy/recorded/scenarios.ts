import type { Files } from '../../support/project';

const data = (name: string, ...lines: string[]) => `resource "terraform_data" "${name}" {\n${lines.join('\n')}\n}\n`;
const VERSION = 'variable "v" {\n type = number\n default = 1\n}\n';
const ITEMS = 'split(",", terraform_data.p.output)';
const REPLACED = data('p', 'input = "a"', 'triggers_replace = var.v');
const TRIGGERED = 'replace_triggered_by = [terraform_data.p]';

/** Each is deployed, and then recorded while it is deployed with `v = 2`. */
export const SCENARIOS = {
  replaced: {
    'main.tf':
      VERSION +
      REPLACED +
      data('c', `for_each = toset(${ITEMS})`, 'triggers_replace = terraform_data.p.id') +
      data('bystander', 'input = var.v'),
  },
  triggered: {
    'main.tf':
      VERSION +
      data('p', 'input = var.v == 1 ? "a" : "a,b"') +
      data('restart', `lifecycle {\n${TRIGGERED}\n}`) +
      data('c', `count = length(${ITEMS})`, `lifecycle {\n${TRIGGERED}\ncreate_before_destroy = true\n}`),
  },
  inherited: {
    'main.tf': `${VERSION}module "m" {\n source = "./m"\n v = var.v\n}`,
    'm/main.tf':
      VERSION +
      REPLACED +
      data('c', `count = length(${ITEMS})`) +
      data('service', 'depends_on = [terraform_data.p]', 'lifecycle { create_before_destroy = true }'),
  },
  keyedById: {
    'main.tf': VERSION + REPLACED + data('c', 'for_each = toset([md5(terraform_data.p.id), "fixed"])'),
  },
} satisfies Record<string, Files>;

export const unitIn = (directory: string) => ({ directory, readsTofu: true, variables: () => [] });
