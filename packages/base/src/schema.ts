// What schemas are built from, and how a value that fails one is reported.

import * as v from 'valibot';
import { InputError, positionAt } from './error.js';

export function record<const Entries extends v.ObjectEntries>(entries: Entries) {
  const keys = Object.keys(entries).join(', ');
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `unknown key; valid keys: ${keys}`;
    return issue.expected === 'Object' ? `expected an object, found ${issue.received}` : 'is required';
  });
}

export function list<const Item extends v.GenericSchema>(item: Item) {
  return v.pipe(v.array(item), v.minLength(1, 'must not be empty'));
}

export function described<const Schema extends v.GenericSchema>(description: string, schema: Schema) {
  return v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));
}

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'm'));
  } catch {
    return false;
  }
}

export const text = v.pipe(v.string(), v.minLength(1, 'must not be empty'));
export const regex = v.pipe(text, v.check(compiles, 'is not a valid regular expression'));

export function validated<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  file?: string,
): v.InferOutput<Schema> {
  const message = (issue: v.BaseIssue<unknown>) => `expected ${issue.expected}, found ${issue.received}`;
  const result = v.safeParse(schema, value, { message });
  if (result.success) return result.output;
  // A misspelt key also shows as a missing one, which says less.
  const issue = result.issues.find((each) => each.expected === 'never') ?? result.issues[0];
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  throw new InputError(steps.length > 0 ? `${steps.join('').replace(/^\./, '')}: ${issue.message}` : issue.message, {
    file,
  });
}

export function parseJson(text: string, file?: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [cause = '', offset] = (error as Error).message.split(/(?: in JSON)? at position (\d+)/);
    const position = offset === undefined ? {} : positionAt(text, Number(offset));
    throw new InputError(`is not valid JSON: ${cause.replace(/\s+/g, ' ')}`, { file, ...position });
  }
}
