const js = require('@eslint/js')

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, 'readonly']))

module.exports = [
  { ignores: ['example/miniprogram_npm'] },
  js.configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals: readonly('wx', 'Intl', 'setTimeout', 'setInterval', 'clearInterval') },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { caughtErrorsIgnorePattern: '^_$' }],
    },
  },
  // What runs on a phone has no other globals, and no syntax that would need a build step.
  { files: ['src/**', 'example/**'], languageOptions: { ecmaVersion: 2018 } },
  { files: ['example/**'], languageOptions: { globals: readonly('App', 'Component', 'console') } },
  { files: ['test/**'], languageOptions: { globals: readonly('__dirname', 'AbortController', 'Buffer', 'fetch', 'process', 'Response') } },
]
