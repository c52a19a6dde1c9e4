import { type ClassId, Constraint, earlyPoint, instructionAt, InstructionTrait } from '@placement/contracts';
import { type InstructionId, isRegister, type OperandId, type Place, type Point } from '@placement/contracts';
import { type Problem, Role, STACK, type ValueId, ValueTrait } from '@placement/contracts';

type PlaceOf = (value: ValueId) => Place;

/**
 * How many registers of a class the rewriter needs at a point to stage the operands that have none of their own. It
 * never rises when a value gets a register. If fewer are free, the rewriter borrows: slower code, but still right.
 */
export function stagingDemand(
  problem: Problem,
  point: Point,
  classId: ClassId,
  placeOf: (value: ValueId) => Place,
): number {
  const instruction = instructionAt(point);
  const isEarly = point === earlyPoint(instruction);
  if (problem.instructionIs(instruction, InstructionTrait.Undefined)) return 0;
  if (problem.instructionIs(instruction, InstructionTrait.Copy))
    return copyDemand(problem, instruction, classId, placeOf);
  let memoryLeft = problem.memoryLimitOf(instruction);
  let demand = 0;
  for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
    const value = problem.valueOf(operand);
    const place = placeOf(value);
    if (isRegister(place) || problem.classOf(value) !== classId) continue;
    const constraint = problem.constraintOf(operand);
    if (constraint === Constraint.State || isRegister(problem.fixedRegisterOf(instruction, operand))) continue;
    const staysInMemory =
      constraint === Constraint.Stack || (constraint === Constraint.Any && place === STACK && memoryLeft > 0);
    if (staysInMemory) memoryLeft--;
    else if (isStagedAt(problem, instruction, operand, isEarly)) demand++;
  }
  return isEarly ? demand : Math.max(demand, edgeDemand(problem, instruction, classId, placeOf));
}

function isStagedAt(problem: Problem, instruction: InstructionId, operand: OperandId, isEarly: boolean): boolean {
  if (problem.constraintOf(operand) === Constraint.Tied) return true;
  const role = problem.roleOf(operand);
  if (role === Role.Def) return !isEarly && !isDroppedDef(problem, operand);
  return role !== Role.Use || (isEarly && !isTiedUse(problem, instruction, operand));
}

function isDroppedDef(problem: Problem, def: OperandId): boolean {
  return problem.valueIs(problem.valueOf(def), ValueTrait.Rematerialisable);
}

/** A tied use is loaded straight into the register of its def, which is counted instead. */
function isTiedUse(problem: Problem, instruction: InstructionId, use: OperandId): boolean {
  for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
    if (operand !== use && problem.governorOf(instruction, operand) === use) return true;
  }
  return false;
}

/** One register carries every copy that has none at either end. */
function needsCarrier(problem: Problem, to: ValueId, from: ValueId, classId: ClassId, placeOf: PlaceOf): boolean {
  return to !== from && problem.classOf(to) === classId && !isRegister(placeOf(to)) && !isRegister(placeOf(from));
}

function copyDemand(problem: Problem, copy: InstructionId, classId: ClassId, placeOf: PlaceOf): number {
  for (let def = problem.firstOperand(copy); def < problem.endOperand(copy); def += 2) {
    if (needsCarrier(problem, problem.valueOf(def), problem.valueOf(def + 1), classId, placeOf)) return 1;
  }
  return 0;
}

function edgeDemand(problem: Problem, instruction: InstructionId, classId: ClassId, placeOf: PlaceOf): number {
  const block = problem.flow.blockOf(instruction);
  if (instruction !== problem.terminatorOf(block)) return 0;
  for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
    const target = problem.targetOf(edge);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      const parameter = problem.parameterOf(target, index);
      if (needsCarrier(problem, parameter, problem.argumentOf(edge, index), classId, placeOf)) return 1;
    }
  }
  return 0;
}
