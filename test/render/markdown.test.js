import { expect, test } from 'vitest';
import { code, inCell, prose } from '../../dist/render/escape.js';
import { toMarkdown } from '../../dist/report.js';
import { decision, hugeComparison, plan, planWithText, range, report, TABLES } from './reports.js';

test('a comment leads with the verdict and the failing slice, and folds the rest', () => {
  expect(toMarkdown(decision(), { title: 'day.csv' })).toMatchInlineSnapshot(`
    "### ❌ FAILED: 1 of 2 gates did not hold

    - \`rocAuc.high>=0\` failed for \`country=JP\` (1 of 3 slices): the high end of the interval of wide - live is -0.0301.
    - On all rows, wide is better than live in rocAuc.

    \`day.csv\`: binary task, 1,234,567 rows, exact; a difference is wide - live

    #### Metrics

    | metric | live | wide | difference | 95% interval |  |
    | :-- | --: | --: | --: | --: | :-- |
    | \`rocAuc\` | 0.7500 | 0.7600 | +0.0100 | [+0.0080, +0.0120] | ▲ better |

    <sub>The intervals take the values of user as independent.</sub>

    #### rocAuc by slice, worst first

    | slice | rows | live | wide | difference | 95% interval |  |
    | :-- | --: | --: | --: | --: | --: | :-- |
    | \`country=JP\` | 1,000 | 0.8000 | 0.7600 | -0.0400 | [-0.0480, -0.0320] | ❌ **FAILED** |
    | \`country=DE\` | 1,000 | 0.7500 | 0.7510 | +0.0010 | [-0.0070, +0.0090] | ○ unclear |
    | \`country=BR\` | 1,000 | 0.7000 | 0.7300 | +0.0300 | [+0.0220, +0.0380] | ▲ better |

    <sub>For rocAuc, higher is better.</sub>

    <details><summary>Gates</summary>

    | gate | verdict | value | slices |
    | :-- | :-- | --: | :-- |
    | \`rocAuc.low>0\` | ✅ passed | +0.00800 |  |
    | \`rocAuc.high>=0\` | ❌ **FAILED** | -0.0301 | 2 of 3 held |

    <sub>A gate on slices shows the worst of them, with intervals widened for their number.</sub>

    </details>

    <details><summary>Slices</summary>

    #### Slices

    | slice | rows | model | rocAuc |
    | :-- | --: | :-- | --: |
    | \`country=BR\` | 1,000 | \`live\` | 0.700 ±0.040 |
    |  |  | \`wide\` | 0.730 ±0.040 |
    |  |  | \`difference\` | +0.0300 ±0.0080 |
    | \`country=DE\` | 1,000 | \`live\` | 0.750 ±0.040 |
    |  |  | \`wide\` | 0.751 ±0.040 |
    |  |  | \`difference\` | +0.0010 ±0.0080 |
    | \`country=JP\` | 1,000 | \`live\` | 0.800 ±0.040 |
    |  |  | \`wide\` | 0.760 ±0.040 |
    |  |  | \`difference\` | -0.0400 ±0.0080 |

    <sub>± gives the 95% interval.</sub>

    </details>
    "
  `);
});

test('a plan has one table of its models, and then each of them folded, failures first', () => {
  const markdown = toMarkdown(plan({ watch: { live: report() }, click: { wide: decision() } }));
  const [open] = markdown.split('<details>');
  expect(open).toMatch(/^### ❌ FAILED: 1 of 2 gates did not hold\n\n- target click, model wide: /);
  expect(open).toContain('| `click` | `wide` | ❌ **FAILED** | `live` | `rocAuc` | 0.7600 | +0.0100 |');
  expect(markdown).toMatch(/<summary>❌ <code>click<\/code> \/ <code>wide<\/code>.*<summary><code>watch</s);
});

test('shows the tables that were asked for', () => {
  const markdown = toMarkdown(report(TABLES));
  for (const line of ['| `cat` | 1,200 |', '| 0.123456789 | 1 | 3 |', '| 10% | 0.3500 |', '| 0 to 0.5 | 10 | 2 |']) {
    expect(markdown).toContain(line);
  }
});

test.each([
  '@evil',
  '#1 evil#1',
  '<evil>',
  '[evil](x)',
  '*evil*',
  ':evil:',
  'www.evil.com',
  '``evil`',
  '$evil$',
  '&evil;',
])("users' text %s stands only in code", (text) => {
  const markdown = toMarkdown(planWithText(text), { title: text });
  expect(markdown).toContain('evil');
  expect(markdown.replace(/<code>[^<]*<\/code>|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')).not.toContain('evil');
});

test('a code span outlasts the backticks and pipes in it, and a number does not start a list', () => {
  expect(code('`a``')).toBe('``` `a`` ```');
  expect(inCell('a|b\\|c')).toBe('a\\|b\\\\u007cc');
  expect(prose('1. x is 1.5, or -2% (see --json).')).toBe('`1`. x is 1.5, or -2% (see --json).');
});

test('stays within the size of a comment, closes what it opens, and says what it left out', () => {
  const huge = hugeComparison();
  const many = plan({ click: Object.fromEntries(range(200, (index) => [`m${index}`, decision()])) });
  for (const result of [huge, plan({ click: { a: huge, b: huge } }), many]) {
    const markdown = toMarkdown(result);
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown.match(/<details>/g)).toHaveLength(markdown.match(/<\/details>/g).length);
    expect(markdown).toMatch(/Showing 10 of \d+ failed gates/);
  }
  expect(toMarkdown(many)).toMatch(/Showing \d+ of 200 models in detail/);
});
