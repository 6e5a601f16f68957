// The processor is the oracle for order, which any object shows but only some programs depend on.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOf } from '../readers/support.js';
import { has, run, scratch } from './tools.js';

const SETTINGS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 40) };

const sized = (name: string, body: string) => `${name}:\n${body}\n.size ${name}, .-${name}`;
const object = (name: string, size: number, value: number) =>
  `.type ${name}, @object\n.size ${name}, ${size}\n${name}: .long ${value}`;

/** A piece of the program, and the instruction that adds what it gives to `%rbx`. Some give their neighbour's too. */
const PIECES: ((id: number) => [text: string, use: string])[] = [
  (id) => [`.text\n${sized(`f${id}`, `addq $${id}, %rbx\nret`)}`, `call f${id}`],
  (id) => [`.text\n${sized(`f${id}`, `addq $${id}, %rbx`)}`, `call f${id}`],
  (id) => [`.text\n${sized(`f${id}`, `addq $${id}, %rbx\njnz .Lend${id}\nret\n.Lend${id}:`)}`, `call f${id}`],
  (id) => [`.text\n${sized(`f${id}`, 'call worker_terminate')}`, `call f${id}`],
  (id) => [`.text\nf${id}:\n.byte 0x48, 0x83, 0xc3, ${id}`, `call f${id}`],
  (id) => [`.text\nf${id}:\njmp 1f`, `call f${id}`],
  (id) => [`.text\nf${id}:\n1: addq $${id}, %rbx\nret`, `call f${id}`],
  (id) => [`.data\n${object(`v${id}`, 4, id)}`, `addl v${id}, %ebx`],
  (id) => [`.data\n${object(`v${id}`, 4, id)}`, `addl v${id}+4, %ebx`],
  (id) => [`.data\n${object(`v${id}`, 8, id)}`, `addq v${id}, %rbx`],
  (id) => [`.data\nv${id}: .long ${id}`, `addq v${id}, %rbx`],
  (id) => [`.data\n.LC${id}: .ascii "${id}"`, `addw .LC${id}, %bx`],
  (id) => [`.data\n.LC${id}: .long ${id}`, `addq .LC${id}, %rbx`],
  (id) => [`.data\n${object(`v${id}`, 4, id)}`, `addq $v${id}-first, %rbx`],
  (id) => [`.section .steps,"aw"\n${object(`v${id}`, 4, id)}`, `addq v${id}, %rbx`],
];

function program(pieces: [string, string][], order: number[]): string {
  const uses = pieces.map(([, use]) => `${use}\nimulq $31, %rbx`).join('\n');
  const report =
    'pushq %rbx\nmovl $1, %eax\nmovl $1, %edi\nmovq %rsp, %rsi\nmovl $8, %edx\nsyscall\nmovl $60, %eax\nxorl %edi, %edi\nsyscall\nud2';
  return [
    `.text\n.globl _start\n_start:\n${uses}\n${report}\nworker_terminate:\nret\n.data\n${object('first', 4, 0)}`,
    ...order.map((index) => pieces[index][0]),
    `.text\nlast:\n1: ret\n.data\n${object('final', 4, 0)}\n`,
  ].join('\n');
}

function outputOf(text: string): string {
  writeFileSync(join(scratch, 'program.s'), text);
  expect([run('as program.s -o program.o'), run('ld program.o -o program')]).toEqual(['', '']);
  return spawnSync(join(scratch, 'program'), { timeout: 10_000 }).stdout.toString('hex');
}

const canRun = process.platform === 'linux' && process.arch === 'x64' && has('as') && has('ld');

test.skipIf(!canRun)('a new order that changes what a program prints is a change', { timeout: 600_000 }, () => {
  let cleared = 0;
  const kinds = fc.array(fc.oneof(fc.constantFrom(PIECES[0], PIECES[7]), fc.constantFrom(...PIECES)), {
    minLength: 3,
    maxLength: 5,
  });
  const property = fc.property(kinds, fc.nat(), (chosen, turn) => {
    const pieces = chosen.map((piece, index) => piece(index + 1));
    const order = pieces.map((_, index) => index);
    const moved = order.toSpliced(turn % order.length, 1).toSpliced((turn >> 4) % order.length, 0, turn % order.length);
    const [old, now] = [program(pieces, order), program(pieces, moved)];
    if (old === now || verdictOf(old, now) === 'changed') return;
    cleared++;
    expect(outputOf(now)).toBe(outputOf(old));
  });
  fc.assert(property, SETTINGS);
  expect(cleared).toBeGreaterThan(0);
});
