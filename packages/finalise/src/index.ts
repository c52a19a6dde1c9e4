export { finalise } from './finalise.js';
export type { Finisher } from './finisher.js';
export { FrameLayout } from './frame-layout.js';
