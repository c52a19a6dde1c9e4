import { Allocation, type Machine, NONE, NOWHERE, type Problem, slotLocation } from '@placement/contracts';
import { validateAllocation } from '@placement/contracts';
import { valueNamed } from '@placement/testing';

/** A location is a register's name, `s0` and so on, or `-`. An edit is `VALUE FROM TO`, and commas part edits. */
export interface Sketch {
  /** For each instruction, parted by semicolons, its operands' locations. */
  at: string;
  before?: Record<number, string>;
  after?: Record<number, string>;
  edges?: Record<number, string>;
  maps?: Record<number, number[]>;
  registerMaps?: Record<number, string>;
  swapped?: number[];
  slotSizes?: number[];
  frameObjects?: number[];
  clobbered: string;
}

export function allocationFrom(machine: Machine, problem: Problem, sketch: Sketch): Allocation {
  const { slotSizes = [8, 8] } = sketch;
  const locations = (text: string) =>
    (text.match(/[\w-]+/g) ?? []).map((word) => {
      if (word === '-') return NOWHERE;
      return word.startsWith('s') ? slotLocation(Number(word.slice(1))) : machine.registerNamed(word);
    });
  const starts = (runs: unknown[][]) =>
    new Int32Array(runs.length + 1).map((_, end) => runs.slice(0, end).flat().length);
  const instructions = [...Array(problem.instructionCount).keys()];
  const gaps = [
    ...instructions.flatMap((at) => [sketch.before?.[at], sketch.after?.[at]]),
    ...Array.from({ length: problem.edgeCount }, (_, edge) => sketch.edges?.[edge]),
  ].map((text) => text?.split(', ') ?? []);
  const edits = gaps.flat().map((edit) => edit.split(' '));
  const maps = instructions.map((at) => sketch.maps?.[at] ?? []);
  const registerMaps = instructions.map((at) => locations(sketch.registerMaps?.[at] ?? ''));
  const allocation = new Allocation({
    operandLocation: new Int32Array(locations(sketch.at)),
    instructionSwapped: Int32Array.from(instructions, (at) => Number(sketch.swapped?.includes(at))),
    gapEditStart: starts(gaps),
    editValue: Int32Array.from(edits, ([name]) => valueNamed(problem, name)),
    editFrom: Int32Array.from(edits, ([, from]) => locations(from)[0]),
    editTo: Int32Array.from(edits, ([, , to]) => locations(to)[0]),
    slotSize: new Int32Array(slotSizes),
    slotFrameObject: Int32Array.from(slotSizes, (_, slot) => sketch.frameObjects?.[slot] ?? NONE),
    instructionMapStart: starts(maps),
    mapSlot: new Int32Array(maps.flat()),
    instructionRegisterMapStart: sketch.registerMaps && starts(registerMaps),
    mapRegister: sketch.registerMaps && new Int32Array(registerMaps.flat()),
    clobbered: new Int32Array(locations(sketch.clobbered)),
  });
  validateAllocation(machine, problem, allocation);
  return allocation;
}
