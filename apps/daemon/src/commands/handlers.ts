import type { Readable } from 'node:stream';
import type { EndpointName, Input, Output } from '@ralphd/contracts';
import type { Engine, Steps } from '../engine/engine.ts';
import type { Services } from '../services.ts';
import type { Transcripts } from '../transcripts/transcripts.ts';
import type { Workplaces } from '../workplace/workplace.ts';

export interface Daemon extends Services {
  engine: Engine;
  steps: Steps;
  workplaces: Workplaces;
  transcripts: Transcripts;
  about(): { pid: number; url: string; version: string; home: string };
  shutDown(): void;
}

export interface Download {
  name: string;
  type: string;
  body: Readable;
}

/** What each route does. HTTP only carries these; it decides nothing. */
export type Handlers = {
  [Name in EndpointName]: (
    daemon: Daemon,
    input: Input<Name>,
  ) => Output<Name, Download> | Promise<Output<Name, Download>>;
};
