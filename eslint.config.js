const js = require('@eslint/js');
const { defineConfig, globalIgnores } = require('eslint/config');
const typescript = require('typescript-eslint');

/** A folder of lib/ imports only from the rows above its own. */
const LAYERS = [
  ['diagnostics'],
  ['expr'],
  ['address'],
  ['program', 'manifest'],
  ['frontend'],
  ['analysis'],
  ['simulate', 'emit'],
  ['synth', 'engine'],
  ['deploy'],
  ['check', 'codegen'],
  ['testing', 'convert'],
  ['cli'],
];
/** What lies below the front ends knows a `Program`, and not how it was written. */
const ALSO_FORBIDDEN = { analysis: ['frontend'], emit: ['frontend'], deploy: ['frontend/constructs', 'synth'] };

const importOrder = LAYERS.flatMap((row, index) =>
  row.map((folder) => {
    const later = LAYERS.slice(index).flat();
    const forbidden = [...later.filter((other) => other !== folder), ...(ALSO_FORBIDDEN[folder] ?? []), 'index'];
    const regex = `^((\\./)?(\\.\\./)+(${forbidden.join('|')})(/|$)|stagecraft(/|$))`;
    const message = `lib/${folder} may import only from the folders above it in LAYERS (eslint.config.js).`;
    // A selector's pattern cannot hold a slash.
    const isForbidden = `Literal[value=/${regex.replaceAll('/', '\\u002F')}/]`;
    const otherForms = ['CallExpression[callee.name="require"] >', 'ImportExpression >', 'TSImportType'];
    return {
      files: [`lib/${folder}/**/*.ts`],
      rules: {
        'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
        'no-restricted-syntax': [
          'error',
          ...otherForms.map((form) => ({ selector: `${form} ${isForbidden}`, message })),
        ],
      },
    };
  }),
);

const unusedVariables = ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true }];

module.exports = defineConfig(
  globalIgnores(['dist*/', '**/cdk.out/', '**/.gen/', 'coverage/']),
  js.configs.recommended,
  {
    files: ['**/*.{js,cjs}'],
    languageOptions: { sourceType: 'commonjs', globals: require('globals').node },
  },
  {
    files: ['**/*.mjs'],
    languageOptions: { globals: require('globals').nodeBuiltin },
  },
  {
    files: ['**/*.{ts,mts,cts}'],
    ignores: ['lib/**'],
    extends: [typescript.configs.recommended],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-unused-expressions': 'off',
      '@typescript-eslint/no-unused-vars': unusedVariables,
    },
  },
  {
    files: ['lib/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: __dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': unusedVariables,
      // Unlike @ts-expect-error, it is no error in a compiler that sees nothing wrong.
      '@typescript-eslint/ban-ts-comment': ['error', { 'ts-ignore': 'allow-with-description' }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
    },
  },
  {
    // Loading on demand with import() would start the ES module loader on every run.
    files: ['lib/cli/**/*.ts', 'lib/codegen/get.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    // A call checks the number of arguments before a function's rule indexes them.
    files: ['lib/expr/**/*.ts'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  importOrder,
);
