import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import {
  Ellipsis,
  GitMerge,
  GitPullRequest,
  Navigation,
  OctagonX,
  Pause,
  Play,
  Rewind,
  SlidersHorizontal,
  Square,
  Trash2,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { announce, useAction } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { useConfirm } from '../kit/confirm.tsx';
import { deferred } from '../kit/deferred.tsx';
import { Menu, MenuItem } from '../kit/menu.tsx';
import { steerFieldId } from './loop-sidebar.tsx';

const FlagsDialog = deferred(
  async () => (await import('./loop-dialogs.tsx')).FlagsDialog,
  () => null,
);
const RemoveDialog = deferred(
  async () => (await import('./loop-dialogs.tsx')).RemoveDialog,
  () => null,
);
const RewindDialog = deferred(
  async () => (await import('./loop-dialogs.tsx')).RewindDialog,
  () => null,
);

export function LoopActions({ loop }: { loop: LoopDetail }): ReactNode {
  const { id: loopId, state } = loop;
  const router = useRouter();
  const confirm = useConfirm();
  const [dialog, setDialog] = useState<'rewind' | 'change' | 'resume' | 'remove' | null>(null);
  const close = (): void => setDialog(null);
  const pause = useAction('pauseLoop');
  const resume = useAction('resumeLoop');
  const stop = useAction('stopLoop');
  const merge = useAction('mergeLoop', { onDone: announce });
  const pullRequest = useAction('openPullRequest', {
    onDone: ({ url }) => toast.success('The pull request is open.', { description: url }),
  });
  const ended = hasEnded(state);

  const stopNow = (): void =>
    confirm({
      title: 'Stop now?',
      description:
        'Running agents and checks are ended at once. Their work so far is kept, and the loop can be resumed.',
      submit: 'Stop now',
      danger: true,
      onConfirm: () => stop.mutate({ loopId, now: true }),
    });
  const openPullRequest = (): void =>
    confirm({
      title: 'Open a pull request?',
      description: `This pushes ${loop.branch} to the project's remote, where others can see it.`,
      submit: 'Push and open',
      onConfirm: () => pullRequest.mutate({ loopId }),
    });

  return (
    <>
      {ended || state === 'paused' ? (
        // A loop that ran into a limit would end again at once, so it is asked for new ones.
        <Button
          look={state === 'complete' ? 'plain' : 'primary'}
          icon={Play}
          busy={resume.isPending}
          onClick={() => (state === 'incomplete' ? setDialog('resume') : resume.mutate({ loopId }))}
        >
          Resume
        </Button>
      ) : (
        <Button
          icon={Pause}
          busy={pause.isPending}
          disabled={state === 'stopping'}
          onClick={() => pause.mutate({ loopId })}
        >
          Pause
        </Button>
      )}
      {state === 'stopping' ? (
        <Button look="danger" icon={OctagonX} busy={stop.isPending} onClick={stopNow}>
          Stop now
        </Button>
      ) : (
        <Button
          icon={Square}
          title="Stop after this iteration"
          disabled={ended}
          busy={stop.isPending}
          onClick={() => stop.mutate({ loopId })}
        >
          Stop
        </Button>
      )}
      <Button icon={Navigation} onClick={() => document.getElementById(steerFieldId)?.focus()}>
        Steer
      </Button>
      <Button icon={Rewind} disabled={loop.landings === 0} onClick={() => setDialog('rewind')}>
        Rewind
      </Button>
      <Button
        look={state === 'complete' && loop.unmerged ? 'primary' : 'plain'}
        icon={GitMerge}
        disabled={!loop.unmerged}
        busy={merge.isPending}
        onClick={() => merge.mutate({ loopId })}
      >
        Merge
      </Button>
      <Button
        icon={GitPullRequest}
        disabled={loop.landings === 0}
        busy={pullRequest.isPending}
        onClick={openPullRequest}
      >
        Open PR
      </Button>
      <Menu trigger={<Button icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={SlidersHorizontal} onSelect={() => setDialog('change')}>
          Change agent or limits
        </MenuItem>
        <MenuItem icon={OctagonX} disabled={ended} onSelect={stopNow}>
          Stop now
        </MenuItem>
        <MenuItem icon={Trash2} danger disabled={!ended} onSelect={() => setDialog('remove')}>
          Remove loop
        </MenuItem>
      </Menu>
      {dialog === 'rewind' && <RewindDialog loop={loop} onClose={close} />}
      {dialog === 'change' && <FlagsDialog loop={loop} command="changeLoop" onClose={close} />}
      {dialog === 'resume' && <FlagsDialog loop={loop} command="resumeLoop" onClose={close} />}
      {dialog === 'remove' && <RemoveDialog loop={loop} onClose={close} onRemoved={() => router.push('/')} />}
    </>
  );
}
