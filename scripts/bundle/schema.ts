// JSON Schemas, for editors. Checks that are written as code have no form in them.
import { configSchema } from '@asmgold/approve/schema';
import { launchSchema } from '@asmgold/execute';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';

function jsonSchema(title: string, source: GenericSchema): string {
  const schema = toJsonSchema(source, { typeMode: 'input', ignoreActions: ['check', 'check_items'] });
  return `${JSON.stringify({ title, ...schema }, null, 2)}\n`;
}

export const configJsonSchema = (): string => jsonSchema('asmgold.config.json', configSchema);

export const launchJsonSchema = (): string => jsonSchema('A launch for asmgold run', launchSchema);
