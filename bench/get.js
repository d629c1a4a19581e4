// Generates a class for all of a schema, then compares an app that imports ten of them with one that imports none.
// Usage: node bench/get.js schema.json [runs], with the output of `providers schema -json` for the AWS provider.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { REPOSITORY, median, scratch } = require('./measure');

const TEN = {
  vpc: 'Vpc',
  subnet: 'Subnet',
  instance: 'Instance',
  's3-bucket': 'S3Bucket',
  'iam-role': 'IamRole',
  'security-group': 'SecurityGroup',
  'lambda-function': 'LambdaFunction',
  'route53-record': 'Route53Record',
  'db-instance': 'DbInstance',
  'ecs-service': 'EcsService',
};

const round = (number) => Math.round(number * 100) / 100;
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

function generate(schemaFile, project) {
  const { providerFiles } = require('../dist/cli/codegen-providers');
  const written = [];
  const time = seconds(() => {
    const schemas = JSON.parse(fs.readFileSync(schemaFile, 'utf8')).provider_schemas;
    const schema = schemas[Object.keys(schemas).find((source) => source.endsWith('/aws'))];
    const files = providerFiles({ name: 'aws', source: 'hashicorp/aws' }, schema, () => true);
    const texts = new Map(files.map((file) => [path.join(project, '.gen', file.path), file.print()]));
    for (const [file, text] of texts) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text);
    }
    written.push(...texts.keys());
  });
  const stats = written.map((file) => fs.statSync(file));
  return {
    files: written.length,
    seconds: round(time),
    'peak MB': Math.round(process.resourceUsage().maxRSS / 1024),
    'text MB': round(sum(stats.map(({ size }) => size)) / 2 ** 20),
    'disk MB': round(sum(stats.map(({ blocks }) => blocks * 512)) / 2 ** 20),
  };
}

/** Both apps make ten resources, so that they differ only in what they import. */
function appText(isTyped) {
  const entries = Object.entries(TEN);
  return [
    `import { App, Stack${isTyped ? '' : ', RawResource'} } from 'stagecraft';`,
    ...(isTyped ? entries.map(([file, name]) => `import { ${name} } from './.gen/aws/${file}';`) : []),
    "const app = new App();\nconst stack = new Stack(app, 'main');",
    ...entries.map(([file, name]) =>
      isTyped
        ? `new ${name}(stack, '${file}', {} as never);`
        : `new RawResource(stack, '${file}', 'aws_${file.replaceAll('-', '_')}');`,
    ),
    'app.synth();',
  ].join('\n');
}

function compare(root, runs) {
  const apps = [false, true].map((isTyped) => {
    const cwd = path.join(root, isTyped ? 'ten' : 'none');
    fs.mkdirSync(path.join(cwd, 'node_modules'), { recursive: true });
    fs.symlinkSync(REPOSITORY, path.join(cwd, 'node_modules/stagecraft'), 'junction');
    fs.writeFileSync(path.join(cwd, 'cdk.json'), '{ "app": "main.ts" }');
    fs.writeFileSync(path.join(cwd, 'main.ts'), appText(isTyped));
    return cwd;
  });
  const program = path.join(REPOSITORY, 'dist/cli/main.js');
  const time = (cwd) => seconds(() => execFileSync(process.execPath, [program], { cwd, stdio: 'pipe' }));
  // In turns, so that a busy moment slows both. The first run fills the caches.
  const [first, ...later] = Array.from({ length: runs + 1 }, () => apps.map(time));
  const row = ([none, ten]) => ({ 'none, s': round(none), 'ten, s': round(ten), ratio: round(ten / none) });
  return {
    'first run': row(first),
    [`median of ${runs} more`]: row(apps.map((_, at) => median(later.map((pair) => pair[at])))),
  };
}

const [schemaFile, runs = 7] = process.argv.slice(2);
if (!schemaFile) {
  console.error('Usage: node bench/get.js schema.json [runs]');
  process.exit(2);
}
const root = scratch();
console.table({ generating: generate(schemaFile, path.join(root, 'ten')) });
console.table(compare(root, Number(runs)));
