/**
 * Turns nested regions that catch or clean up into landing pads. The unwinder asks only the pad of the call that threw,
 * so each pad lists the clauses of all the regions around it too, and hands on to them what is not its own.
 */
import type { Clause } from '../instructions.js';
import type { SymbolAddress } from '../operands.js';
import type { BlockWriter, Label, Region } from './block-writer.js';
import type { LocalValue } from './values.js';

/** One `catch` of a builder's `try`. `handle` writes its code. */
export interface Handler {
  /** The symbol that describes a type to the personality routine. Without one, it takes any exception. */
  readonly type?: SymbolAddress;
  readonly handle: (exception: LocalValue) => void;
}

/** Has `write` write the code whose calls unwind to a new region, and leaves the writer in that region's dispatch. */
export function writeRegion(
  writer: BlockWriter,
  write: () => void,
  own: readonly Clause[],
  cleans: boolean,
  end: Label,
): Region {
  const outer = writer.region;
  const region: Region = {
    pad: writer.label('pad'),
    dispatch: writer.label('dispatch'),
    clauses: [...own, ...(outer?.clauses ?? [])],
    cleanup: cleans || outer?.cleanup === true,
    exception: outer?.exception ?? writer.variable('ptr'),
    selector: outer?.selector ?? writer.variable('i32'),
  };
  writer.region = region;
  write();
  writer.region = outer;
  writer.fallTo(end);
  writer.enter(region.pad);
  const { clauses, cleanup, exception, selector } = region;
  writer.append({ kind: 'landingPad', results: [exception.id, selector.id], clauses, cleanup });
  writer.enter(region.dispatch);
  return region;
}

/** Lets the exception that `region` holds go on. */
export function passOn(writer: BlockWriter, region: Region): void {
  if (writer.region === undefined) writer.terminate({ kind: 'resume', exception: region.exception.id });
  else writer.terminate({ kind: 'jump', target: writer.region.dispatch.id });
}
