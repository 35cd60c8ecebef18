import type { Topic } from '@ralphd/contracts';
import { Bookmark, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { useConfirm } from '../kit/confirm.tsx';
import { Input } from '../kit/fields.tsx';
import { Panel, Tag } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';

export function TopicsPanel({ projectId }: { projectId: string }): ReactNode {
  const query = useRead('listTopics', { projectId });
  const [text, setText] = useState('');
  const park = useAction('parkTopic', { onDone: () => setText('') });
  return (
    <Panel title="Topics" count={query.data?.length || undefined}>
      <form
        className="flex gap-2 border-b px-4 py-3"
        onSubmit={(event) => {
          event.preventDefault();
          park.mutate({ projectId, text });
        }}
      >
        <Input
          aria-label="Topic"
          placeholder="Something for a later sprint"
          maxLength={2000}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" disabled={!text.trim()} busy={park.isPending}>
          Park topic
        </Button>
      </form>
      <Loaded query={query}>
        {(topics) =>
          topics.length === 0 ? (
            <Empty icon={Bookmark} title="No topics yet">
              A sprint can take its focus from this backlog, starting with the topic that you pick.
            </Empty>
          ) : (
            <ul className="divide-y">
              {topics.map((topic) => (
                <TopicRow key={topic.id} topic={topic} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}

function TopicRow({ topic: { id: topicId, text, status } }: { topic: Topic }): ReactNode {
  const confirm = useConfirm();
  const pick = useAction('pickTopic');
  const remove = useAction('removeTopic');
  const askToRemove = (): void =>
    confirm({
      title: 'Remove this topic?',
      description: text,
      submit: 'Remove',
      danger: true,
      onConfirm: () => remove.mutate({ topicId }),
    });
  return (
    <li className="flex items-center gap-2 py-1.5 pr-2 pl-4">
      <p className="flex-1">{text}</p>
      {status === 'parked' ? (
        <Button look="quiet" busy={pick.isPending} onClick={() => pick.mutate({ topicId })}>
          Pick
        </Button>
      ) : (
        <Tag>{status === 'picked' ? 'Picked: goes next' : 'Used'}</Tag>
      )}
      <Button look="quiet" icon={Trash2} aria-label="Remove topic" onClick={askToRemove} />
    </li>
  );
}
