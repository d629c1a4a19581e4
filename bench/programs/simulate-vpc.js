// Simulates the vpc module in a new process. With a number, it goes on that many times, each with other variables.
const { simulateRoot } = require('stagecraft/testing');

const variablesFor = (turn) => {
  const ranges = (from) => [0, 1, 2].map((zone) => `10.${turn % 200}.${from + zone}.0/24`);
  return {
    name: `bench-${turn}`,
    cidr: `10.${turn % 200}.0.0/16`,
    azs: ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'],
    private_subnets: ranges(0),
    public_subnets: ranges(10),
    database_subnets: ranges(20),
    enable_nat_gateway: true,
    single_nat_gateway: turn % 2 === 1,
  };
};

function secondsOf(folder, turn) {
  const start = performance.now();
  const subnets = simulateRoot(folder, { variables: variablesFor(turn) }).instances('aws_subnet');
  if (subnets.length !== 9) throw new Error(`There are ${subnets.length} subnets.`);
  return (performance.now() - start) / 1000;
}

if (require.main === module) {
  const [folder, further = 0] = process.argv.slice(2);
  const [, ...seconds] = Array.from({ length: 1 + Number(further) }, (_, turn) => secondsOf(folder, turn));
  console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}

module.exports = { variablesFor };
