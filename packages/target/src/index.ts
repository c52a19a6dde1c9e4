export type { Written } from '@placement/assembly';
export type { AllocatedFunction } from './allocated-function.js';
export { defineTarget } from './define-target.js';
export type { TargetDescription, TargetField } from './description.js';
export { NeedsAssemblerError } from './needs-assembler.js';
export type { EmitOptions, ModuleEmitter, ModulePhases, SelectedFunction, Target } from './target.js';
