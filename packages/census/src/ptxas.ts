export {
  costsDiffer,
  PTXAS_MEASURES,
  type PtxasCost,
  type PtxasFigures,
  type PtxasMeasure,
  readPtxasLog,
} from './ptxas/log.js';
export { occupancyOf, withOccupancy } from './ptxas/occupancy.js';
