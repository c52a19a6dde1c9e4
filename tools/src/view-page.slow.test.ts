import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from './system/browser.test-support.js';
import { FORMULA, leastContrast, overAll, TAG, textsOf, writePages } from './view-page.test-support.js';

const folder = mkdtempSync(join(tmpdir(), 'view-'));
const TEXT = '.row span, .row a, .foot span, .foot a, aside span, button, th, td, h2, .heading text, .node text';
let browser, page, endings;
/** Errors in a page, and requests for anything but the page itself. */
const mishaps = [];

beforeAll(async () => {
  [browser, endings] = await Promise.all([launchBrowser(), writePages(folder)]);
  page = await browser.newPage();
  page.on('pageerror', (error) => mishaps.push(error.stack));
  page.on('request', (request) => request.isNavigationRequest() || mishaps.push(request.url()));
});
afterEach(() => expect(mishaps.splice(0)).toEqual([]));
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true });
});

const open = (name, place = '') => page.goto(`${pathToFileURL(join(folder, `${name}.html`))}${place}`);
const texts = (selector) => textsOf(page, selector);
const cursor = () => texts('.cursor .text');
const chosen = async () => (await texts('#details h2'))[0]?.split(/int|float/)[0].trim();
const results = () => texts('[role=option]');
const inPane = (which, selector) => texts(`.pane:nth-child(${which}) ${selector}`);
const count = (selector) => overAll(page, selector, (all) => all.length);
const styleOf = (selector, name) => overAll(page, selector, ([first], key) => getComputedStyle(first)[key], name);
const boxOf = (selector, text = '') =>
  overAll(
    page,
    selector,
    (all, start) =>
      all
        .find((each) => each.textContent.startsWith(start))
        .getBoundingClientRect()
        .toJSON(),
    text,
  );
const widthBeyond = (selector) => overAll(page, selector, ([first]) => first.scrollWidth - first.clientWidth);

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function find(words) {
  await press('/');
  await page.keyboard.insertText(words);
  await press('Enter');
}

/** By the mouse, on whatever is drawn there. */
async function click(selector, text) {
  const { x, y, width, height } = await boxOf(selector, text);
  await page.mouse.click(x + width / 2, y + height / 2);
}

