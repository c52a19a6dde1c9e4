export { computeHints, createHinter, type HinterOptions } from './compute-hints.js';
export { Lineup, type Seating } from './lineup.js';
export { RegisterChooser, startingHomes } from './register-chooser.js';
export { Scores } from './scores.js';
