import { bundleCommand } from './packaging/bundle.js';

await bundleCommand();
