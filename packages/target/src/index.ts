export type { Additions } from '@placement/assembly';
export { defineTarget } from './define-target.js';
export type { AllocatedFunction, TargetDescription } from './description.js';
export type { EmitOptions, ModuleEmitter, ModulePhases, SelectedFunction, Target } from './target.js';
