const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];

/** The number that a quantity such as `500m` or `2Gi` stands for. NaN for anything else. */
export function quantity(value: unknown): number {
  const [, digits, suffix = '', binary] =
    /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)([numkKMGTPE]?)(i?)$/.exec(String(value)) ?? [];
  const power = DECIMAL_SUFFIXES.indexOf(suffix === 'K' ? 'k' : suffix) - DECIMAL_SUFFIXES.indexOf('');
  return Number(digits) * (binary ? 1024 : 1000) ** power;
}
