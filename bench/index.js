// `npm run bench`. Each figure is the median of the turns, with the least and the most.
const os = require('node:os');
const path = require('node:path');
const { Argument, program } = require('commander');

const BY_DEFAULT = ['startup', 'chain', 'scaling', 'limits', 'size'];

program
  .name('npm run bench --')
  .addArgument(
    new Argument('[parts...]', 'what to measure').choices([...BY_DEFAULT, 'staging', 'hcl']).default(BY_DEFAULT),
  )
  .option('--turns <n>', 'runs of each contender', Number, 5)
  .option('--engine <program>', 'for staging', 'tofu')
  .option('--vpc <folder>', 'for hcl: a clone of terraform-aws-modules/terraform-aws-vpc', (folder) =>
    path.resolve(process.env.INIT_CWD ?? '', folder),
  )
  .action((parts, options) => {
    if (!Number.isInteger(options.turns) || options.turns < 1)
      program.error('--turns takes a whole number, 1 or more.');
    if (parts.includes('hcl') && !options.vpc) program.error('The part hcl needs --vpc <folder>.');
    console.log(`Node ${process.version}, ${os.availableParallelism()} cores, ${options.turns} turns`);
    for (const part of parts) {
      console.log(`\n${part}`);
      console.table(require(`./${part}`)(options));
    }
  })
  .parse();
