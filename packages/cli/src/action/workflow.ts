// What the runner and a step say to each other. action.yml passes each input in an environment variable, so none is
// ever parsed as code.
import { appendFileSync } from 'node:fs';
import { InputError, printable } from '@asmgold/base';
import { print } from '../output.js';

const INPUTS = { ...process.env };
// A build runs the pull request's code, which has no need of the token.
delete process.env.INPUT_TOKEN;

export function input(name: string): string {
  return INPUTS[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() ?? '';
}

export const lines = (name: string): string[] => input(name).match(/\S(?:.*\S)?/g) ?? [];

export function choice<T extends string>(name: string, values: readonly T[]): T {
  const value = values.find((each) => each === input(name).toLowerCase());
  if (!value) throw new InputError(`the "${name}" input must be one of ${values.join(', ')}`);
  return value;
}

export const isOn = (name: string): boolean => choice(name, ['true', 'false']) === 'true';

/** An input as the parser of the same option on the command line reads it. Nothing where it is empty. */
export function parsed<T>(name: string, parse: (text: string) => T, text = input(name)): T | undefined {
  try {
    return text === '' ? undefined : parse(text);
  } catch (error) {
    throw new InputError(`the "${name}" input is invalid. ${(error as Error).message}`);
  }
}

/** The only writer to the log. The runner obeys commands that start a line, and decodes `%` escapes in them. */
export function annotate(level: 'notice' | 'warning' | 'error', message: string, log = ''): void {
  const text = [message, ...(log.match(/.+/g) ?? [])].map((line) => printable(line).replaceAll('%', '%25'));
  print(`::${level} title=asmgold::${text.join('%0A')}\n`);
}

/** No value may hold a line break. */
export function setOutputs(outputs: Record<string, string | number | boolean>): void {
  const text = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(process.env.GITHUB_OUTPUT!, text.join(''));
}
