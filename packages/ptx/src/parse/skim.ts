// Passes over a function's body without building it, in a fraction of the time. It takes only the plain
// statements that compilers write and that the parser is sure to accept. Anything else is left to the parser, so a
// body that does not parse is an error whether or not anyone asks for it.

const any = (...choices: string[]) => `(?:${choices.join('|')})`;
const listOf = (item: string) => `${item}(?:\\s*,\\s*${item})*`;

const NAME = '[A-Za-z_$][\\w$]*';
const REGISTER = '%[A-Za-z]\\w*';
const COUNT = '(?:0|[1-9]\\d{0,8})';
const INTEGER = '-?(?:0[xX][\\dA-Fa-f]{1,16}|[1-9]\\d{0,18}|0)U?';
const NUMBER = any('0[fF][\\dA-Fa-f]{8}', '0[dD][\\dA-Fa-f]{16}', INTEGER);
const TYPE = '\\.(?:pred|[bsu](?:8|16|32|64)|f(?:16|32|64)|b128|f16x2)';
/** Blanks and whole comments. */
const GAP = '[ \\t\\n]*(?://[^\\n]*\\n[ \\t\\n]*){0,64}';

function instructionOver(name: string): string {
  const scalar = any(`${name}(?:\\.[xyz])?`, NUMBER);
  const operand = any(
    `${name}\\|${name}`,
    scalar,
    `!${name}`,
    `\\[ *${name} *(?:\\+ *${INTEGER} *)?\\]`,
    `\\{\\s*${listOf(scalar)}\\s*\\}`,
  );
  return `(?:@!?${name}[ \\t]+)?(?!bra\\b|call\\b)[a-z]\\w*(?:\\.\\w+(?:::\\w+)?)*(?:[ \\t]+${listOf(operand)})?[ \\t]*;`;
}

const EITHER = any(REGISTER, NAME);
const PLACE = `${COUNT}[ \\t]+${COUNT}[ \\t]+${COUNT}`;
const ARGUMENTS = `\\(\\s*(?:${listOf(EITHER)}\\s*)?\\)`;
const GUARD = `(?:@!?${EITHER}[ \\t]+)?`;

/** A run of statements that name nothing but registers. */
const NAMELESS = new RegExp(
  `(?:${GAP}${any(
    instructionOver(REGISTER),
    `\\.loc[ \\t]+${PLACE}(?:, function_name ${NAME}(?:\\+${COUNT})?, inlined_at ${PLACE})?(?=[ \\t]*(?:\\n|//))`,
    `\\.reg[ \\t]+${TYPE}[ \\t]+${listOf(`${REGISTER}(?:<${COUNT}>)?`)}[ \\t]*;`,
    '\\.pragma "nounroll";',
  )}){0,64}${GAP}`,
  'y',
);
const LABEL = new RegExp(`(${NAME}):(?![:\\w])(?!\\s*\\.(?:branchtargets|calltargets|callprototype))`, 'y');
const DECLARATION = new RegExp(
  any(
    `\\.reg[ \\t]+${TYPE}[ \\t]+(${listOf(NAME)})[ \\t]*;`,
    `\\.(?:param|local|shared)[ \\t]+(?:\\.align ${COUNT}[ \\t]+)?${TYPE}[ \\t]+(${NAME})(?:\\[${COUNT}\\])?[ \\t]*;`,
  ),
  'y',
);
const NAMING = new RegExp(
  any(
    instructionOver(EITHER),
    `${GUARD}bra(?:\\.uni)?[ \\t]+${NAME}[ \\t]*;`,
    `${GUARD}call(?:\\.uni)?\\s+(?:${ARGUMENTS}\\s*,\\s*)?${NAME}(?:\\s*,\\s*${ARGUMENTS})?\\s*;`,
  ),
  'y',
);
/** Not an opcode, a modifier, a register or the tail of a number. */
const OPERAND_NAME = /(?<![\w$%.:])[A-Za-z_$][\w$]*/g;
const OPCODE = /(?<![\w$%@!])[a-z][\w.:]*/;

export interface Skim {
  /** Just past the closing brace. */
  end: number;
  /** The names among its operands, in order of first mention. */
  mentioned: Set<string>;
  /** The labels, variables and registers without a `%` that it declares. */
  declared: Set<string>;
}

/** `start` is that of the opening brace. Absent if the body must be parsed. */
export function skimBody(text: string, start: number, maxDepth: number): Skim | undefined {
  const skim: Skim = { end: start, mentioned: new Set(), declared: new Set() };
  const labels: Set<string>[] = [];
  const match = (pattern: RegExp) => {
    pattern.lastIndex = skim.end;
    const found = pattern.exec(text);
    if (found) skim.end = pattern.lastIndex;
    return found;
  };
  function other(): boolean {
    const [statement] = match(NAMING) ?? [];
    if (statement) {
      for (const name of statement.replace(OPCODE, '').match(OPERAND_NAME) ?? []) skim.mentioned.add(name);
      return true;
    }
    const label = match(LABEL)?.[1];
    const names = label ?? match(DECLARATION)?.findLast(Boolean);
    if (!names || (label && labels.at(-1)!.has(label))) return false;
    if (label) labels.at(-1)!.add(label);
    for (const name of names.split(',')) skim.declared.add(name.trim());
    return true;
  }

  do {
    const from = skim.end;
    NAMELESS.lastIndex = from;
    NAMELESS.test(text);
    skim.end = NAMELESS.lastIndex;
    const brace = text[skim.end];
    if (brace === '{' || brace === '}') {
      if (brace === '}') labels.pop();
      else if (labels.push(new Set()) >= maxDepth) return undefined;
      skim.end++;
    } else if (skim.end === from && !other()) return undefined;
  } while (labels.length > 0);
  return skim;
}
