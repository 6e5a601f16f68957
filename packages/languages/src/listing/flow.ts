/** After these, control never reaches the next instruction. A halt or a breakpoint is not one: it can be resumed. */
const LEAVES = new RegExp(
  [
    '(?:(?:repz?|notrack|bnd) )?(?:l?ret[lqw]?|l?jmp[lqw]?|ud[12][lqw]?|iret[dlq]?|sysret[lq]?)(?: |$)',
    // Arm and AArch64
    '(?:b|b\\.[nw]|br|bra[ab]z?|bx|e?reta[ab]|eret|udf(?:\\.[nw])?)(?: |$)',
    '(?:pop|ldm(?:ia|fd)?)(?:\\.w)? .*\\bpc\\}$',
    '(?:ldr|mov)(?:\\.w)? pc,',
    // RISC-V, MIPS, s390, PowerPC, AVR, m68k, BPF and WebAssembly
    '(?:j|jr|tail|[ms]ret|unimp|rjmp|reti|rts|goto)(?: |$)',
    '(?:blr|bctr|exit|end_function)$',
    // AMD and NVIDIA GPUs
    's_(?:endpgm|set_?pc_[bi]64|branch)(?: |$)',
    '(?:EXIT|BRA (?:`.*|\\w+))$|RET\\b',
  ]
    .map((pattern) => `^(?:${pattern})`)
    .join('|'),
);
const CALL = /^(?:call[lq]?|blx?|blr|jalr?|brasl|s_swappc_b64) /;
const NEVER_RETURNS = new RegExp(
  '^(?:call[lq]?|bl) [*<]?_?(?:abort|_?exit|__stack_chk_fail|__assert_fail|_Unwind_Resume|__cxa_(?:re)?throw|' +
    '__clang_call_terminate|_ZSt9terminatev|_ZSt\\d\\d__throw_\\w+)(?:$|[@(>])',
);
const PADDING = /^(?:(?:data16 |cs )*nop[wlq]?\b|NOP$|s_code_end$|xchg\s+%?ax, ?%?ax$)/;
/** What compilers put after a call that is not to return. */
const BREAKPOINT = /^(?:int3|brk|trap)(?: |$)/;
/** MIPS and SPARC, told by their registers. The instruction after it runs before the jump is taken. */
const HAS_DELAY_SLOT = /^jr \$/;
const SPARC_RETURN = /^(?:ret\n(?:restore)|retl\n.*%[gilo][0-7]\b)/;
/** AVR skips the instruction after these on a condition, and Z80 gives a condition as an operand. */
const MAY_SKIP_NEXT = /^(?:sb[ri][cs]|cpse) /;
const HAS_CONDITION = /^(?:ret|jr) (?:n?[zc]|p[oe]?|m)(?:,|$)/i;

export const isPadding = (instruction: string) => PADDING.test(instruction);

/** Whether control may run off the end of these instructions, into whatever follows them. Yes when in doubt. */
export function fallsThrough(instructions: string[][]): boolean {
  const textAt = (index: number) => instructions[index]?.join('') ?? '';
  let last = instructions.length - 1;
  while (isPadding(textAt(last))) last--;
  const [previous, final] = [textAt(last - 1), textAt(last)];
  if (MAY_SKIP_NEXT.test(previous) || HAS_CONDITION.test(final)) return true;
  if (LEAVES.test(final) || NEVER_RETURNS.test(final)) return false;
  return !HAS_DELAY_SLOT.test(previous) && !SPARC_RETURN.test(`${previous}\n${final}`);
}

/** Whether these instructions end with a call or a breakpoint, so that only its return would run on. */
export function endsInCall(instructions: string[][]): boolean {
  const last = instructions.findLast((pieces) => !isPadding(pieces.join('')))?.join('') ?? '';
  return CALL.test(last) || /^jalr \$/.test(instructions.at(-2)?.join('') ?? '') || BREAKPOINT.test(last);
}

/** Whether an instruction with this mnemonic may go to a label that it names. */
export const mayBranch = (mnemonic: string) =>
  /^(?:[bj]|[ct]bn?z|call|loop|goto|if$|r(?:jmp|call)|s_\w*branch)/i.test(mnemonic);
