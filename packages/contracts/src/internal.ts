// For the other packages of Placement alone: any release may change these.
export { between } from './between.js';
export { describeKind, fieldFault, isRecord } from './fields.js';
export { CODELESS } from './problem-columns.js';
export { RareColumnsDraft } from './rare-columns.js';
