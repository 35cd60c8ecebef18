import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import { seededDice } from '@ralphd/testkit';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { builtCommand } from './harness/built-command.ts';
import { ownDaemon } from './harness/for-vitest.ts';
import { landedOn, processesWith, quickCheck, type Ralphd, taskProject, until } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { transcriptOf } from './harness/transcripts.ts';

// The long form: CHAOS_KILLS=200 CHAOS_SEED=7 npx vitest run e2e/chaos.test.ts
const kills = Number(process.env.CHAOS_KILLS ?? 5);
const seed = process.env.CHAOS_SEED ?? '1';
const patienceMs = 300_000 + kills * 15_000;

const dice = seededDice(seed);
const ids = Array.from({ length: 50 }, (_, index) => `T${index + 1}`);
const misdeeds = ['hang', 'lie', 'boast', 'crash', 'linger', 'stray', 'limit'];

/** Each misdeed is done at least once. A task's agent behaves from its second session on. */
const plan = ids.map(
  (id, index) =>
    `${id}) DEED=${misdeeds[index] ?? dice.pick([...misdeeds.slice(0, -1), ...Array(18).fill('none')])} ;;`,
);

const script = `
case $TASK in ${plan.join(' ')} esac
[ -e "$STATE/misbehaved-$TASK" ] && DEED=none
tell() { say "$1" && echo "$RALPHD_ITERATION $1" >> "$STATE/said"; }
[ $ROLE = reviewer ] && { finish 'No verdict.'; exit; }
[ $TASK = T50 ] && wait_for calm
tell "begin-$RALPHD_ITERATION"; call_tool; tool_says ok; rm -f broken
touch "$STATE/misbehaved-$TASK"
[ $DEED = boast ] && { claim; exit; }
echo done > $TASK.txt
tell "wrote-$RALPHD_ITERATION"
case $DEED in
  hang) wait_for never ;;
  lie) touch broken ;;
  crash) kill -9 $$ ;;
  limit) hit_limit 2 ;;
  stray) perl -MPOSIX -e 'setsid; $SIG{TERM} = "IGNORE"; sleep 600' "$STATE" & ;;
esac
claim
[ $DEED = linger ] && wait_for never`;

/** On a slow machine a reset can pass before it is read, which ralphd answers with a long wait. */
async function waitFor(ralphd: Ralphd, loopId: string, holds: (loop: LoopDetail) => boolean): Promise<LoopDetail> {
  const read = async (): Promise<LoopDetail | false> => {
    for (const { id, until, kind } of (await ralphd.api.getInbox({})).holds)
      if (kind === 'usage-limit' && (until ?? 0) > Date.now() + 10_000) await ralphd.api.releaseHold({ holdId: id });
    const loop = await ralphd.api.getLoop({ loopId });
    return (holds(loop) || loop.exitCode !== null) && loop;
  };
  return until('the loop to move on', read, patienceMs);
}

/** So that recovery itself is cut short. */
async function killWhileStarting({ env }: Ralphd, afterMs: number): Promise<void> {
  const daemon = join(dirname(builtCommand), '../dist/daemon.js');
  await execa(process.execPath, [daemon], {
    env,
    extendEnv: false,
    stdio: 'ignore',
    reject: false,
    timeout: afterMs + 1,
    killSignal: 'SIGKILL',
  });
}

test(`every task lands once through misbehaving agents and ${kills} kills (seed ${seed})`, {
  timeout: patienceMs,
}, async () => {
  const ralphd = await ownDaemon();
  const project = taskProject(
    ids.map((id, index) => ({ id, dependsOn: index > 5 && dice.below(3) === 0 ? [`T${1 + dice.below(index)}`] : [] })),
  );
  const agent = standInClaude(script);
  const limits = { parallel: 4, attempts: 1000, idleTimeout: '2s' };
  const { id, branch } = await ralphd.begin({
    path: project.path,
    flags: { ...agent.flags, ...limits, checks: [quickCheck] },
  });

  for (let kill = 0, startMs = 1; kill < kills; kill++) {
    const loop = await waitFor(ralphd, id, ({ landings }) => landings >= Math.floor((kill * 48) / kills));
    expect(loop.exitCode, loop.reason).toBeNull();
    await sleep(dice.below(300));
    await ralphd.kill();
    if (kill % 3 === 2) await killWhileStarting(ralphd, dice.below(startMs));
    const began = Date.now();
    await ralphd.start();
    startMs = Date.now() - began;
  }
  agent.open('calm');
  const loop = await waitFor(ralphd, id, ({ state }) => hasEnded(state));

  expect(loop, `${loop.reason}\n${ralphd.log()}`).toMatchObject({
    state: 'complete',
    verification: 'verified',
    landings: 50,
  });
  expect(landedOn(project, branch).sort()).toEqual(ids.map((task) => `${task}: Do ${task}`).sort());
  expect(project.git('diff', '--name-only', 'main', branch).split('\n').sort()).toEqual(
    ['prd.json', ...ids.map((task) => `${task}.txt`)].sort(),
  );
  expect(project.git('log', '--format=%h', branch, '--', 'broken')).toBe('');
  expect(project.git('show', `${branch}:prd.json`)).not.toContain('false');
  expect(processesWith(agent.folder)).toEqual([]);

  const said = readFileSync(join(agent.folder, 'said'), 'utf8').trim().split('\n');
  expect(said.length).toBeGreaterThanOrEqual(100);
  for (const [number, words] of said.map((line) => line.split(' ')))
    expect(await transcriptOf(ralphd, id, Number(number))).toContain(`"${words}"`);
  expect(ralphd.log()).toBe('');
});
