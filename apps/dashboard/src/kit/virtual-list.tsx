import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import { memo, type ReactNode, useCallback, useRef } from 'react';
import { ScrollArea } from './scroll-area.tsx';

interface RowsProps<Item> {
  items: Item[];
  rowClassName?: string;
  children: (item: Item, index: number) => ReactNode;
}

interface RowProps {
  item: unknown;
  index: number;
  render: (item: unknown, index: number) => ReactNode;
}

/** Scrolling renders only the rows that come into view. */
const Row = memo(function Row({ item, index, render }: RowProps): ReactNode {
  return render(item, index);
});

/** The rows that a virtualizer has in view, each measured as it renders. */
export function VirtualRows<Item>({
  virtualizer,
  items,
  rowClassName,
  children,
}: RowsProps<Item> & { virtualizer: Virtualizer<HTMLElement, Element> }): ReactNode {
  return (
    <ul className="relative" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ key, index, start }) => (
        <li
          key={key}
          data-index={index}
          ref={virtualizer.measureElement}
          aria-posinset={index + 1}
          aria-setsize={items.length}
          className={rowClassName}
          style={{ position: 'absolute', insetInline: 0, transform: `translateY(${start}px)` }}
        >
          <Row item={items[index]} index={index} render={children as RowProps['render']} />
        </li>
      ))}
    </ul>
  );
}

/** A list of any length that renders only what is in view. */
export function VirtualList<Item extends { id: string | number }>({
  label,
  rowHeight,
  ...rows
}: RowsProps<Item> & { label: string; rowHeight: number }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const { items } = rows;
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  return (
    <ScrollArea ref={scroller} label={label} className="-mb-px max-h-[68vh]">
      <VirtualRows virtualizer={virtualizer} rowClassName="border-b" {...rows} />
    </ScrollArea>
  );
}
