import { openScratchRoot } from './packages/testkit/src/scratch.ts';

export default openScratchRoot;
