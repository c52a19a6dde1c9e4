const COLOURS = `
:root { color-scheme: light dark;
  --paper: #fff; --ink: #111; --faint: #555; --rule: #999; --link: #0645ad; --location: #17604a; --alarm: #b00020;
  --band: #e9ecf0; --inserted: #fff3d6; --cursor: #d8e8ff; --wrong: #ffe3e0; --unequal: #7a1fa2;
  --chosen: #111; --on-chosen: #fff; --bar-light: 80%; --bar-edge: 38%; --heat: #f0a030; }
@media (prefers-color-scheme: dark) { :root {
  --paper: #16181c; --ink: #e6e6e6; --faint: #adb2ba; --rule: #5c626b; --link: #8ab8ff; --location: #6fd6b0;
  --alarm: #ff8f8f; --band: #272b33; --inserted: #3a3018; --cursor: #1c3558; --wrong: #4a1d1d; --unequal: #e0a6ff;
  --chosen: #fff; --on-chosen: #000; --bar-light: 24%; --bar-edge: 58%; --heat: #a86410; } }`;

/** There the browser drops backgrounds and shadows, and leaves drawings as they are. */
const FORCED_COLOURS = `
@media (forced-colors: active) {
  :root { --paper: Canvas; --ink: CanvasText; --faint: CanvasText; --rule: CanvasText; --link: Highlight;
    --alarm: CanvasText; --band: Canvas; --cursor: Canvas; --heat: Canvas; --chosen: Highlight;
    --on-chosen: HighlightText; }
  .bar.register:not(.selected) rect { fill: Canvas; stroke: CanvasText; }
  a.selected, .unequal { forced-color-adjust: none; background: Highlight; color: HighlightText; }
  .row.block { border-top: 1px solid; }
  .row.cursor, [aria-selected='true'] { outline: 2px solid Highlight; outline-offset: -2px; }
}`;

