export { createSignalReader, type SignalReader, type Signals } from './reader.ts';
export { readTagged, readVerdict, type Verdict } from './tagged.ts';
