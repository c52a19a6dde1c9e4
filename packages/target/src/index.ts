export { defineTarget } from './define-target.js';
export type { AllocatedFunction, TargetDescription } from './description.js';
export type { EmitOptions, ModuleEmitter, SelectedFunction, Target } from './target.js';
