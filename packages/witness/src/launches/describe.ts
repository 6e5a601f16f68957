import type { Argument, Contents, Launch } from '@asmgold/execute';

const MOST_ARGUMENTS = 16;

const rounded = (value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;

function someOf(values: readonly unknown[]): string {
  return `{${values.slice(0, 6).map(rounded).join(', ')}${values.length > 6 ? ', …' : ''}}`;
}

function contentsText({ type, length, random, repeat, file, fields }: Contents): string {
  const array = `${type}[${length ?? ''}]`;
  if (file !== undefined) return `${array} from ${file}`;
  if (repeat) return typeof repeat[0] === 'object' ? `${array} of pointers` : `${array} repeating ${someOf(repeat)}`;
  if (!random) return fields ? `${array} of structs` : array;
  const { choices, min, max, special } = random;
  const drawn = choices
    ? ` from ${someOf(choices)}`
    : min === undefined
      ? ' random'
      : ` in ${rounded(min)}..${rounded(max)}`;
  return array + drawn + (special ? ` with ${someOf(special.values)}` : '');
}

function argumentText(argument: Argument, launch: Launch, isRead: (buffer: string) => boolean): string {
  if ('struct' in argument) return `{${listText(argument.struct, launch, isRead)}}`;
  if ('hex' in argument) return 'bytes';
  if ('tensorMap' in argument) return `a tensor map of ${argument.tensorMap.buffer}`;
  if (!('buffer' in argument)) return String(rounded(Object.values(argument)[0]));
  const { buffer, offset } = argument;
  if (buffer === null) return 'null';
  const { type, length, ...fill } = launch.buffers![buffer]!;
  return `${buffer}${offset ? `+${offset}` : ''}: ${contentsText({ type, length, ...(isRead(buffer) && fill) })}`;
}

function listText(args: readonly Argument[], launch: Launch, isRead: (buffer: string) => boolean): string {
  const shown = args.slice(0, MOST_ARGUMENTS).map((argument) => argumentText(argument, launch, isRead));
  return [...shown, ...(args.length > MOST_ARGUMENTS ? ['…'] : [])].join(', ');
}

/** `<<<2, 64>>>(arg0: f32[128] in -1..1, 16)`. What a buffer holds is left out where nothing reads it. */
export function describeLaunch(launch: Launch, isRead: (buffer: string) => boolean): string {
  const clusters = launch.cluster ? ` in clusters of ${launch.cluster.join('x')}` : '';
  return `<<<${launch.grid.join('x')}, ${launch.block.join('x')}>>>(${listText(launch.args ?? [], launch, isRead)})${clusters}`;
}
