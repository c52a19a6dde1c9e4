/**
 * One DWARF 5 compilation unit, told to a writer of text or of an object. Only in the end is it known how long the code
 * is, so every address and distance is given by labels, and the line table is made of rows that stand among the code.
 */
import { TextWriter, type Writer } from '@placement/elf';
import { LineFlag } from '@placement/elf/internal';
import type { CallTarget, DebugInfo, DebugLocation, DebugSubprogram } from '@placement/ir';
import { checkFields, describeCalls, type Fields, optional, validateDebugInfo } from '@placement/ir/internal';
import { checkCode } from './check-code.js';
import type { DwarfUnit, FunctionCode, GlobalSymbol, LineOptions, UnitOptions } from './code.js';
import { Attribute, LANGUAGE_CODES, Tag } from './constants.js';
import { EntryWriter } from './entries.js';
import { Lists } from './lists.js';
import { ScopeWriter } from './scopes.js';
import { openSection, startOf } from './sections.js';
import { TypeWriter } from './types.js';
import { VariableWriter } from './variables.js';

const UNIT_OPTIONS: Fields<UnitOptions> = { fixedDistances: optional('boolean') };
const LINE_OPTIONS: Fields<LineOptions> = { prologueEnd: optional('boolean'), statement: optional('boolean') };
const CALL_TARGET: Fields<CallTarget> = {
  subprogram: ['integer'],
  signature: ['object'],
  hasParameterBehindPointer: ['boolean'],
};
const LOCATION: Fields<DebugLocation> = {
  file: ['integer'],
  line: ['integer'],
  column: optional('integer'),
  scope: optional('integer'),
  inlinedAt: optional('integer'),
};
const SUBPROGRAM: Fields<DebugSubprogram> = {
  kind: ['string'],
  name: ['string'],
  file: ['integer'],
  line: ['integer'],
  type: optional('integer'),
  external: ['boolean'],
  prototyped: optional('boolean'),
  callable: optional('boolean'),
};

/**
 * Starts the DWARF of one assembly file or object, for any back end. Throws a `ModuleError` for debug information that
 * is not valid, and a `RangeError` for any other wrong argument.
 */
export function createDwarfUnit(info: DebugInfo, options: UnitOptions = {}): DwarfUnit {
  validateDebugInfo(info);
  checkFields('the options of a unit', options, UNIT_OPTIONS);
  const functions: FunctionCode[] = [];
  const targets: CallTarget[] = [];
  const writeFiles = (out: Writer): void => out.sourceFiles(info.directory || '.', info.files);
  const writeLine: DwarfUnit['writeLine'] = (out, place, marks = {}) => {
    checkFields('the place of a line', place, isSubprogram(place) ? SUBPROGRAM : LOCATION);
    checkFields('the options of a line', marks, LINE_OPTIONS);
    const [{ file, line, column = 0 }, { prologueEnd = false, statement = true }] = [place, marks];
    if (info.files[file] === undefined) throw new RangeError(`file ${file} is not defined`);
    const flags =
      (prologueEnd ? LineFlag.PrologueEnd : LineFlag.None) | (statement ? LineFlag.Statement : LineFlag.None);
    out.sourceLine(file, line, column, flags);
  };
  const writeSections: DwarfUnit['writeSections'] = (out, symbolOf = (label) => ({ label })) =>
    writeUnit(out, describeCalls(info, targets), functions, options, symbolOf);
  return {
    writeFiles,
    writeLine,
    writeSections,
    fileDirectives: () => textOf(writeFiles),
    lineDirective: (place, marks) => textOf((out) => writeLine(out, place, marks)),
    sections: (symbolOf) => textOf((out) => writeSections(out, symbolOf)),
    sharesScope(one, other) {
      const { locations } = info;
      return locations[one].scope === locations[other].scope && locations[one].inlinedAt === locations[other].inlinedAt;
    },
    addFunction(code) {
      checkCode(info, code);
      functions.push(code);
    },
    addCallTarget(target) {
      checkFields('a call target', target, CALL_TARGET);
      if (info.scopes[target.subprogram] === undefined)
        throw new RangeError(`scope ${target.subprogram} is not defined`);
      targets.push(target);
    },
  };
}

function textOf(write: (out: Writer) => void): string {
  const out = new TextWriter();
  write(out);
  return out.take().join('');
}

function isSubprogram(place: unknown): boolean {
  return typeof place === 'object' && place !== null && ('external' in place || 'kind' in place);
}

function writeUnit(
  out: Writer,
  info: DebugInfo,
  functions: readonly FunctionCode[],
  options: UnitOptions,
  symbolOf: (name: string) => GlobalSymbol | undefined,
): void {
  const writer = new EntryWriter(out);
  const lists = new Lists(out, options);
  const types = new TypeWriter(info.types, writer);
  const variables = new VariableWriter(info, writer, lists, types, symbolOf);

  writer.entry(Tag.CompileUnit).string(Attribute.Producer, info.producer);
  writer.number(Attribute.Language, LANGUAGE_CODES[info.language]);
  writer.string(Attribute.Name, info.files[0]).string(Attribute.CompilationDirectory, info.directory || '.');
  writer.sectionOffset(Attribute.StatementList, startOf('line'));
  if (functions.length > 0) {
    writer.address(Attribute.LowPc, 0).sectionOffset(Attribute.Ranges, lists.addFunctions(functions));
  }
  writer.children(() => {
    for (const global of info.globals) if (global.scope === undefined) variables.writeGlobal(global);
    new ScopeWriter(info, writer, lists, types, variables).writeAll(functions);
    types.writeAll(variables);
  });
  writer.finish();
  lists.finish();
  openSection(out, 'line');
}
