const NANOSECONDS_IN = new Map(
  Object.entries({ ns: 1, us: 1e3, '\u00b5s': 1e3, '\u03bcs': 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 }),
);
const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?([^\d.]+)/y;
const INT64_LIMIT = 2n ** 63n;

/** The nanoseconds of a duration such as `-1h30m` or `1.5s`. Undefined if it is not one, or does not fit 64 bits. */
export function parseDuration(text: string): bigint | undefined {
  const terms = text.replace(/^[-+]/, '');
  if (terms === '0') return 0n;
  let total = 0n;
  TERM.lastIndex = 0;
  do {
    const [, whole = '', fraction = '', name = ''] = TERM.exec(terms) ?? [];
    const unit = NANOSECONDS_IN.get(name);
    if (!unit) return undefined;
    total += BigInt(whole) * BigInt(unit) + partOf(unit, fraction);
  } while (TERM.lastIndex < terms.length);
  if (text.startsWith('-')) return total <= INT64_LIMIT ? -total : undefined;
  return total < INT64_LIMIT ? total : undefined;
}

/** The engine keeps as many digits as fit 64 bits, and then rounds as doubles do. */
function partOf(unit: number, fraction: string): bigint {
  let numerator = 0n;
  let denominator = 1;
  for (const digit of fraction) {
    const longer = numerator * 10n + BigInt(digit);
    if (longer > INT64_LIMIT) break;
    numerator = longer;
    denominator *= 10;
  }
  return BigInt(Math.trunc(Number(numerator) * (unit / denominator)));
}
