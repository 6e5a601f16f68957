import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { asmgold, ROOT, scratchFolder, writeFiles } from '../../../test/support/cli.js';
import { approve, check, review } from '../src/index.js';

export const fixture = (path) => readFileSync(join(ROOT, 'fixtures', path), 'utf8');

export function ptx({ first = 1, constant = 7, tuning = '', sum = 'add.s32 %rB, %rA, K;' } = {}) {
  const text = `.version 7.0
.target sm_80
.address_size 64
.visible .entry k(
	.param .u64 k_param_0
)
${tuning}
{
	.reg .b32 %r<99>;
	.reg .b64 %rd<2>;
	ld.param.u64 %rd1, [k_param_0];
	ld.global.u32 %rA, [%rd1];
	${sum} // the sum
	st.global.u32 [%rd1], %rB;
	ret;
}
`;
  return text
    .replaceAll('%rA', `%r${first}`)
    .replaceAll('%rB', `%r${first + 1}`)
    .replace('K;', `${constant};`);
}

export function gnu({ label = 2, constant = 1, alignment = 4, line = 3 } = {}) {
  return `	.file 1 "example.c"
	.text
	.p2align ${alignment}
	.globl f
	.type f, @function
f:
	.loc 1 ${line} 5
	testl %edi, %edi
	je .L${label}
	addl $${constant}, %edi # the step
.L${label}:
	movl %edi, %eax
	ret
	.size f, .-f
`;
}

export const FILTERED = 'directives.labels.comments';

/** A scratch project, with the library and the command bound to it. */
export function project(files = {}, ...suites) {
  const root = scratchFolder(
    suites.length > 0 ? { ...files, 'asmgold.config.json': JSON.stringify({ suites }) } : files,
  );
  const bound = (run) => (options?) => run({ cwd: root, jobs: 1, ...options });
  const list = (folder = 'approved') =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(join(root, folder), join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
      .sort();
  const read = (path) => readFileSync(join(root, path), 'utf8');
  return {
    root,
    list,
    read,
    path: (path) => join(root, path),
    write: (more) => writeFiles(root, more),
    /** Every golden and baseline, with its text. */
    goldens: (folder = 'approved') =>
      Object.fromEntries(
        list(folder)
          .filter((name) => !name.includes('.received.'))
          .map((name) => [name, read(`${folder}/${name}`)]),
      ),
    check: bound(check),
    approve: bound(approve),
    review: bound(review),
    cli: (args, options = {}) => asmgold(args, { cwd: root, ...options }),
  };
}

export async function approvedProject(files, ...suites) {
  const made = project(files, ...suites);
  const { status, cases } = await made.approve();
  if (status !== 'passed') throw new Error(JSON.stringify(cases));
  return made;
}

export const statuses = ({ cases }) => Object.fromEntries(cases.map(({ name, status }) => [name, status]));
export const verdicts = ({ cases }) =>
  cases.flatMap(({ goldens }) => goldens.map(({ kind, verdict }) => `${kind} ${verdict}`));

/** A build or filter command that runs a line of JavaScript. */
export const script = (code, ...args) => [process.execPath, '-e', code, ...args];
