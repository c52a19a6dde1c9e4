export { Dominators } from './dominators.js';
export { FlowGraph } from './flow-graph.js';
export { type Graph, graphOf, type NodeId } from './graph.js';
export { LoopForest, type OrderedGraph } from './loop-forest.js';