describe.each([
  [1366, 768, 'light'],
  [1366, 768, 'dark'],
  [1920, 1080, 'light'],
  [1920, 1080, 'dark'],
])('at %i by %i pixels, %s', (width, height, colorScheme) => {
  beforeAll(() => Promise.all([page.setViewportSize({ width, height }), page.emulateMedia({ colorScheme })]));

  test('the costliest spill is found, with what held the registers there', async () => {
    await open('fibonacci');
    expect((await results()).slice(0, 3)).toEqual([
      '200 reload %last slot0 → r1 loop ×100 · ./poor.js',
      '180 spill %now r0 → slot0 again → loop ×90 · ./poor.js · current',
      '90 move %now r0 → r1 again → loop ×90 · ./good.js · current',
    ]);
    await find('spill');
    expect(await texts('#tally')).toEqual(['3 edits by cost, 184 in all']);
    expect(await cursor()).toEqual(['+ move %now r0 → r1', '+ spill %now r0 → slot0']);
    expect(await inPane(2, '[role=listitem]')).toEqual([
      expect.stringMatching(/^r0 %now current \d+$/),
      'r1 free',
      expect.stringMatching(/^r2 %next \d+$/),
      'r3 %cold 2',
    ]);
    await press('ArrowDown');
    expect(await texts('.whereabouts')).toEqual([
      'As the line starts: %now is in r1 and r0',
      'As the line starts: %now is in r0 and slot0',
    ]);
    await press('e');
    expect([await chosen(), (await cursor())[0]]).toEqual(['%cold', '+ spill %cold r0 → slot0']);
    expect(await inPane(1, '[role=listitem]')).toContain('r0 (%cold) 2');
    expect((await texts('#details .holders tr'))[0]).toMatch(/^r0 %now \(\d+\)$/);
  });

  test('each difference is marked, and a key goes to the next', async () => {
    await open('fibonacci');
    const marked = async (which) =>
      (await inPane(which, '.row:has(.unequal) .text')).map((line) => /\w+ %\w+/.exec(line)[0]);
    expect(await marked(1)).toEqual(['spill %cold', 'move %now', 'reload %cold']);
    expect(await marked(2)).toEqual(['spill %last', 'reload %last', 'spill %now']);
    await press('Home', 'd', 'd', 'd');
    expect(await cursor()).toEqual(['', '+ reload %last slot0 → r1']);
    await press('D', 'L');
    expect(await texts('.cursor .mark')).toEqual(['≈', '≈']);
    expect(await cursor()).toEqual(['%cold:r0 = load', '%cold:r3 = load']);
  });

  test('a value is found by its variable, and by one that was merged into it', async () => {
    await open('fibonacci');
    await find('current');
    expect([await chosen(), (await cursor())[0]]).toEqual(['%now', expect.stringMatching(/^loop\(%now/)]);
    await find('%zero');
    expect((await results())[0]).toBe('value %zero b0 ×1 · merged into %last');
    expect((await cursor())[0]).toBe('%last:r1 = load');
    await press('b');
    expect(await texts('.whereabouts')).toEqual([
      expect.stringMatching(/%last is in r1$/),
      expect.stringMatching(/%last is in slot0$/),
    ]);
    await find('nothing');
    expect(await texts('#tally')).toEqual(['not found']);
  });

  test("a block's predecessors are listed, and the keys are the same in the graph as in the code", async () => {
    await open('fibonacci');
    const walk = async () => {
      const seen = [];
      for (const key of ['Home', 'b', 'p', 'p', 'Enter', 'ArrowDown', 'End']) {
        await press(key);
        seen.push(`${(await cursor())[1]} | ${await texts('.node[aria-current] title')}`);
      }
      return seen;
    };
    const inCode = await walk();
    expect(inCode.slice(1)).toEqual([
      'loop(%now, %last) ×100 ↻1 ← again, b0 | loop',
      '→ loop(%next, %now) ×90 | again',
      '→ loop(%now, %last) ×1 | b0',
      'loop(%now, %last) ×100 ↻1 ← again, b0 | loop',
      '+ reload %last slot0 → r1 | loop',
      'return | done',
    ]);
    await page.evaluate("document.getElementById('graph').focus()");
    expect(await walk()).toEqual(inCode);
    expect(await page.evaluate('document.activeElement.id')).toBe('graph');
    await click('.node', 'loop');
    expect(await texts('#predecessors')).toEqual(['from again ×90, b0 ×1']);
  });

  test('links work while text is selected, and a drag only selects', async () => {
    await open('fibonacci', '#at=4');
    const { x, y } = await boxOf('.row a', '%next');
    await page.mouse.move(x + 1, y + 6);
    await page.mouse.down();
    await page.mouse.move(x + 30, y + 6);
    await page.mouse.up();
    expect([await page.evaluate('String(getSelection())'), await chosen()]).toEqual([
      expect.stringMatching(/^%nex/),
      undefined,
    ]);
    await page.mouse.click(x + 10, y + 6);
    expect(await chosen()).toBe('%next');
    await page.evaluate('getSelection().selectAllChildren(document.body)');
    await click('#predecessors button');
    expect((await cursor())[0]).toBe('→ loop(%next, %now) ×90');
  });

  test('two allocators of a C function stand level, whole and legible', async () => {
    await open('wide');
    await find('linear-scan spill');
    expect((await results())[0]).toMatch(/ spill .* · linear-scan · item\d+$/);
    expect([await widthBeyond('html'), await widthBeyond('#listing')]).toEqual([0, 0]);
    const [tops, others] = await overAll(page, '.pane', (panes) =>
      panes.map((pane) => [...pane.querySelectorAll('.instruction')].map((row) => row.getBoundingClientRect().top)),
    );
    expect([tops.length > 5, others]).toEqual([true, tops]);
    expect(
      await overAll(page, '.text', (lines) => lines.filter((line) => line.scrollWidth > line.clientWidth).length),
    ).toBe(0);
    expect(await inPane(1, '.heading text')).toEqual(expect.arrayContaining(['rax', 'rcx', 'r15', 'stack']));
    expect(await styleOf('body', 'backgroundColor')).toBe(
      colorScheme === 'dark' ? 'rgb(22, 24, 28)' : 'rgb(255, 255, 255)',
    );
    expect(await leastContrast(page, TEXT)).toBeGreaterThan(4.5);
  });

  test('forced colours keep the current line, the chosen value and the drawings', async () => {
    await open('wide');
    await press('e');
    await page.emulateMedia({ forcedColors: 'active' });
    const outline = await styleOf('.row.cursor', 'outlineStyle');
    const [paper, marked] = [await styleOf('body', 'backgroundColor'), await styleOf('a.selected', 'backgroundColor')];
    const [bar, contrast] = [
      await styleOf('.ranges .register:not(.selected) rect', 'fill'),
      await leastContrast(page, TEXT),
    ];
    await page.emulateMedia({ forcedColors: 'none' });
    expect([outline, marked === paper, bar]).toEqual(['solid', false, paper]);
    expect(contrast).toBeGreaterThan(4.5);
  });

  test('Back, Forward and reload keep the place', async () => {
    const place = async () => [
      await cursor(),
      await chosen(),
      await texts('#tally, [aria-selected=true]'),
      (await texts('.code .row'))[0],
    ];
    await open('wide');
    await find('greedy reload');
    const first = await place();
    await press('End', 'ArrowUp', 'ArrowUp', 'ArrowLeft');
    const second = await place();
    await find('#3');
    const third = await place();
    expect(new Set([first, second, third].map(([lines]) => lines.join())).size).toBe(3);
    await page.goBack();
    expect((await place()).slice(0, 2)).toEqual(second.slice(0, 2));
    await page.goBack();
    expect(await place()).toEqual(first);
    await page.reload();
    expect(await place()).toEqual(first);
    await page.goForward();
    await page.goForward();
    expect(await place()).toEqual(third);
  });
});

test("with --via llvm the source's names are found, and LLVM's own edits are ranked", async () => {
  await open('llvm');
  await find('item7');
  expect((await results())[0]).toMatch(/^value %v\d+ item7/);
  await click('.pane:nth-child(2) .heading button', 'reloads');
  expect((await cursor())[1]).toMatch(/^\+ reload .*%stack\.\d/);
  const costs = (await texts('.cost')).map((cost) => Number(cost.replace(',', '')));
  expect([costs[0] > 2, costs]).toEqual([true, costs.toSorted((a, b) => b - a)]);
  expect(await inPane(1, '[role=listitem]')).toContainEqual(expect.stringMatching(/^r\w+ %v\d+ item\d+/));
});

test('Tab reaches each part, and Enter follows its links', async () => {
  await open('fibonacci');
  await press('b', 'ArrowRight');
  const stops = [];
  while (stops.at(-1) !== 'graph' && stops.length < 60) {
    await press('Tab');
    stops.push(await page.evaluate('document.activeElement.closest("[id]").id'));
  }
  expect([...new Set(stops)]).toEqual(['listing', 'search', 'explanation', 'details', 'predecessors', 'graph']);
  await press('Shift+Tab', 'Enter');
  expect((await cursor())[0]).toBe('→ loop(%now, %last) ×1');
  expect(await page.evaluate('document.activeElement.id')).toBe('listing');
});

test('a rejection is marked in the pane that earned it, and names stay text', async () => {
  const { rejected, ...others } = endings;
  expect(rejected).toEqual({ status: 1, stderr: expect.stringContaining('rejected.html shows it') });
  for (const ending of Object.values(others)) expect(ending).toEqual({ status: 0, stderr: '' });
  await open('rejected');
  await press('End', 'r');
  expect(await texts('#rejections p')).toEqual([expect.stringContaining(`%${TAG}`)]);
  expect([await inPane(1, '.rejected'), await inPane(2, '.rejected.cursor .text')]).toEqual([
    [],
    [`✖ %${FORMULA} = load`],
  ]);
  expect(await texts('.blamed title')).toEqual([`%${TAG}: r0`, `%${FORMULA}: r0`]);
  await find(`%${TAG}`);
  await page.reload();
  expect([await texts('b'), await page.title(), await chosen(), await page.evaluate('search.value')]).toEqual([
    [],
    TAG,
    `%${TAG}`,
    `%${TAG}`,
  ]);
  expect((await cursor())[0]).toMatch(/^%<\/script><b>:r. = <!--<script>$/);
});

test('of a large function only what is in sight is in the document, and a spoilt address does no harm', async () => {
  await open('large', '#at=99999&line=x&value=-4');
  expect(await cursor()).toEqual(['b0 ×1']);
  await find('v300');
  expect([await cursor(), await texts('.node[aria-current] title')]).toEqual([
    [expect.stringMatching(/^%v300:r. = load/)],
    ['at300'],
  ]);
  await find('reload');
  await press('E');
  expect(await texts('[aria-selected=true]')).toEqual([expect.stringMatching(/^2 reload %a .* at400 ×1$/)]);
  expect(await count('*')).toBeLessThan(1500);
  const links = await count('#details button');
  await page.locator('#details summary').last().click();
  const unfolded = links + 400 - 6;
  await page.waitForFunction((wanted) => document.querySelectorAll('#details button').length === wanted, unfolded);
});
