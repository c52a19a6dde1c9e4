import { direct, Op, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';

/** Fills in `caughtTypes`, and turns each `type_id` into its constant. */
export function numberCaughtTypes(draft: Draft): void {
  const { ssa, caughtTypes } = draft;
  if (ssa.countMade(Op.LandingPad) === 0 && !draft.contents.typeId) return;
  const ids = new Map<string | undefined, number>();
  const idOf = (type: string | undefined): number => {
    const id = ids.get(type) ?? caughtTypes.push(type);
    ids.set(type, id);
    return id;
  };
  for (const step of ssa.allSteps(draft.flow.order)) {
    if (ssa.opOf(step) === Op.LandingPad) {
      for (const clause of ssa.clausesOf(step)) (clause.kind === 'catch' ? [clause.type] : clause.types).forEach(idOf);
    } else if (ssa.opOf(step) === Op.Intrinsic && ssa.intrinsicOf(step) === 'type_id') {
      const type = ssa.constantOf(ssa.operand(step, 0));
      ssa.setOp(step, Op.Copy);
      ssa.setOperand(step, 0, ssa.integer('i32', idOf(type.kind === 'symbol' ? type.symbol : undefined)));
    }
  }
}

export function expandResumes(draft: Draft): void {
  const { ssa } = draft;
  if (ssa.countMade(Op.Resume) === 0) return;
  const signature = { parameters: [direct('ptr')], results: [], variadic: false };
  const writer = new StepWriter(ssa);
  for (const block of draft.flow.order) {
    const resume = ssa.terminatorOf(block);
    if (ssa.opOf(resume) !== Op.Resume) continue;
    writer.replacing(resume).call([], ssa.symbol('_Unwind_Resume'), [ssa.inputOf(resume)], signature);
    writer.unreachable();
  }
}
