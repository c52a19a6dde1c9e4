import type { AllocationError, Machine, Problem } from '@placement/contracts';
import { checkContestants, type Contestant } from '../compare/compare.js';
import { attempt, attemptOfTranscript } from './attempt.js';
import { drawPicture } from './draw-picture.js';
import { createBlockPanel } from './page/block-panel.js';
import { createDetails } from './page/details.js';
import { createElements } from './page/elements.js';
import { createFoot } from './page/foot.js';
import { createGraph } from './page/graph.js';
import { createHistory } from './page/history.js';
import { listen } from './page/input.js';
import { MARKUP } from './page/markup.js';
import { createNavigation } from './page/navigation.js';
import { createPane } from './page/pane.js';
import { createRanges } from './page/ranges.js';
import { createResults } from './page/results.js';
import { createSearch } from './page/search.js';
import { type Parts, start } from './page/start.js';
import { STYLE } from './page/style.js';
import { checkTranscript, isTranscript, type Transcript } from './transcript.js';

/** The page that `view` draws, and the contestants that failed. */
export interface View {
  /** One page that needs no other file. */
  readonly html: string;
  /** The page marks each of these in place. */
  readonly failures: readonly { readonly contestant: string; readonly error: AllocationError }[];
}

/** The page gets each of these as its source text. So each may use its arguments and the browser, and no import. */
const PARTS: Parts = {
  createBlockPanel,
  createDetails,
  createElements,
  createFoot,
  createGraph,
  createHistory,
  createNavigation,
  createPane,
  createRanges,
  createResults,
  createSearch,
  listen,
};

/** Draws one function under each contestant, side by side. Throws an `AllocationError` if the Problem is at fault. */
export function view(machine: Machine, problem: Problem, contestants: readonly (Contestant | Transcript)[]): View {
  if (contestants.length === 0) throw new RangeError('a view needs an allocator');
  checkContestants(contestants.filter((each): each is Contestant => !isTranscript(each)));
  for (const transcript of contestants.filter(isTranscript)) checkTranscript(transcript, problem);
  const attempts = contestants.map((each) =>
    isTranscript(each) ? attemptOfTranscript(machine, problem, each) : attempt(machine, problem, each),
  );
  // With no `<` in it, no name can end its element or open a comment.
  const picture = JSON.stringify(drawPicture(attempts)).replaceAll('<', '\\u003c');
  const parts = Object.entries(PARTS).map(([name, part]) => `${name}: ${String(part)}`);
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Placement</title>
<style>${STYLE}</style>
${MARKUP}
<script type="application/json" id="picture">${picture}</script>
<script>(${String(start)})(JSON.parse(document.getElementById('picture').textContent), {${parts.join(',\n')}});</script>
</html>
`;
  return { html, failures: attempts.flatMap(({ name, error }) => (error ? [{ contestant: name, error }] : [])) };
}