export const STYLE = `${COLOURS}
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; display: grid;
  grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr) clamp(280px, 20vw, 400px);
  font: 12px/18px system-ui, sans-serif; color: var(--ink); background: var(--paper);
  --mono: ui-monospace, 'DejaVu Sans Mono', monospace; --code: 12px; }
@media (max-width: 1600px) { body { --code: 11px; } }
.hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
header, #rejections { grid-column: 1 / -1; }
header { display: flex; flex-wrap: wrap; gap: 0 8px; align-items: center; padding: 4px 10px;
  border-bottom: 1px solid var(--rule); }
h1 { margin: 0; font: bold 15px var(--mono); overflow-wrap: anywhere; }
h2, h3 { margin: 0; font-size: 13px; }
small { margin-left: 8px; font-size: 11px; font-weight: normal; color: var(--faint); }
.legend { flex: 1; font-size: 11px; color: var(--faint); }
.legend svg { margin-left: 8px; vertical-align: -1px; }
button { padding: 0; border: 0; background: none; font: inherit; color: var(--link); text-decoration: underline;
  cursor: pointer; user-select: text; }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
#listing:focus-visible { outline: none; }
#listing:focus-visible .heading { border-bottom-color: var(--link); }
#rejections p { margin: 0; padding: 6px 10px; background: var(--wrong); border-bottom: 2px solid var(--alarm);
  font-weight: bold; }

#listing { display: flex; align-items: flex-start; overflow: auto; overflow-anchor: none; }
.pane { flex: 1 0 calc(var(--gutter) + 380px); min-width: 0; min-height: 100%; display: flex; flex-direction: column;
  overflow: clip; border-right: 1px solid var(--rule); }
.body { flex: 1 0 auto; overflow: clip; }
.heading, .foot { position: sticky; z-index: 1; background: var(--paper); }
.heading { top: 0; border-bottom: 2px solid var(--rule); }
.heading h2 { height: 22px; padding: 3px 6px 0; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.heading .row { height: auto; align-items: flex-end; align-self: flex-end; line-height: 12px; }
.beside { display: flex; }
.beside > svg { flex: none; }
svg { fill: var(--ink); }
svg text { font: 10px var(--mono); dominant-baseline: central; }
.close text { font-size: 9px; }
.rule { stroke: var(--band); }
.code { flex: 1; min-width: 0; }
.row { display: flex; height: 18px; font: var(--code)/18px var(--mono); white-space: pre; }
.number, .pressure { flex: none; display: flex; justify-content: flex-end; width: 32px; font-size: 10px;
  color: var(--faint); user-select: none; }
.pressure { width: 24px; }
.heading .pressure { display: block; padding-left: 2px; text-align: right;
  font: 9px/12px system-ui, sans-serif; overflow: hidden; }
.over { font-weight: bold; color: var(--alarm); }
.mark { flex: none; width: 12px; margin: 0 3px; text-align: center; color: var(--faint); user-select: none; }
.unequal { background: var(--unequal); color: var(--paper); font-weight: bold; }
.text { flex: 1; overflow: hidden; text-overflow: ellipsis; }
.row.block { background: var(--band); box-shadow: inset 0 1px var(--rule); }
.row.block .mark { width: 0; }
.row.block a:first-child { font-weight: bold; }
.row.edit .text { background: var(--inserted); font-style: italic; }
.row.edge { color: var(--faint); }
.row.cursor { background: var(--cursor); box-shadow: inset 0 1px var(--link), inset 0 -1px var(--link); }
.row.cursor .text { background: none; }
.row.rejected { background: var(--wrong); outline: 2px solid var(--alarm); outline-offset: -2px; font-weight: bold; }
a, .bar, .node, [role='option'] { cursor: pointer; }
a:hover { text-decoration: underline; }
a.selected { background: var(--chosen); color: var(--on-chosen); }
.location { color: var(--location); }

.foot { bottom: 0; min-height: var(--foot); padding: 2px 6px 4px; border-top: 2px solid var(--rule);
  font: var(--code)/16px var(--mono); }
.line { height: 32px; overflow: auto; overflow-wrap: anywhere; }
.whereabouts { height: 18px; white-space: pre; overflow: hidden; text-overflow: ellipsis; }
.registers { display: grid; grid-template-columns: repeat(var(--columns, 3), minmax(0, 1fr)); column-gap: 12px;
  max-height: 25vh; overflow: auto; }
.registers > div { display: flex; gap: 4px; white-space: pre; border-top: 1px solid var(--band); }
.registers .location { min-width: 4ch; }
.holder { flex: 1; overflow: hidden; text-overflow: ellipsis; }
.vacant, .weight { color: var(--faint); }

rect.block { fill: var(--band); }
rect.cursor { fill: var(--cursor); }
.bar rect { fill: hsl(var(--hue, 205) 60% var(--bar-light)); stroke: hsl(var(--hue, 205) 45% var(--bar-edge)); }
#hatch { fill: var(--paper); }
.shadow, .stripe { fill: var(--rule); }
.bar.stack rect { fill: url(#hatch); stroke: var(--rule); }
.bar.stack text { paint-order: stroke; stroke: var(--paper); stroke-width: 3px; }
.bar.remat rect, .bar.unplaced rect { fill: var(--paper); stroke: var(--faint); stroke-dasharray: 2 2; }
.bar.selected rect { fill: var(--chosen); stroke: var(--chosen); }
.bar.selected text { fill: var(--on-chosen); stroke: none; }
.bar.blamed rect { stroke: var(--alarm); stroke-width: 3px; stroke-dasharray: 6 2; }
.split { stroke: var(--ink); stroke-width: 1.5px; }
circle { stroke: var(--ink); pointer-events: none; }
.use { fill: var(--paper); }

aside { display: flex; flex-direction: column; min-height: 0; border-left: 1px solid var(--rule); }
aside > section { min-height: 0; border-top: 2px solid var(--rule); }
#search { margin: 6px 8px 2px; font: inherit; }
#tally { padding: 0 8px; color: var(--faint); }
#results { flex: 3 1 0; overflow: hidden auto; overflow-anchor: none; outline: none; }
[role='option'] { display: grid; grid-template: 16px 15px / 42px minmax(0, 1fr); column-gap: 8px; height: 32px;
  padding: 0 6px 0 2px; border-top: 1px solid var(--band); font: 11px/16px var(--mono); }
[role='option'] span { white-space: pre; overflow: hidden; text-overflow: ellipsis; }
[aria-selected='true'] { background: var(--cursor); box-shadow: inset 3px 0 var(--link); }
.cost { grid-row: span 2; text-align: right; font-weight: bold; }
.where { font: 11px/14px system-ui, sans-serif; color: var(--faint); }
#explanation { flex: 3.6 1 0; padding: 4px 8px; overflow: auto; overflow-wrap: anywhere; }
#explanation h3 { margin-top: 6px; border-bottom: 1px solid var(--rule); }
table { width: 100%; border-collapse: collapse; }
th { width: 76px; padding: 0; text-align: left; vertical-align: top; font-weight: normal; color: var(--faint); }
td { padding: 0; }
#help { font-size: 11px; }
#help th { width: 42px; font-family: var(--mono); color: var(--ink); }
.unbroken { display: inline-block; }
table.holders { margin: 2px 0; border-block: 1px solid var(--band); }
caption { text-align: left; font-style: italic; }
details:not([open]) { display: inline-block; }
summary { cursor: pointer; color: var(--faint); }
.flow { flex: 3 1 0; display: flex; flex-direction: column; overflow-wrap: anywhere; }
.flow h2, #predecessors { flex: none; padding: 0 8px; }
#predecessors { max-height: 50%; overflow: auto; }
#graph { flex: 1 1 0; overflow: auto; }
#graph svg { display: block; margin: auto; }
#arrow { fill: var(--faint); }
#graph path { fill: none; stroke: var(--faint); marker-end: url(#arrow); }
#graph .backward { stroke-dasharray: 4 2; }
.node rect { fill: color-mix(in srgb, var(--heat) calc(var(--depth) * 15%), var(--paper)); stroke: var(--faint); }
.node text { font-size: 11px; text-anchor: middle; }
.node.elsewhere rect { fill: var(--paper); stroke-dasharray: 2 2; }
.node[aria-current] rect { stroke: var(--link); stroke-width: 3px; }
${FORCED_COLOURS}
`;
