export const STYLE = `
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; display: grid; grid-template: auto auto minmax(0, 1fr) auto / minmax(0, 1fr) 310px;
  font: 12px/18px system-ui, sans-serif; color: #111; background: #fff;
  --mono: ui-monospace, 'DejaVu Sans Mono', monospace; }
.hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
footer { height: 41px; padding: 2px 10px; overflow: auto; border-top: 1px solid #999; font-family: var(--mono); }
header, footer, #rejections { grid-column: 1 / -1; }
header { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: center; padding: 6px 10px;
  border-bottom: 1px solid #999; }
h1 { margin: 0; font: bold 15px var(--mono); overflow-wrap: anywhere; }
h2, h3 { margin: 0; font-size: 13px; }
small { margin-left: 10px; font-size: 12px; font-weight: normal; color: #444; }
.legend { flex: 1; color: #333; }
.legend svg { margin-left: 8px; vertical-align: -1px; }
button { padding: 0; border: 0; background: none; font: inherit; color: #0645ad; text-decoration: underline;
  cursor: pointer; }
#listing:focus-visible { outline: 1px dotted #0645ad; outline-offset: -1px; }
:focus-visible { outline: 2px solid #0645ad; outline-offset: -2px; }
#rejections p { margin: 0; padding: 6px 10px; background: #ffe3e0; border-bottom: 2px solid #b00020;
  font-weight: bold; }

#listing { display: flex; align-items: flex-start; overflow: auto; overflow-anchor: none; }
.pane { flex: 1 0 calc(var(--ranges) + 390px); min-width: 0; min-height: 100%; overflow: clip;
  border-right: 1px solid #999; }
.heading { position: sticky; top: 0; z-index: 1; background: #fff; border-bottom: 1px solid #999; }
.heading h2 { padding: 4px 8px 0; white-space: nowrap; }
.heading .row { height: auto; align-items: flex-end; align-self: flex-end; color: #444; line-height: 14px; }
.beside { display: flex; }
.beside > svg { flex: none; }
svg text { font: 10px var(--mono); dominant-baseline: central; }
.rule { stroke: #ddd; }
.code { flex: 1; min-width: 0; }
.row { display: flex; height: 18px; font: 12px/18px var(--mono); white-space: pre; }
.number, .pressure { flex: none; width: 34px; padding-right: 4px; text-align: right; font-size: 10px; color: #555; }
.pressure { width: 30px; display: flex; justify-content: flex-end; }
.heading .pressure { display: block; }
.over { font-weight: bold; color: #b00020; }
.text { padding-left: 10px; overflow: hidden; text-overflow: ellipsis; }
.row.block { background: #e9ecf0; box-shadow: inset 0 1px #999; }
.row.block .text { padding-left: 2px; }
.row.block a { font-weight: bold; }
.row.edit .text { flex: 1; background: #fff3d6; font-style: italic; }
.row.edge { color: #555; }
.row.cursor, .row.cursor .text { background: #d8e8ff; }
.row.cursor { box-shadow: inset 0 1px #0645ad, inset 0 -1px #0645ad; }
.row.cursor .text { background: none; }
.row.rejected { background: #ffe3e0; outline: 2px solid #b00020; outline-offset: -2px; font-weight: bold; }
a, .bar, .node { cursor: pointer; }
a:hover { text-decoration: underline; }
a.selected { background: #111; color: #fff; }
.location { color: #17604a; }

rect.block { fill: #e9ecf0; }
rect.cursor { fill: #d8e8ff; }
.bar rect { fill: hsl(var(--hue, 205) 65% 80%); stroke: hsl(var(--hue, 205) 45% 38%); }
.shadow { fill: #aaa; }
.bar.stack rect { fill: url(#hatch); stroke: #777; }
.bar.stack text { paint-order: stroke; stroke: #fff; stroke-width: 3px; }
.bar.remat rect, .bar.unplaced rect { fill: #fff; stroke: #666; stroke-dasharray: 2 2; }
.bar.selected rect { fill: #111; stroke: #111; }
.bar.selected text { fill: #fff; stroke: none; }
.bar.blamed rect { stroke: #b00020; stroke-width: 3px; stroke-dasharray: 6 2; }
.split { stroke: #111; stroke-width: 1.5px; }
circle { stroke: #111; pointer-events: none; }
.use { fill: #fff; }

aside { display: flex; flex-direction: column; min-height: 0; border-left: 1px solid #999; }
aside > h2 { padding: 4px 10px; border-top: 1px solid #999; }
.explanation { flex: 3 1 0; padding: 6px 10px; overflow: auto; overflow-wrap: anywhere; }
.explanation h3 { margin-top: 8px; border-bottom: 1px solid #ccc; }
table { width: 100%; border-collapse: collapse; }
th { width: 82px; padding: 0; text-align: left; vertical-align: top; font-weight: normal; color: #555; }
td { padding: 0; }
.unbroken { display: inline-block; }
caption { text-align: left; font-style: italic; }
summary { cursor: pointer; color: #555; }
#graph { flex: 2 1 0; overflow: auto; }
#graph svg { display: block; margin: auto; }
#graph path { fill: none; stroke: #555; marker-end: url(#arrow); }
#graph .backward { stroke-dasharray: 4 2; }
.node rect { fill: hsl(35 90% calc(100% - var(--depth) * 8%)); stroke: #333; }
.node text { font-size: 11px; text-anchor: middle; }
.node.elsewhere rect { fill: #fff; stroke-dasharray: 2 2; }
.node[aria-current] rect { stroke: #0645ad; stroke-width: 3px; }
`;
