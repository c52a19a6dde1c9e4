/** Within one node, a `!` always follows a space. */
const SEVERAL_NODES = /(\bdebug-info-(?:variable|expression|location):\s+'![^'\n]*?[\d)])![^'\n]*'/g;

/** Where variables share a stack object, llc prints their nodes run together, and reads only one. The first stays. */
export function withOneVariableEach(document: string): string {
  return document.replace(SEVERAL_NODES, "$1'");
}
