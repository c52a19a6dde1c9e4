import type { DebugInfo } from './debug-info.js';

/** What a debugger is told of the source as a whole. */
export interface UnitDescription extends Partial<Pick<DebugInfo, 'language' | 'producer' | 'directory'>> {
  /** The main source file. */
  file: string;
}

export function emptyDebugInfo(unit: UnitDescription): DebugInfo {
  const { file, language = 'c11', producer = 'Placement', directory = '.' } = unit;
  const tables = { types: [], scopes: [], locations: [], variables: [], globals: [] };
  return { language, producer, directory, files: [file], ...tables };
}
