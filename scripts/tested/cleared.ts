// Runs every function that the prover clears: npm run cleared -- OLD NEW [OLD NEW...], each a file or a folder
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { runCleared } from '../../test/soundness/cleared.js';
import { ptxFilesAt } from '../../test/soundness/subjects.js';

const paths = process.argv.slice(2);
const total = { cleared: 0, agreed: 0, disagreements: 0 };
for (let at = 0; at + 1 < paths.length; at += 2) {
  for (const oldFile of ptxFilesAt(paths[at]!)) {
    const newFile = join(paths[at + 1]!, relative(paths[at]!, oldFile));
    if (!existsSync(newFile)) continue;
    const { cleared, agreed, disagreements } = runCleared(oldFile, newFile);
    for (const disagreement of disagreements) console.log(disagreement);
    total.cleared += cleared;
    total.agreed += agreed;
    total.disagreements += disagreements.length;
  }
}
console.log(`${total.cleared} cleared: runs agree on ${total.agreed}, and differ on ${total.disagreements}`);
if (total.disagreements > 0) process.exitCode = 1;
