import type { Code } from '../code.js';
import { machineOperation, sassOperation } from './assembly.js';
import { llvmOperation } from './llvm.js';
import { mlirOperations } from './mlir.js';
import type { Occurrence } from './operation.js';
import { ptxOperations } from './ptx.js';

export function operationsOf(code: Code): Occurrence[] {
  if (code.ptx) return ptxOperations(code.ptx);
  const { language, body } = code;
  if (language === 'mlir') return mlirOperations(body);
  const describe = language === 'llvm' ? llvmOperation : language === 'sass' ? sassOperation : machineOperation;
  return body.flatMap((statement) => {
    const name = statement.tokens.find(({ role }) => role === 'opcode')?.text;
    return name === undefined ? [] : [{ operation: describe(name, statement), line: statement.line }];
  });
}
