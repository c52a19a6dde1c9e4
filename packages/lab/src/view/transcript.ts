import { type AllocatorInput, Fields, type Problem } from '@placement/contracts';
import { LineWriter, type Writer } from './line-writer.js';

/** The code of an allocator that works elsewhere and gives no Placement, such as one of LLVM's. */
export interface Transcript {
  readonly name: string;
  /** It stands under the name. */
  readonly summary: string;
  /** By instruction of the Problem. The text is empty for one that is gone. */
  readonly instructions: readonly {
    readonly before: readonly string[];
    readonly text: string;
    readonly after: readonly string[];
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

export function transcriptWriter(input: AllocatorInput, { instructions }: Transcript): Writer {
  const plain = new LineWriter(input, undefined);
  return {
    block: (block) => plain.block(block),
    edge: (edge) => plain.edge(edge),
    instruction: (at) => [instructions[at].text],
    before: (at) => instructions[at].before.map((text) => [text]),
    after: (at) => instructions[at].after.map((text) => [text]),
    on: () => [],
  };
}
