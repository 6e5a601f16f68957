// What ptxas makes of a function on each side, in words.
import { counted, grouped } from '@asmgold/base';
import { costsDiffer, PTXAS_MEASURES, type PtxasCost, type PtxasMeasure } from '@asmgold/census/ptxas';
import type { FileDiff } from '@asmgold/diff';

const MEASURES = Object.keys(PTXAS_MEASURES) as PtxasMeasure[];

/** `ptxas: registers 20 to 28, occupancy 100% to 75% at 256 threads`. Registers are always given. */
export function describeCost(cost: PtxasCost | undefined, verbose = false): string[] {
  if (!cost) return [];
  const parts = MEASURES.flatMap((measure) => {
    const figures = new Set([cost.old?.[measure], cost.new?.[measure]].filter((figure) => figure !== undefined));
    const isNotable =
      figures.size > 1 || measure === 'registers' || (!figures.has(0) && (verbose || !cost.old || !cost.new));
    if (figures.size === 0 || !isNotable) return [];
    const unit = measure === 'occupancy' ? '%' : '';
    const threads = [...new Set([cost.old?.threads, cost.new?.threads].filter(Boolean))].join(' to ');
    const values = Array.from(figures, (figure) => grouped(figure) + unit).join(' to ');
    return `${PTXAS_MEASURES[measure]} ${values}${unit && ` at ${threads} threads`}`;
  });
  const facts = [parts.join(', '), cost.sameMachineCode && 'the machine code is the same'].filter(Boolean);
  return facts.length === 0 ? [] : [`ptxas: ${facts.join('; ')}`];
}

/** For the end of a summary. It speaks of the functions whose text differs. */
export function costClause(files: readonly FileDiff[]): string {
  const costs = files.flatMap(({ functions }) =>
    functions.flatMap(({ verdict, ptxas }) => (verdict !== 'identical' || costsDiffer(ptxas) ? (ptxas ?? []) : [])),
  );
  const [moved, same] = [costs.filter(costsDiffer).length, costs.filter((cost) => cost.sameMachineCode).length];
  const parts = [
    moved > 0 && `other figures for ${counted(moved, 'function')}`,
    same > 0 && `the same machine code for ${counted(same, 'function')}`,
  ];
  return moved + same === 0 ? '' : `; ptxas gives ${parts.filter(Boolean).join(' and ')}`;
}
