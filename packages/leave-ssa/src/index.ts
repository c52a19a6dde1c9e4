export { leaveSsa, type Merged } from './leave-ssa.js';
export { Webs } from './webs.js';
