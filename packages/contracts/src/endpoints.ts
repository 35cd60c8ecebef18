/** Every route of the API. It has no schemas, so clients can load it without Zod; `api.ts` has those. */
export const endpoints = {
  getStatus: ['GET', '/api/status'],
  shutDown: ['POST', '/api/shutdown'],
  getInbox: ['GET', '/api/inbox'],
  listFolders: ['GET', '/api/folders'],
  startDemo: ['POST', '/api/demo'],
  runPreflight: ['POST', '/api/preflight'],
  getLoginCommand: ['POST', '/api/login-command'],

  listProjects: ['GET', '/api/projects'],
  openProject: ['POST', '/api/projects'],
  getProjectSettings: ['GET', '/api/projects/:projectId/settings'],
  saveProjectSettings: ['PUT', '/api/projects/:projectId/settings'],
  initProject: ['POST', '/api/projects/:projectId/init'],
  approveGrant: ['POST', '/api/projects/:projectId/grants'],
  revokeGrant: ['POST', '/api/projects/:projectId/grants/revoke'],
  listFileTasks: ['GET', '/api/projects/:projectId/tasks'],
  addTask: ['POST', '/api/projects/:projectId/tasks'],
  editTask: ['PATCH', '/api/projects/:projectId/tasks/:taskId'],
  getReport: ['GET', '/api/projects/:projectId/report'],
  exportHistory: ['GET', '/api/projects/:projectId/export'],

  listLoops: ['GET', '/api/loops'],
  previewLoop: ['POST', '/api/loops/preview'],
  startLoop: ['POST', '/api/loops'],
  getLoop: ['GET', '/api/loops/:loopId'],
  changeLoop: ['PATCH', '/api/loops/:loopId'],
  removeLoop: ['DELETE', '/api/loops/:loopId'],
  pauseLoop: ['POST', '/api/loops/:loopId/pause'],
  resumeLoop: ['POST', '/api/loops/:loopId/resume'],
  stopLoop: ['POST', '/api/loops/:loopId/stop'],
  steerLoop: ['POST', '/api/loops/:loopId/steer'],
  rewindLoop: ['POST', '/api/loops/:loopId/rewind'],
  mergeLoop: ['POST', '/api/loops/:loopId/merge'],
  openPullRequest: ['POST', '/api/loops/:loopId/pr'],
  listEvents: ['GET', '/api/loops/:loopId/events'],
  getTimeline: ['GET', '/api/loops/:loopId/timeline'],
  getDiskUse: ['GET', '/api/loops/:loopId/disk'],
  listScreenshots: ['GET', '/api/loops/:loopId/screenshots'],
  readCheckLog: ['GET', '/api/loops/:loopId/check-logs/:logId'],
  listTasks: ['GET', '/api/loops/:loopId/tasks'],
  getTask: ['GET', '/api/loops/:loopId/tasks/:taskId'],
  retryTask: ['POST', '/api/loops/:loopId/tasks/:taskId/retry'],
  skipTask: ['POST', '/api/loops/:loopId/tasks/:taskId/skip'],
  getPlan: ['GET', '/api/loops/:loopId/plan'],
  savePlan: ['PUT', '/api/loops/:loopId/plan'],

  listIterations: ['GET', '/api/iterations'],
  getIteration: ['GET', '/api/iterations/:iterationId'],
  getIterationDiff: ['GET', '/api/iterations/:iterationId/diff'],
  readTranscript: ['GET', '/api/iterations/:iterationId/transcript'],
  searchTranscript: ['GET', '/api/iterations/:iterationId/transcript/search'],
  downloadTranscript: ['GET', '/api/iterations/:iterationId/log'],
  readScreenshot: ['GET', '/api/screenshots/:screenshotId'],

  listJudgments: ['GET', '/api/judgments'],
  getJudgmentDiff: ['GET', '/api/judgments/:judgmentId/diff'],
  answerJudgment: ['POST', '/api/judgments/:judgmentId/answer'],
  releaseHold: ['POST', '/api/holds/:holdId/release'],
  decideHost: ['POST', '/api/refused-hosts/:hostId'],

  listProposals: ['GET', '/api/proposals'],
  addProposal: ['POST', '/api/proposals'],
  decideProposal: ['POST', '/api/proposals/:proposalId/decide'],
  applyProposals: ['POST', '/api/proposals/apply'],
  listTopics: ['GET', '/api/topics'],
  parkTopic: ['POST', '/api/topics'],
  pickTopic: ['POST', '/api/topics/:topicId/pick'],
  removeTopic: ['DELETE', '/api/topics/:topicId'],
} as const satisfies Record<string, readonly ['GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', string]>;

export type EndpointName = keyof typeof endpoints;

export const socketPath = '/api/socket';

/** A browser can't set a socket's headers, so it offers two subprotocols: this one, and `token.<token>`. */
export const socketProtocol = 'ralphd';
