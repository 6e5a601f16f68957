export {
  costsDiffer,
  PTXAS_MEASURES,
  type PtxasCost,
  type PtxasFigures,
  type PtxasMeasure,
  readPtxasLog,
} from './log.js';
export { occupancyOf, withOccupancy } from './occupancy.js';
