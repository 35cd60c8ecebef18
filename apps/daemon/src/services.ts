import type { Launchers } from '@ralphd/sandbox';
import type { Bus } from './bus.ts';
import type { Folders } from './folders.ts';
import type { Store } from './store/index.ts';
import type { LaneBoard } from './workplace/lane-board.ts';
import type { Sites } from './workplace/site.ts';

/** What steps and commands both stand on. `main.ts` makes one of each. */
export interface Services {
  store: Store;
  folders: Folders;
  bus: Bus;
  launchers: Launchers;
  sites: Sites;
  board: LaneBoard;
}
