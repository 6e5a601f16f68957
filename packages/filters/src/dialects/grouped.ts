// Listings that give positions in comments, and are printed as groups of lines with a blank line between them.

import { withFinalNewline } from '@asmgold/base';
import type { GoldenDocument, GoldenLine } from '../document.js';
import type { Settings } from '../options.js';
import { isMainSource, ownSourcesAmong } from '../source-files.js';
import { expandTabs } from '../tabs.js';
import { linesIn } from '../text.js';
import { trimLine } from '../trim.js';

export interface GroupedSyntax {
  /** Captures a path. */
  fileComment: RegExp;
  /** Captures a line number. */
  lineComment: RegExp;
  groupStart: RegExp;
  /** Whether a group is in the file named before it, or else in the first one named within it. */
  fileComesFirst: boolean;
  comment: RegExp;
  directive: RegExp;
  /** Lines that start with a letter and are no directive, and yet have no position. */
  unplaced: RegExp;
}

export interface Group {
  lines: GoldenLine[];
  /** Null for the main source, undefined if the listing does not say. */
  file?: string | null;
  firstLine?: number;
}

export interface GroupedListing {
  /** What stands above the first group. */
  preamble: GoldenLine[];
  groups: Group[];
  /** The `END` directive, which is printed last. */
  end?: GoldenLine;
}

/** Splits a listing into groups, less what the `comments` and `directives` filters remove. */
export function readGroups(text: string, syntax: GroupedSyntax, settings: Settings): GroupedListing {
  let group: Group = { lines: [] };
  const listing: GroupedListing = { preamble: group.lines, groups: [] };
  let file: string | null | undefined;
  let sourceLine = 0;
  let ended = false;

  const expandedLines = linesIn(text.includes('\t') ? expandTabs(withFinalNewline(text)) : text);
  for (const line of linesIn(text)) {
    const expanded = expandedLines.next().value!;
    const content = line.trim();
    if (content === 'END') {
      ended = true;
      if (!settings.directives) listing.end = { text: line, source: null };
      continue;
    }
    if (content === '') {
      if (!ended) group.lines.push({ text: '', source: null });
      continue;
    }
    if (syntax.groupStart.test(line)) {
      group = { lines: [], file: syntax.fileComesFirst ? file : undefined };
      listing.groups.push(group);
    }
    const isComment = syntax.comment.test(line);
    const path = isComment ? syntax.fileComment.exec(line)?.[1] : undefined;
    const number = isComment ? syntax.lineComment.exec(line)?.[1] : undefined;
    if (path !== undefined) {
      file = isMainSource(path) ? null : path;
      if (group.file === undefined) group.file = file;
    } else if (number !== undefined) {
      sourceLine = Number(number);
      group.firstLine ??= sourceLine;
    }
    const isDirective = syntax.directive.test(line);
    if ((isComment && settings.comments) || (isDirective && settings.directives)) continue;
    const placed = sourceLine !== 0 && !isDirective && /^[A-Za-z]/.test(content) && !syntax.unplaced.test(line);
    group.lines.push({
      text: settings.trim ? trimLine(expanded) : expanded,
      source: placed ? { file: file ?? null, line: sourceLine } : null,
    });
  }
  return listing;
}

/** Tells whether a group's file is a library's. One that the listing does not name is not. */
export function libraryTest(groups: Group[]): (group: Group) => boolean {
  const files = new Set(groups.map(({ file }) => file));
  const own = ownSourcesAmong([...files].flatMap((file) => (file === undefined ? [] : (file ?? '<source>'))));
  return ({ file }) => typeof file === 'string' && !own.has(file);
}

export function writeGroups({ preamble, groups, end }: GroupedListing): GoldenDocument {
  const asm: GoldenLine[] = [];
  const add = (line: GoldenLine) => {
    if (line.text !== '' || asm.at(-1)?.text) asm.push(line);
  };
  preamble.forEach(add);
  for (const { lines } of groups) {
    add({ text: '', source: null });
    lines.forEach(add);
  }
  if (end) add(end);
  return { asm };
}
