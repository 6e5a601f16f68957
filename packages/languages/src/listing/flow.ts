const JUMPS =
  /^(?:(?:repz?|notrack|bnd) )?(?:ret[lqw]?|reta[ab]|jmp[lq]?|ud[12]|hlt|int3|b|b\.[nw]|br|bx|j|jr|tail|brk|udf|trap|unimp|rts)(?: |$)|^(?:blr|bctr|EXIT|BRA `.*)$|^RET\b|^(?:pop|ldm)(?:\.w)? .*\bpc\}$/;
const NEVER_RETURNS =
  /^(?:callq?|bl) .*(?:\b_?(?:abort|exit)\b|__stack_chk_fail|__assert_fail|_Unwind_Resume|__cxa_(?:re)?throw|__throw_|_terminate|9terminatev)/;
const PADDING = /^(?:(?:data16 |cs )*nop[wlq]?\b|NOP$|xchg\s+%?ax, ?%?ax$)/;
const HAS_DELAY_SLOT = /^(?:jr|retl)\b/;

export const isPadding = (instruction: string) => PADDING.test(instruction);

/** Whether control may run off the end of these instructions, into whatever follows them. Yes when in doubt. */
export function fallsThrough(instructions: string[][]): boolean {
  const textAt = (index: number) => instructions[index]?.join('') ?? '';
  let last = instructions.length - 1;
  while (isPadding(textAt(last))) last--;
  return !JUMPS.test(textAt(last)) && !NEVER_RETURNS.test(textAt(last)) && !HAS_DELAY_SLOT.test(textAt(last - 1));
}
