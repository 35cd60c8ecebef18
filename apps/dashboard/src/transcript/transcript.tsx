import { Download, FileCode, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../daemon/client.ts';
import { download } from '../daemon/downloads.ts';
import { useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { deferred } from '../kit/deferred.tsx';
import { SearchBox } from '../kit/fields.tsx';
import { Menu, MenuItem } from '../kit/menu.tsx';
import { Panel } from '../kit/panel.tsx';
import { Loaded } from '../kit/states.tsx';
import { plural } from '../text/format.ts';

const TranscriptView = deferred(async () => (await import('./transcript-view.tsx')).TranscriptView);

/** Give it the iteration's id as its `key`. `className` sets its height. */
export function Transcript({
  iterationId,
  className,
  actions,
}: {
  iterationId: number;
  className: string;
  actions?: ReactNode;
}): ReactNode {
  const [search, setSearch] = useState('');
  const [opening, setOpening] = useState<{ count: number; cursor?: number }>({ count: 0 });
  const openAt = (cursor?: number): void => setOpening({ count: opening.count + 1, cursor });
  const save = (raw: boolean): Promise<void> =>
    download(client.downloadTranscript({ iterationId, raw }), `iteration-${iterationId}${raw ? '.raw' : ''}.log`);

  return (
    <Panel
      title="Transcript"
      actions={
        <>
          {actions}
          <SearchBox label="Search the transcript" placeholder="Search" onSearch={setSearch} className="w-32 sm:w-44" />
          <Menu trigger={<Button look="quiet" icon={Download} aria-label="Download the transcript" />}>
            <MenuItem icon={FileText} onSelect={() => save(false)}>
              Readable text
            </MenuItem>
            <MenuItem icon={FileCode} onSelect={() => save(true)}>
              Exact bytes
            </MenuItem>
          </Menu>
        </>
      }
    >
      <div className={`flex flex-col ${className}`}>
        {search && <Matches iterationId={iterationId} text={search} chosen={opening.cursor} onChoose={openAt} />}
        <TranscriptView
          key={opening.count}
          iterationId={iterationId}
          cursor={opening.cursor}
          onReopen={() => openAt()}
        />
      </div>
    </Panel>
  );
}

const mostMatches = 200;

function Matches(props: {
  iterationId: number;
  text: string;
  chosen: number | undefined;
  onChoose: (cursor: number) => void;
}): ReactNode {
  const found = useRead('searchTranscript', { iterationId: props.iterationId, text: props.text }, { keep: true });
  return (
    <section aria-label="Matches" className="max-h-40 shrink-0 overflow-y-auto border-b bg-page">
      <Loaded query={found}>
        {(matches) => (
          <>
            <p role="status" className="px-4 py-1.5 text-xs text-muted">
              {matches.length >= mostMatches && 'The first '}
              {plural(matches.length, 'match', 'matches')}
            </p>
            {[...new Map(matches.map(({ at, snippet }) => [at, snippet]))].map(([at, snippet]) => (
              <button
                key={at}
                type="button"
                aria-current={at === props.chosen}
                onClick={() => props.onChoose(at)}
                className="block w-full truncate px-4 py-1 text-left font-mono text-xs -outline-offset-2 hover:bg-subtle aria-[current=true]:bg-accent/10"
              >
                {snippet}
              </button>
            ))}
          </>
        )}
      </Loaded>
    </section>
  );
}
