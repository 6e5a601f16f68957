// The user's text in GitHub's markdown. Each function keeps it text in a paragraph, a heading and a table cell.
import { printable } from '@asmgold/base';

const NAMED_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const entity = (char: string) => NAMED_ENTITIES[char] ?? `&#${char.charCodeAt(0)};`;

/**
 * Markup of markdown, HTML, math and autolinks; an underscore inside a word is none. As entities these stay text both
 * in markdown and inside an HTML block, where a backslash would not escape them.
 */
const MARKUP = /[&<>`*~[\]|\\$#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi;

/** Words that GitHub acts on after parsing, anywhere but in code: mentions, references, commits, emoji and links. */
const LIVE_WORD = /@|#\d|gh-\d|[\da-f]{7}|(?<!:):[\w+-]+:(?!:)|:\/\/|www\./i;

/** A name or a path, as code. */
export function markdownCode(text: string): string {
  // Mail addresses are linked after entities are decoded, so the comment splits them.
  return `<code>${printable(text).replace(MARKUP, entity).replaceAll('@', '@<!-- -->')}</code>`;
}

/** A sentence that may quote the user's text. */
export function markdownText(text: string): string {
  return printable(text)
    .trim()
    .replace(/\S+/g, (word) => (LIVE_WORD.test(word) ? markdownCode(word) : word.replace(MARKUP, entity)))
    .replace(/^[-+=]|(?<=^\d{1,9})[.)]/, entity);
}

/** A code block that no line can close. */
export function markdownFence(lines: readonly string[], language = ''): string {
  const body = lines.map(printable).join('\n');
  const longestRun = (body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** A collapsible section. Both parts are already escaped, and the summary is one line. */
export function markdownDetails(summary: string, body: string, { open = false } = {}): string {
  return `<details${open ? ' open' : ''}><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}
