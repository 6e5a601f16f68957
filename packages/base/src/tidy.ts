/**
 * The text with no byte-order mark, and with bare line feeds. A CRLF file that is converted twice has `\r\r\n`. A lone
 * carriage return ends a line only where no line feed does, since a string may hold one.
 */
export function tidy(text: string): string {
  const bare = text.replace(/^\uFEFF+/, '');
  if (!bare.includes('\r')) return bare;
  return bare.includes('\n') ? bare.replace(/(?<!\r)\r+\n/g, '\n') : bare.replaceAll('\r', '\n');
}

export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function withFinalNewline(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
