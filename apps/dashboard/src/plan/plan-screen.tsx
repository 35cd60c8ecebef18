'use client';
import type { Plan } from '@ralphd/contracts';
import { Check, MessageSquare } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, TextArea } from '../kit/fields.tsx';
import { Panel, Tag } from '../kit/panel.tsx';

import { Tabs } from '../kit/tabs.tsx';
import { addresses, useParameter } from '../shell/addresses.ts';
import { Page, PageOf } from '../shell/page.tsx';
import { Markdown } from '../text/markdown.tsx';
import { PlanTasks } from './plan-tasks.tsx';
import { usePlanEditor } from './use-plan-editor.ts';

export function PlanScreen(): ReactNode {
  const [loopId] = useParameter('id');
  return (
    <PageOf noun="Plan" query={useRead('getPlan', loopId ? { loopId } : null)}>
      {({ plan, judgmentId }) => <PlanPage key={judgmentId} loopId={loopId} saved={plan} judgmentId={judgmentId} />}
    </PageOf>
  );
}

function PlanPage({
  loopId,
  saved,
  judgmentId,
}: {
  loopId: string;
  saved: Plan;
  judgmentId: number | null;
}): ReactNode {
  const router = useRouter();
  const loop = useRead('getLoop', { loopId }).data;
  const editor = usePlanEditor(loopId, saved);
  const [asking, setAsking] = useState(false);
  const answer = useAction('answerJudgment', { onDone: () => router.push(addresses.loop(loopId)) });
  const { plan } = editor;
  const inReview = judgmentId !== null;
  const reply = (text: string): void => {
    if (inReview) answer.mutate({ judgmentId, answer: text });
  };
  const prose = (title: string, text: string): ReactNode => (
    <Panel title={title} padded>
      <Markdown text={text} />
    </Panel>
  );

  return (
    <Page
      title={inReview ? 'Review the plan' : 'Plan'}
      parents={[{ href: addresses.loop(loopId), label: loop?.name ?? 'Loop' }]}
      status={!inReview && <Tag>Not under review</Tag>}
      detail={inReview && 'Edits are saved as you make them. Nothing is built until you approve.'}
      actions={
        inReview && (
          <>
            <Button icon={MessageSquare} disabled={editor.isPending} onClick={() => setAsking(true)}>
              Ask for changes
            </Button>
            <Button
              look="primary"
              icon={Check}
              disabled={editor.isPending}
              busy={answer.isPending}
              onClick={() => reply('Approve')}
            >
              Approve and start
            </Button>
          </>
        )
      }
    >
      <Tabs
        label="Plan"
        tabs={[
          {
            id: 'tasks',
            label: 'Tasks',
            count: plan.tasks.length,
            content: <PlanTasks editor={editor} editable={inReview} />,
          },
          { id: 'summary', label: 'Summary', content: prose('Summary', plan.summary) },
          { id: 'prd', label: 'PRD', content: prose('PRD', plan.prd) },
        ]}
      />
      {asking && (
        <FormDialog
          title="Ask for changes"
          description="The planner revises the plan, and it comes back to you for review."
          submit="Send to the planner"
          onClose={() => setAsking(false)}
          onSubmit={(text) => reply(text('changes'))}
        >
          <Field label="What should change?">
            {(control) => <TextArea {...control} name="changes" rows={4} required />}
          </Field>
        </FormDialog>
      )}
    </Page>
  );
}
