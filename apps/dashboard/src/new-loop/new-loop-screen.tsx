'use client';
import { PreflightError } from '@ralphd/client';
import { FolderSearch, Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useMemo, useState } from 'react';
import { useDebounce } from 'use-debounce';
import useLocalStorageState from 'use-local-storage-state';
import { refresh, useAction, useRead } from '../daemon/queries.ts';
import { AgentFields, FlagFields, LimitFields } from '../flags/flag-fields.tsx';
import { effectiveValues, type FlagValues } from '../flags/flag-table.ts';
import { Button } from '../kit/button.tsx';
import { Command } from '../kit/command.tsx';
import { Fold, Panel } from '../kit/panel.tsx';
import { Empty, Failure, Loading } from '../kit/states.tsx';
import { PreflightPanel } from '../preflight/preflight-panel.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { Page } from '../shell/page.tsx';
import { type Draft, toCommand, toRequest, type Way } from './draft.ts';
import { FolderField } from './folder-picker.tsx';
import { PreviewPanel } from './preview-panel.tsx';
import { WayChoice, WayFields, ways } from './way-fields.tsx';

const settleMs = 350;

export function NewLoopScreen(): ReactNode {
  const router = useRouter();
  const [keptPath, keepPath] = useParameter('path');
  const [path, setPath] = useState(keptPath);
  // Stored, so that a reload or a look at another page loses no pasted requirements.
  const [text, setText] = useLocalStorageState('ralphd.newLoopText', { defaultValue: '' });
  const [askedWay, setWay] = useParameter('way');
  const [settledPath] = useDebounce(path.trim(), settleMs);
  const natural = useRead('previewLoop', settledPath && !askedWay ? { path: settledPath } : null);
  const suggestedWay = natural.data?.strategy === 'tasks' && !text ? 'tasks' : 'outcome';
  const way = Object.hasOwn(ways, askedWay) ? (askedWay as Way) : suggestedWay;
  const [values, setValues] = useState<FlagValues>({});
  const draft = useMemo((): Draft => ({ path: path.trim(), way, text, values }), [path, way, text, values]);

  const [settled] = useDebounce(draft, settleMs);
  // The words change nothing that preview or preflight find, so typing them asks nothing again.
  const question = toRequest({ ...settled, text: settled.way === 'plan' || settled.text.trim() ? '…' : '' });
  const knowsWay = !natural.isLoading && settled.way === way;
  const preview = useRead('previewLoop', settled.path && knowsWay ? question : null, { keep: true });
  const found = settled.path ? preview.data : undefined;
  const start = useAction('startLoop', {
    inline: true,
    onDone(loop) {
      setText('');
      router.push(addresses.loop(loop.id));
    },
  });
  const form = { values, effective: found ? effectiveValues(found) : {}, onChange: setValues };

  return (
    <Page title="New loop" wide>
      <form
        aria-label="New loop"
        className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]"
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate(toRequest(draft), {
            onError: (error) => error instanceof PreflightError && refresh('runPreflight'),
          });
        }}
        onKeyDown={(event) => {
          // A loop costs money: Enter in a field must not start one.
          if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
        }}
      >
        <div className="grid gap-4">
          <Panel title="Work" padded>
            <FolderField
              path={path}
              onChange={(next) => {
                setPath(next);
                keepPath(next);
              }}
            />
            <WayChoice way={way} onChange={setWay} />
            <WayFields
              way={way}
              text={text}
              onText={(next) => {
                setText(next);
                if (!askedWay) setWay(way);
              }}
              {...form}
            />
          </Panel>
          <Panel title="Agent and limits" padded>
            <AgentFields {...form} />
            <LimitFields {...form} />
            <Fold summary="More options" className="font-medium text-muted hover:text-ink">
              <FlagFields names={['branch', 'fallback']} className="mt-2 sm:grid-cols-2" {...form} />
              <FlagFields names={['checks', 'review', 'autoMerge']} className="mt-3" {...form} />
            </Fold>
          </Panel>
        </div>
        <div className="grid gap-4">
          {!settled.path && (
            <Panel title="Preflight">
              <Empty icon={FolderSearch} title="Choose a project">
                ralphd will find its tasks and checks, and make sure that a loop can run there.
              </Empty>
            </Panel>
          )}
          {settled.path && preview.isPending && <Loading />}
          <Failure error={preview.error} onRetry={preview.refetch} />
          {found && <PreflightPanel request={question} projectId={found.project.id} />}
          {found && <PreviewPanel preview={found} />}
        </div>
        <div className="-mx-4 grid gap-3 border-t bg-page px-4 py-3 lg:sticky lg:bottom-0 lg:col-span-2">
          <Failure error={start.error} />
          <div className="grid items-center gap-3 sm:grid-cols-[1fr_auto]">
            {draft.path ? (
              <Command
                text={toCommand({
                  ...draft,
                  values: { ...values, promptFile: values.promptFile || (found?.promptFile ?? '') },
                })}
              />
            ) : (
              <p className="text-muted">The same loop as a command will show here.</p>
            )}
            <Button
              type="submit"
              look="primary"
              icon={Play}
              disabled={!draft.path}
              busy={start.isPending || start.isSuccess}
            >
              Start loop
            </Button>
          </div>
        </div>
      </form>
    </Page>
  );
}
