// Simulates terraform-aws-vpc, beside each engine's `test` with a mock provider. No `init` is timed.
const fs = require('node:fs');
const path = require('node:path');
const { atLeast, atMost, inTurns, median, ratios, run, scratch, spread } = require('./measure');
const { variablesFor } = require('./programs/simulate-vpc');

const FURTHER = 20;
const TEST = `mock_provider "aws" {}
variables {
${Object.entries(variablesFor(0))
  .map(([name, value]) => `  ${name} = ${JSON.stringify(value)}`)
  .join('\n')}
}
run "subnets" {
  command = plan
  assert {
    condition     = length(aws_subnet.private) == 3
    error_message = "There are not three."
  }
}`;

const NEST = {
  'main.tf': `variable "sites" {}
    module "site" {
      source   = "./site"
      for_each = toset(flatten([for a in range(ceil(var.sites / 10)) : [for b in range(min(10, var.sites)) : "\${a}-\${b}"]]))
      name     = each.key
    }
    output "ids" { value = flatten([for site in module.site : site.ids]) }`,
  'site/main.tf': `variable "name" {}
    module "rack" {
      source = "../rack"
      count  = 10
      name   = "\${var.name}-\${count.index}"
    }
    output "ids" { value = module.rack[*].ids }`,
  'rack/main.tf': `variable "name" {}
    resource "terraform_data" "switch" { input = var.name }
    resource "terraform_data" "host" {
      count = 9
      input = { name = "\${var.name}-\${count.index}", switch = terraform_data.switch.id }
    }
    output "ids" { value = terraform_data.host[*].id }`,
};

function copyOf(vpc) {
  const folder = scratch({ 'bench.tftest.hcl': TEST });
  for (const file of fs.readdirSync(vpc).filter((name) => name.endsWith('.tf')))
    fs.copyFileSync(path.join(vpc, file), path.join(folder, file));
  return folder;
}

function peer(engine, vpc) {
  const cwd = copyOf(vpc);
  run([engine, 'init'], { cwd });
  return () => run([engine, 'test'], { cwd }).seconds;
}

const program = (name, ...args) => run([process.execPath, require.resolve(`./programs/${name}`), ...args.map(String)]);

module.exports = function hcl({ turns, vpc }) {
  const nest = scratch(NEST);
  const { tofu, terraform, first, further, tenth, whole } = inTurns(turns, {
    tofu: peer('tofu', vpc),
    terraform: peer('terraform', vpc),
    first: () => program('simulate-vpc', vpc).seconds,
    further: () => JSON.parse(program('simulate-vpc', vpc, FURTHER).stdout),
    tenth: () => Number(program('simulate-nest', nest, 5_000).stdout),
    whole: () => Number(program('simulate-nest', nest, 50_000).stdout),
  });
  const faster = tofu.map((seconds, turn) => Math.min(seconds, terraform[turn]));
  const beside = (work, seconds, target) => {
    const times = ratios(faster, seconds);
    return { work, figure: spread(seconds, ' s'), 'times faster': spread(times), target: atLeast(times, target) };
  };
  const megabytes = further.map((one) => one.megabytes);
  const growth = ratios(whole, tenth);
  return [
    { work: 'tofu test', figure: spread(tofu, ' s') },
    { work: 'terraform test', figure: spread(terraform, ' s') },
    beside('the first simulation, with the start of Node', first, 5),
    beside(
      'each further one',
      further.map(({ seconds }) => median(seconds)),
      100,
    ),
    { work: `memory after ${FURTHER + 1}`, figure: spread(megabytes, ' MB'), target: atMost(megabytes, 200) },
    { work: '50,000 instances in nested modules', figure: spread(whole, ' s') },
    { work: 'times as long as 5,000', figure: spread(growth), target: atMost(growth, 12) },
  ];
};
