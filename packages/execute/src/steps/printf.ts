// C's formats, as the CUDA runtime prints them.
import { exponentOf, isNegative } from '../floats/doubles.js';
import { dyadic } from '../floats/wide.js';

/** Gives the next argument, and the text at an address. */
export interface Arguments {
  next(bytes: 4 | 8): DataView;
  text(address: number): string;
}

interface Conversion {
  /** The letter, in lower case. */
  kind: string;
  flags: string;
  precision: number | undefined;
  size: string;
}

const FORMAT = /%([-+ #0]{0,8})(\*|\d{0,4})(?:\.(\*|\d{0,4}))?(hh|h|ll|l|z|j|t|L)?([diuoxXcspfFeEgGaA%])/g;
const MOST_DIGITS = 9999;

/** `value * 10 ** scale`, rounded to a whole number with ties to even, which `toFixed` does not do. */
function scaled(value: number, scale: number): string {
  const [significand, exponent] = dyadic(value);
  const powers = (twos: number, tens: number) => 2n ** BigInt(Math.max(twos, 0)) * 10n ** BigInt(Math.max(tens, 0));
  const [top, bottom] = [significand * powers(exponent, scale), powers(-exponent, -scale)];
  const whole = top / bottom;
  return String(2n * (top % bottom) + (whole & 1n) > bottom ? whole + 1n : whole);
}

const withPoint = (digits: string, decimals: number) =>
  decimals === 0 ? digits : `${digits.slice(0, -decimals) || '0'}.${digits.slice(-decimals).padStart(decimals, '0')}`;

function significant(value: number, decimals: number): [digits: string, exponent: number] {
  if (value === 0) return ['0'.repeat(decimals + 1), 0];
  for (let exponent = Math.floor(Math.log10(value)) - 1; ; exponent++) {
    const digits = scaled(value, decimals - exponent);
    if (digits.length <= decimals + 1) return [digits, exponent];
  }
}

const exponentText = (exponent: number, digits: number) =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(digits, '0');

function floatText(value: number, { kind, precision, flags }: Conversion): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : 'inf';
  const decimals = precision ?? 6;
  if (kind === 'f') return withPoint(scaled(value, decimals), decimals);
  if (kind === 'a') {
    const exponent = value === 0 ? 0 : Math.max(exponentOf(value), -1022);
    const unit = 16 ** Math.min(precision ?? 13, 13);
    const [whole, fraction = ''] = (Math.round((value / 2 ** exponent) * unit) / unit).toString(16).split('.');
    return `0x${whole}${fraction || precision ? '.' : ''}${fraction.padEnd(precision ?? 0, '0')}p${exponentText(exponent, 1)}`;
  }
  const after = kind === 'e' ? decimals : Math.max(decimals - 1, 0);
  const [digits, exponent] = significant(value, after);
  const isFixed = kind === 'g' && exponent >= -4 && exponent <= after;
  let text = withPoint(digits, isFixed ? after - exponent : after);
  while (kind === 'g' && !flags.includes('#') && text.includes('.') && '0.'.includes(text.at(-1)!))
    text = text.slice(0, -1);
  return isFixed ? text : `${text}e${exponentText(exponent, 2)}`;
}

/** Zeros may pad a number between its prefix and its body. */
function converted(conversion: Conversion, values: Arguments): { prefix: string; body: string; takesZeros: boolean } {
  const { kind, flags, precision, size } = conversion;
  const signOf = (isBelowZero: boolean) =>
    isBelowZero ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
  if (kind === 'c') return { prefix: '', body: String.fromCharCode(values.next(4).getUint8(0)), takesZeros: false };
  if (kind === 's') {
    const address = Number(values.next(8).getBigUint64(0, true));
    return {
      prefix: '',
      body: (address === 0 ? '(null)' : values.text(address)).slice(0, precision),
      takesZeros: false,
    };
  }
  if ('fega'.includes(kind)) {
    const value = values.next(8).getFloat64(0, true);
    const prefix = signOf(isNegative(value) && !Number.isNaN(value));
    return { prefix, body: floatText(Math.abs(value), conversion), takesZeros: Number.isFinite(value) };
  }
  const bits = kind === 'p' || /^[lzjt]/.test(size) ? 64 : size === 'hh' ? 8 : size === 'h' ? 16 : 32;
  const raw = bits === 64 ? values.next(8).getBigUint64(0, true) : BigInt(values.next(4).getUint32(0, true));
  if (kind === 'p' && raw === 0n) return { prefix: '', body: '(nil)', takesZeros: false };
  const isSigned = kind === 'd' || kind === 'i';
  const value = isSigned ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const [radix, mark] = kind === 'o' ? [8, '0'] : kind === 'x' || kind === 'p' ? [16, '0x'] : [10, ''];
  const body = (value === 0n ? '' : (value < 0n ? -value : value).toString(radix)).padStart(precision ?? 1, '0');
  const isMarked = (kind === 'p' || flags.includes('#')) && value !== 0n;
  return { prefix: isSigned ? signOf(value < 0n) : isMarked ? mark : '', body, takesZeros: precision === undefined };
}

export function formatted(format: string, values: Arguments): string {
  return format.replace(
    FORMAT,
    (_, flags: string, widthText: string, precisionText?: string, size = '', letter = '') => {
      if (letter === '%') return '%';
      const count = (text: string) => (text === '*' ? values.next(4).getInt32(0, true) : Number(text));
      const width = count(widthText);
      const given = precisionText === undefined ? -1 : Math.min(count(precisionText), MOST_DIGITS);
      const kind = letter.toLowerCase();
      const { prefix, body, takesZeros } = converted(
        { kind, flags, precision: given < 0 ? undefined : given, size },
        values,
      );
      const room = Math.min(Math.abs(width), MOST_DIGITS);
      const isLeft = flags.includes('-') || width < 0;
      const text =
        prefix + (takesZeros && flags.includes('0') && !isLeft ? body.padStart(room - prefix.length, '0') : body);
      const padded = isLeft ? text.padEnd(room) : text.padStart(room);
      return letter === kind ? padded : padded.toUpperCase();
    },
  );
}
