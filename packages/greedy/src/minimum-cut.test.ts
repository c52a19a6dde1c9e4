import { Registers } from '@placement/contracts';
import { RegisterTimeline } from '@placement/interference';
import { Random } from '@placement/testing';
import { Bundle, Piece } from './piece.js';
import { Workspace } from './workspace.js';

const REFUSES = -Infinity;
const REGISTER = 0;

/** A link is `[earlier, later, store, reload]`. Gives a function that cuts the graph. */
function cutterOf(bids: number[], links: number[][]) {
  const { graph, offers, cut } = new Workspace(false);
  bids.forEach((bid, part) => {
    graph.addPart(0, 0, part * 2, part * 2 + 2, bid === REFUSES ? Registers.none : Registers.only(REGISTER));
    if (bid !== REFUSES) graph.addMention(part, bid);
  });
  for (const [earlier, later, store, reload] of links) graph.link(earlier, later, store, reload);
  const piece = new Piece(0, new Bundle(0, [0], false), 0, 0, 0, bids.length * 2, Registers.none, 1, undefined);
  piece.endMember = bids.length;
  offers.consider(piece, new RegisterTimeline({ instructionCount: bids.length }));
  return (toBeat = 0) => cut.regionIn(piece, REGISTER, toBeat, Infinity);
}

test('the worked example saves 196, and gives up on a rival that saves as much', () => {
  const cut = cutterOf(
    [2, 200, REFUSES],
    [
      [0, 1, 2, 2],
      [1, 2, 2, 4],
      [2, 1, 2, 4],
    ],
  );
  expect(cut()).toEqual({ parts: [0, 1], saving: 196, register: REGISTER });
  expect([cut(195)?.saving, cut(196)]).toEqual([196, undefined]);
});

test('no choice of parts saves more than the region, which saves what it says', () => {
  const random = new Random(1);
  let found = 0;
  for (let round = 0; round < 400; round++) {
    const count = 2 + random.below(8);
    const bids = Array.from({ length: count }, () =>
      random.pick([REFUSES, 0, 0, -3, random.below(40), random.below(9)]),
    );
    const links = Array.from({ length: random.below(count * 2) }, () =>
      [count, count, 4, 9].map((end) => random.below(end)),
    ).filter(([earlier, later]) => earlier !== later);
    const savingOf = (has: (part: number) => boolean): number =>
      bids.reduce((sum, bid, part) => sum + (has(part) ? bid : 0), 0) -
      links.reduce(
        (sum, [earlier, later, store, reload]) =>
          sum + (has(earlier) === has(later) ? 0 : has(earlier) ? store : reload),
        0,
      );
    const best = Math.max(
      ...Array.from({ length: 2 ** count }, (_, set) => savingOf((part) => ((set >> part) & 1) === 1)),
    );
    const { parts = [], saving = 0 } = cutterOf(bids, links)() ?? {};
    expect([round, saving, savingOf((part) => parts.includes(part))]).toEqual([round, best, best]);
    if (best > 0) found++;
  }
  expect(found).toBeGreaterThan(150);
});
