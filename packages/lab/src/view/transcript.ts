import { type AllocatorInput, Fields, type Problem, type Weights } from '@placement/contracts';
import { EDIT_NAMES } from '../describe-code.js';
import { LineWriter, type Writer, type Written } from './line-writer.js';

/** The code of an allocator that works elsewhere and gives no Placement, such as one of LLVM's. */
export interface Transcript {
  readonly name: string;
  /** It stands under the name. */
  readonly summary: string;
  /**
   * By instruction of the Problem. The text is empty for one that is gone. A line before or after it counts as an edit
   * if it starts with `+ spill`, `+ reload`, `+ move` or `+ remat`.
   */
  readonly instructions: readonly {
    readonly before: readonly string[];
    readonly text: string;
    readonly after: readonly string[];
    /** It has an operand in a spill slot. */
    readonly touchesSlot?: boolean;
  }[];
}

const TRANSCRIPT = new Fields<Transcript>({ name: 'string', summary: 'string', instructions: 'array' }, [
  'name',
  'summary',
  'instructions',
]);

export function isTranscript(pane: object): pane is Transcript {
  return typeof pane === 'object' && pane !== null && 'instructions' in pane;
}

export function checkTranscript(transcript: Transcript, problem: Problem): void {
  TRANSCRIPT.check('a transcript', transcript);
  const { name, instructions } = transcript;
  if (instructions.length !== problem.instructionCount)
    throw new RangeError(`\`${name}\` has ${instructions.length} instructions, and not ${problem.instructionCount}`);
}

export function transcriptWriter(input: AllocatorInput, frequencies: Weights, { instructions }: Transcript): Writer {
  const plain = new LineWriter(input, frequencies, undefined);
  return {
    block: (block) => plain.block(block),
    edge: (edge) => plain.edge(edge),
    instruction: (at) => ({
      line: [instructions[at].text],
      work: instructions[at].touchesSlot ? [{ kind: 'operand' }] : [],
    }),
    before: (at) => instructions[at].before.map(inserted),
    after: (at) => instructions[at].after.map(inserted),
    on: () => [],
  };
}

function inserted(text: string): Written {
  const kinds = Object.values(EDIT_NAMES).filter((kind) => text.startsWith(`+ ${kind} `));
  return { line: [text], work: kinds.map((kind) => ({ kind })) };
}
