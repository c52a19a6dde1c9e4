export { allocationCost, type AllocationCost } from './allocation-cost.js';
export { Price } from './price.js';
export { Rates, type RateSettings } from './rates.js';
