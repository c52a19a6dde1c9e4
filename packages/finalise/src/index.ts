export { compact } from './compact/compact.js';
export { finalise } from './finalise.js';
export type { Finisher, LayoutRules } from './finisher.js';
export { FrameLayout } from './frame-layout.js';
