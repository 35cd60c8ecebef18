export { createSignalReader, type SignalReader, type Signals } from './reader.ts';
export { readTagged, readVerdict } from './tagged.ts';
