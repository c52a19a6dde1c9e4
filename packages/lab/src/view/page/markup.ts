/** The page's frame. It holds no text of the user's: the script adds that. */
export const MARKUP = `
<svg width="0" height="0" class="hidden" aria-hidden="true">
  <pattern id="hatch" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
    <rect width="4" height="4"/><rect width="1.2" height="4" class="stripe"/>
  </pattern>
  <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
    <path d="M0 0L8 4L0 8z"/>
  </marker>
</svg>
<header>
  <h1 id="name"></h1>
  <span class="legend">
    <svg width="16" height="12" class="bar register"><rect x="1" y="1" width="12" height="10"/></svg>register
    <svg width="16" height="12" class="bar stack"><rect x="1" y="1" width="12" height="10"/></svg>stack
    <svg width="16" height="12" class="bar remat"><rect x="1" y="1" width="12" height="10"/></svg>rematerialised
    &ensp;● def &ensp;○ use &ensp;◆ split &ensp;+ inserted &ensp;! more values than registers &ensp;× frequency
    &ensp;↻ loop depth &ensp;(%x) away from its home
    <span id="comparing">&ensp;≠ other work &ensp;≈ other locations</span>
  </span>
</header>
<div id="rejections" role="alert"></div>
<main id="listing" tabindex="0" aria-label="Live ranges and code"></main>
<aside>
  <input id="search" type="search" role="combobox" aria-expanded="true" aria-controls="result-list" autocomplete="off"
    spellcheck="false" placeholder="spill, edge, %value, name, block, #12" aria-label="Search edits, values and blocks">
  <div id="tally" role="status"></div>
  <div id="results" tabindex="-1"><div id="result-list" role="listbox" aria-label="Results"></div></div>
  <section id="explanation" tabindex="0" aria-label="The chosen value">
    <div id="details"></div>
    <table id="help">
      <caption>Keys. With Shift, a letter goes back.</caption>
      <tr><th>/ e</th><td>search; go to its next result</td></tr>
      <tr><th>↑ ↓</th><td>a line; also Page Up, End and so on</td></tr>
      <tr><th>← →</th><td>choose a value that is live there</td></tr>
      <tr><th>n</th><td>the next mention of the value</td></tr>
      <tr><th>d l</th><td>the next ≠; the next ≈</td></tr>
      <tr><th>i b</th><td>the next inserted code; the next block</td></tr>
      <tr><th>p</th><td>the block's predecessors, in turn</td></tr>
      <tr><th>Enter</th><td>follow the edge</td></tr>
      <tr><th>r</th><td>the verifier's rejection</td></tr>
      <tr><th>Esc</th><td>choose no value, and show these keys</td></tr>
    </table>
  </section>
  <section class="flow" aria-label="Control flow">
    <h2><span id="block"></span><small id="sheet"></small></h2>
    <div id="predecessors"></div>
    <div id="graph" tabindex="0" role="img" aria-label="Control-flow graph"></div>
  </section>
</aside>`;
