import { browseCommands } from './browse.ts';
import { deliveryCommands } from './delivery.ts';
import { demoCommands } from './demo.ts';
import type { Handlers } from './handlers.ts';
import { historyCommands } from './history.ts';
import { inboxCommands } from './inbox.ts';
import { loopCommands } from './loop-control.ts';
import { planCommands } from './plan.ts';
import { preflightCommands } from './preflight.ts';
import { projectCommands } from './project.ts';
import { proposalCommands } from './proposals.ts';
import { rewindCommands } from './rewind.ts';
import { startCommands } from './start-loop.ts';
import { taskCommands } from './tasks.ts';

export const handlers: Handlers = {
  ...browseCommands,
  ...deliveryCommands,
  ...demoCommands,
  ...historyCommands,
  ...inboxCommands,
  ...loopCommands,
  ...planCommands,
  ...preflightCommands,
  ...projectCommands,
  ...proposalCommands,
  ...rewindCommands,
  ...startCommands,
  ...taskCommands,
};
