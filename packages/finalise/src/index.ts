export { finalise } from './finalise.js';
export type { Finisher } from './finisher.js';
export { alignUp, FrameLayout } from './frame-layout.js';
