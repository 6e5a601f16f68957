import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { countNewlines, InputError } from '@asmgold/base';
import { fileError } from '@asmgold/host/files';
import type * as TsMorph from 'ts-morph';
import { fingerprint } from '../store/golden-file.js';
import { dedent, templateLiteral } from './literal.js';

export interface InlineEdit {
  /** Where the stack trace placed the call. */
  line: number;
  /** The fingerprint of the literal's text when the test ran. */
  replaces: string;
  text: string;
}

export interface Rewritten {
  source: string;
  /** Where a line of the old source is now. */
  lineAfter: (line: number) => number;
}

/** Which argument is the golden. */
const LITERAL_ARGUMENT = new Map([
  ['toMatchInlineGolden', 0],
  ['verifyInline', 1],
]);

export function readSource(file: string): string {
  try {
    const bytes = readFileSync(file);
    const source = bytes.toString();
    if (!bytes.equals(Buffer.from(source)))
      throw new InputError('is not UTF-8, so it cannot be rewritten safely', { file });
    return source;
  } catch (error) {
    throw fileError(error, file);
  }
}

export function inlineCalls(file: string, source: string) {
  // It takes a third of a second to load, and a matcher cannot wait for an `import()`.
  const { Node, Project, SyntaxKind } = createRequire(import.meta.url)('ts-morph') as typeof TsMorph;
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  // ts-morph would drop a byte-order mark, and shift every offset.
  const parsed = project.createSourceFile(file, source.replace(/^\uFEFF/, ' '));
  const lineOf = (offset: number) => parsed.compilerNode.getLineAndCharacterOfPosition(offset).line + 1;
  const aliases = new Map(
    parsed
      .getDescendantsOfKind(SyntaxKind.ImportSpecifier)
      .map((each) => [each.getAliasNode()?.getText(), each.getName()]),
  );
  return parsed.getDescendantsOfKind(SyntaxKind.CallExpression).flatMap((call) => {
    const callee = call.getExpression();
    const name = Node.isPropertyAccessExpression(callee) ? callee.getName() : callee.getText();
    const literal = call.getArguments()[LITERAL_ARGUMENT.get(aliases.get(name) ?? name) ?? -1];
    if (!Node.isNoSubstitutionTemplateLiteral(literal) && !Node.isStringLiteral(literal)) return [];
    const [start, end] = [literal.getStart(), literal.getEnd()];
    const stamp = fingerprint(dedent(literal.getLiteralText()));
    return [
      {
        start,
        end,
        stamp,
        firstLine: lineOf(call.getStart()),
        nameLine: lineOf(callee.getEnd()),
        lastLine: lineOf(end),
      },
    ];
  });
}

/** New source text for the literal of a file's `index`th inline golden. That holds while other lines move. */
export interface Replacement {
  index: number;
  literal: string;
}

export type InlineCalls = ReturnType<typeof inlineCalls>;

export function replacementFor(file: string, source: string, calls: InlineCalls, edit: InlineEdit): Replacement {
  const { line, replaces, text } = edit;
  const [call, another] = calls.filter(
    (each) => each.firstLine <= line && line <= each.nameLine && each.stamp === replaces,
  );
  if (!call)
    throw new InputError('has no inline golden here that is a plain literal, with no substitution', { file, line });
  if (another) throw new InputError('has two inline goldens on one line; give each its own', { file, line });
  const lines = source.replace(/^\uFEFF/, '').split('\n');
  const newline = lines[0]!.endsWith('\r') ? '\r\n' : '\n';
  return { index: calls.indexOf(call), literal: templateLiteral(text, lines[call.nameLine - 1] ?? '', newline) };
}

/** Replaces those literals, and no other character. */
export function replaceLiterals(source: string, calls: InlineCalls, replacements: Replacement[]): Rewritten {
  const splices = replacements.map(({ index, literal }) => ({ ...calls[index]!, literal }));
  splices.sort((a, b) => a.start - b.start);

  const pieces = splices.map(
    ({ start, literal }, index) => source.slice(splices[index - 1]?.end ?? 0, start) + literal,
  );
  const growth = ({ start, end, literal }: (typeof splices)[number]) =>
    countNewlines(literal) - countNewlines(source.slice(start, end));
  return {
    source: pieces.join('') + source.slice(splices.at(-1)?.end ?? 0),
    lineAfter: (line) => splices.reduce((moved, each) => (each.lastLine <= line ? moved + growth(each) : moved), line),
  };
}
